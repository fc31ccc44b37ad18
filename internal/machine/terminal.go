package machine

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"efiloader/command"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// A terminal makes the firmware's console behave as a VT100.
type terminal struct {
	keys []string
	// The start of an escape sequence that the last Write left unfinished.
	sequence []byte
	color    uefi.Color
}

// NewTerminal returns the keyboard and the screen.
func NewTerminal() command.Terminal {
	if runtime.Standalone() {
		uefi.ClearScreen() // The firmware's logo would stay among the text.
	}
	return &terminal{color: uefi.Gray}
}

var scanSequences = [...]string{
	efi.ScanUp: "\x1b[A", efi.ScanDown: "\x1b[B", efi.ScanRight: "\x1b[C", efi.ScanLeft: "\x1b[D",
	efi.ScanHome: "\x1b[H", efi.ScanEnd: "\x1b[F", efi.ScanDelete: "\x1b[3~",
	efi.ScanPageUp: "\x1b[5~", efi.ScanPageDown: "\x1b[6~", efi.ScanEscape: "\x1b",
}

func (t *terminal) queue(key efi.InputKey) {
	switch {
	case key.UnicodeChar == '\b':
		t.keys = append(t.keys, "\x7f")
	case key.UnicodeChar != 0:
		t.keys = append(t.keys, string(rune(key.UnicodeChar)))
	case int(key.ScanCode) < len(scanSequences) && scanSequences[key.ScanCode] != "":
		t.keys = append(t.keys, scanSequences[key.ScanCode])
	}
}

// Ready also empties the firmware's queue, which is short.
func (t *terminal) Ready() bool {
	for {
		key, pressed := uefi.ReadKey()
		if !pressed {
			return len(t.keys) > 0
		}
		t.queue(key)
	}
}

func (t *terminal) Read(p []byte) (int, error) {
	for !t.Ready() {
		uefi.ShowCursor() // A child may have hidden it. Where this fails, it is always shown.
		key, err := uefi.WaitKey()
		if err != nil {
			return 0, err
		}
		t.queue(key)
	}
	n := copy(p, t.keys[0])
	if t.keys[0] = t.keys[0][n:]; t.keys[0] == "" {
		t.keys = t.keys[1:]
	}
	return n, nil
}

func (*terminal) Size() (columns, rows int) { return uefi.ScreenSize() }

func (t *terminal) Write(p []byte) (int, error) {
	const escape, longestSequence = 0x1b, 32
	for rest := p; len(rest) > 0; {
		if len(t.sequence) == 0 && rest[0] != escape {
			end := bytes.IndexByte(rest, escape)
			if end < 0 {
				end = len(rest)
			}
			if _, err := os.Stdout.Write(rest[:end]); err != nil {
				return len(p) - len(rest), err
			}
			rest = rest[end:]
			continue
		}
		c := rest[0]
		t.sequence, rest = append(t.sequence, c), rest[1:]
		switch n := len(t.sequence); {
		case n > 2 && '@' <= c && c < utf8.RuneSelf:
			t.obey(c, strings.Split(string(t.sequence[2:n-1]), ";"))
			fallthrough
		case n == 2 && c != '[', n == longestSequence:
			t.sequence = t.sequence[:0]
		}
	}
	return len(p), nil
}

// obey carries out a control sequence. A console that cannot do so shows the text regardless.
func (t *terminal) obey(final byte, parameters []string) {
	number := func(i, otherwise int) int {
		if i < len(parameters) {
			if n, err := strconv.Atoi(parameters[i]); err == nil {
				return n
			}
		}
		return otherwise
	}
	if final == 'm' {
		for i := range parameters {
			t.color = withRendition(t.color, number(i, 0))
		}
		uefi.SetColors(t.color, uefi.Black)
		return
	}
	column, row := uefi.Cursor()
	columns, rows := uefi.ScreenSize()
	switch final {
	case 'A':
		row -= number(0, 1)
	case 'B':
		row += number(0, 1)
	case 'C':
		column += number(0, 1)
	case 'D':
		column -= number(0, 1)
	case 'H':
		row, column = number(0, 1)-1, number(1, 1)-1
	case 'J':
		if number(0, 0) == 2 {
			uefi.ClearScreen()
			return
		}
		for below := row + 1; below < rows; below++ {
			blank(0, below, columns)
		}
		fallthrough
	case 'K':
		blank(column, row, columns)
	default:
		return
	}
	uefi.MoveCursor(min(max(column, 0), columns-1), min(max(row, 0), rows-1))
}

// blank erases a row from a column on, but for the last: writing there scrolls.
func blank(column, row, columns int) {
	if nowColumn, nowRow := uefi.Cursor(); nowColumn != column || nowRow != row {
		uefi.MoveCursor(column, row)
	}
	os.Stdout.WriteString(strings.Repeat(" ", max(columns-1-column, 0)))
}

func withRendition(color uefi.Color, code int) uefi.Color {
	const reset, bold, firstColor, defaultColor = 0, 1, 30, 39
	ansiOrder := [...]uefi.Color{
		uefi.Black, uefi.Red, uefi.Green, uefi.Red | uefi.Green,
		uefi.Blue, uefi.Red | uefi.Blue, uefi.Green | uefi.Blue, uefi.Gray,
	}
	switch {
	case code == reset:
		return uefi.Gray
	case code == bold:
		return color | uefi.Bright
	case code == defaultColor:
		return color&uefi.Bright | uefi.Gray
	case code >= firstColor && code < firstColor+len(ansiOrder):
		return color&uefi.Bright | ansiOrder[code-firstColor]
	}
	return color
}
