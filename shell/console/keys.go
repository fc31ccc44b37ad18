package console

import (
	"slices"
	"unicode/utf8"
)

// A Key is a character, a control code, or one of the negative constants.
type Key rune

const (
	Up Key = -1 - iota
	Down
	Right
	Left
	Home
	End
	Delete
	PageUp
	PageDown
	WordLeft
	WordRight
	unknownKey

	Tab       Key = '\t'
	Enter     Key = '\r'
	Escape    Key = 0x1B
	Backspace Key = 0x7F
	// Ctrl is added to a capital letter: Ctrl+'C'.
	Ctrl Key = -'@'
)

// maxTypeAhead is how many keys are taken in while a command runs. Any more wait in the terminal.
const maxTypeAhead = 1 << 16

type keyboard struct {
	queue   []Key
	partial []byte // the start of a character
	afterCR bool
	err     error
	buffer  [64]byte
}

// ReadKey waits for a key. Its error is the terminal's, such as io.EOF.
func (c *Console) ReadKey() (Key, error) {
	for len(c.queue) == 0 {
		if c.err != nil {
			return 0, c.err
		}
		c.fill()
	}
	key := c.queue[0]
	c.queue = c.queue[1:]
	return key, nil
}

// Poll takes in the keys that are waiting, and reports whether there are any.
func (c *Console) Poll() bool {
	for c.terminal != nil && c.err == nil && len(c.queue) < maxTypeAhead && c.terminal.Ready() {
		c.fill()
	}
	return len(c.queue) > 0
}

// DropKeys forgets what has been typed so far.
func (c *Console) DropKeys() { c.queue = nil }

// Interrupted reports, once, that Ctrl-C or Esc was pressed. Other keys stay for ReadKey.
func (c *Console) Interrupted() bool {
	if !c.Poll() {
		return false
	}
	before := len(c.queue)
	c.queue = slices.DeleteFunc(c.queue, isInterrupt)
	return len(c.queue) < before
}

func isInterrupt(key Key) bool { return key == Ctrl+'C' || key == Escape }

func (c *Console) fill() {
	var n int
	n, c.err = c.terminal.Read(c.buffer[:])
	input := append(c.partial, c.buffer[:n]...)
	for len(input) > 0 && utf8.FullRune(input) {
		key, size := decode(input)
		input = input[size:]
		// CR, LF and CR LF are each one Enter.
		wasCR := c.afterCR
		c.afterCR = key == '\r'
		switch {
		case key == unknownKey, key == '\n' && wasCR:
			continue
		case key == '\n':
			key = Enter
		case key == '\b':
			key = Backspace
		}
		c.queue = append(c.queue, key)
	}
	c.partial = input
}

// decode reads the key that input starts with.
func decode(input []byte) (key Key, size int) {
	if Key(input[0]) != Escape || len(input) < 3 || input[1] != '[' && input[1] != 'O' {
		r, size := utf8.DecodeRune(input)
		return Key(r), size
	}
	final := 2
	for final < len(input)-1 && input[final] < '@' {
		final++
	}
	return sequenceKey(string(input[2 : final+1])), final + 1
}

func sequenceKey(sequence string) Key {
	switch sequence {
	case "A":
		return Up
	case "B":
		return Down
	case "C":
		return Right
	case "D":
		return Left
	case "H", "1~":
		return Home
	case "F", "4~":
		return End
	case "3~":
		return Delete
	case "5~":
		return PageUp
	case "6~":
		return PageDown
	case "1;5D":
		return WordLeft
	case "1;5C":
		return WordRight
	}
	return unknownKey
}
