package console

import (
	"errors"
	"unicode/utf8"
)

// ErrEnough is the result of writing after the user has left the pager.
var ErrEnough = errors.New("the rest of the output is not wanted")

const tabWidth = 8

type pager struct {
	column, rowsLeft int
	left             bool
}

// StartPaging makes output wait for a key after each full screen.
func (c *Console) StartPaging() {
	if !c.plain {
		_, rows := c.Size()
		c.pager = &pager{rowsLeft: rows - 1}
	}
}

// StopPaging lets output run on, and reports whether the user had left the pager.
func (c *Console) StopPaging() (left bool) {
	left = c.pager != nil && c.pager.left
	c.pager = nil
	return left
}

func (c *Console) page(text []byte) error {
	p := c.pager
	columns, rows := c.Size()
	for len(text) > 0 {
		if p.rowsLeft == 0 {
			c.askForMore(rows - 1)
		}
		if p.left {
			return ErrEnough
		}
		n := p.fill(text, columns+1)
		c.midLine = p.column > 0
		if _, err := c.stdout.Write(text[:n]); err != nil {
			return err
		}
		text = text[n:]
	}
	return nil
}

// fill returns how much of text fits on the page.
func (p *pager) fill(text []byte, columns int) int {
	for i, b := range text {
		switch {
		case b == '\r':
			p.column = 0
		case b == '\t':
			p.column += tabWidth - p.column%tabWidth
		case b >= ' ' && utf8.RuneStart(b):
			p.column++
		}
		endsCharacter := i+1 == len(text) || utf8.RuneStart(text[i+1])
		if b == '\n' || p.column >= columns && endsCharacter {
			p.column = 0
			if p.rowsLeft--; p.rowsLeft == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (c *Console) askForMore(pageRows int) {
	c.Draw("-- Space: next page, Enter: next line, a: all, q: quit --")
	defer c.Draw("\r\x1b[K")
	for p := c.pager; p.rowsLeft == 0 && !p.left; {
		switch key, err := c.ReadKey(); {
		case err != nil, key == 'q', isInterrupt(key):
			p.left = true
		case key == ' ', key == PageDown:
			p.rowsLeft = pageRows
		case key == Enter, key == Down:
			p.rowsLeft = 1
		case key == 'a':
			p.rowsLeft = -1
		}
	}
}
