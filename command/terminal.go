package command

import "io"

// A Terminal is a keyboard and a screen.
type Terminal interface {
	// Read waits for keys, and gives them unechoed as a VT100 in raw mode
	// does: Enter is CR, Backspace is 0x7F, the arrows are ESC [ A to D,
	// Home and End are ESC [ H and F, Delete is ESC [ 3 ~, Page Up and Down
	// are ESC [ 5 ~ and 6 ~. A key is never split between reads into a
	// buffer of 8 bytes or more, so a lone ESC is the Esc key.
	io.Reader

	// Write shows UTF-8 text, in which LF starts a new line. It obeys CR,
	// backspace, tab, and ESC [ with a final A, B, C, D, H, J, K or m.
	io.Writer

	// Ready reports whether Read would return at once.
	Ready() bool

	Size() (columns, rows int)
}
