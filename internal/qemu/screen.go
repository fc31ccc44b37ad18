package qemu

import (
	"fmt"
	"io"
)

// The size that EDK2 assumes of a serial terminal.
const (
	firmwareColumns = 80
	firmwareRows    = 25
)

// A Screen adapts the firmware's output to a terminal that is already in use.
// EDK2 believes that it owns a cleared screen of 80 by 25, and moves the cursor
// to absolute places on it. A Screen follows that cursor and makes the moves
// relative, and leaves the terminal its own colours.
type Screen struct {
	splitter
	terminal    io.Writer
	row, column int
}

func NewScreen(terminal io.Writer) *Screen { return &Screen{terminal: terminal} }

func (s *Screen) Write(p []byte) (int, error) {
	_, err := s.terminal.Write(s.adapt(p))
	return len(p), err
}

// Hidden returns a writer for output that moves the firmware's cursor but is not shown.
func (s *Screen) Hidden() io.Writer { return hidden{s} }

type hidden struct{ *Screen }

func (h hidden) Write(p []byte) (int, error) {
	h.adapt(p)
	return len(p), nil
}

func (s *Screen) adapt(p []byte) (shown []byte) {
	for _, b := range p {
		if isText, sequence := s.next(b); isText {
			shown = append(shown, b)
			s.advance(b)
		} else if sequence != nil {
			shown = append(shown, s.translate(string(sequence))...)
		}
	}
	return shown
}

func (s *Screen) advance(b byte) {
	switch {
	case b == '\r':
		s.column = 0
	case b == '\b':
		s.column = max(0, s.column-1)
	case b == '\n':
		s.row = min(s.row+1, firmwareRows-1)
	case s.column < firmwareColumns-1:
		s.column++
	default:
		s.column = 0
		s.advance('\n')
	}
}

func (s *Screen) translate(sequence string) string {
	switch sequence {
	case "\x1b[2J":
		s.row, s.column = 0, 0
		return "\x1b[2J\x1b[H"
	case "\x1b[37m":
		return "\x1b[39m"
	case "\x1b[40m":
		return "\x1b[49m"
	case "\x1b[=3h": // a video mode of the PC
		return ""
	}
	var row, column int
	if _, err := fmt.Sscanf(sequence, "\x1b[%d;%dH", &row, &column); err != nil {
		return sequence
	}
	row, column = row-1, column-1
	move := "\r"
	if row < s.row {
		move += fmt.Sprintf("\x1b[%dA", s.row-row)
	}
	// Only a line feed scrolls when the terminal's cursor is on its last row.
	for range min(row, firmwareRows) - s.row {
		move += "\n"
	}
	if column > 0 {
		move += fmt.Sprintf("\x1b[%dC", column)
	}
	s.row, s.column = row, column
	return move
}
