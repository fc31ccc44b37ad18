package loader

import (
	"cmp"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// A capture turns what a child prints into plain bytes, a line at a time.
type capture struct {
	// stage0's programs print each byte as a character, whatever the encoding.
	bytewise bool

	to      io.Writer
	pending []byte
	// A CR is held back until it is known not to be part of a line's end,
	// which stage0 writes as LF, CR and others as CR, LF.
	heldReturn, afterNewline bool
	err                      error
}

const captureSize = 4096

func (c *capture) print(to io.Writer, text []uint16) {
	if to != c.to {
		c.flush()
		c.to = to
	}
	complete := false
	for _, r := range utf16.Decode(text) {
		if r == '\r' {
			c.heldReturn = !c.afterNewline
			continue
		}
		if c.heldReturn && r != '\n' {
			c.pending = append(c.pending, '\r')
		}
		c.heldReturn, c.afterNewline = false, r == '\n'
		complete = complete || c.afterNewline
		// A signed char has all of its high byte set.
		if high := r >> 8; c.bytewise && (high == 0 || high == 0xff) {
			c.pending = append(c.pending, byte(r))
		} else {
			c.pending = utf8.AppendRune(c.pending, r)
		}
	}
	if complete || len(c.pending) >= captureSize {
		c.flush()
	}
}

func (c *capture) flush() {
	if len(c.pending) > 0 {
		_, err := c.to.Write(c.pending)
		c.pending, c.err = c.pending[:0], cmp.Or(c.err, err)
	}
}

// end returns the first failure to write.
func (c *capture) end() error {
	if c.heldReturn {
		c.pending = append(c.pending, '\r')
	}
	c.flush()
	return c.err
}
