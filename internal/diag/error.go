package diag

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a fault at a place in a file. It prints as three lines:
// "file:line:column: cause", the source line, and a caret.
type Error struct {
	File   *File
	Offset int
	Err    error
}

// Errorf returns an *[Error] at offset. The format is that of [fmt.Errorf].
func (f *File) Errorf(offset int, format string, args ...any) error {
	return &Error{f, offset, fmt.Errorf(format, args...)}
}

func (e *Error) Unwrap() error { return e.Err }

func (e *Error) Error() string {
	return e.File.Position(e.Offset) + ": " + e.Err.Error() + "\n" + e.File.Excerpt(e.Offset)
}

// Position returns "file:line:column".
func (f *File) Position(offset int) string {
	return fmt.Sprintf("%s:%d:%d", f.Name, f.Line(offset), f.Column(offset))
}

// shownBytes bounds each side of an excerpt, and a quoted word.
const shownBytes = 100

// Excerpt returns the line at offset and a caret below, with no final LF.
func (f *File) Excerpt(offset int) string {
	before, after := f.splitLine(offset)
	left := string(before[max(len(before)-shownBytes, 0):])
	if len(before) > shownBytes {
		left = "..." + strings.ToValidUTF8(left, "")
	}
	left = strings.Map(printable, left)
	right := strings.Map(printable, shorten(after))
	return "    " + left + right + "\n    " + strings.Map(blank, left) + "^"
}

// Quote returns a word of the input as a message shows it: quoted, and cut if huge.
func Quote[Text string | []byte](word Text) string { return strconv.Quote(shorten(word)) }

func shorten[Text string | []byte](text Text) string {
	if len(text) <= shownBytes {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:shownBytes]), "") + "..."
}

// printable keeps control codes in the input away from the terminal.
func printable(r rune) rune {
	if r == utf8.RuneError || r != '\t' && unicode.IsControl(r) {
		return '?'
	}
	return r
}

// blank keeps tabs, so that the caret lines up at any tab width.
func blank(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}

// MaxWarnings is the number of warnings that one run of a command shows.
const MaxWarnings = 20

// Warnings prints the warnings of one run to Out, as they come.
type Warnings struct {
	Out   io.Writer
	count int
}

// Warnf prints a warning in the shape of an [Error]. The first one past
// [MaxWarnings] becomes a notice, and later ones are dropped.
func (w *Warnings) Warnf(file *File, offset int, format string, args ...any) {
	if w.Full() {
		return
	}
	if w.count++; w.Full() {
		fmt.Fprintf(w.Out, "%s: further warnings are not shown\n", file.Name)
		return
	}
	fmt.Fprintln(w.Out, file.Errorf(offset, "warning: %w", fmt.Errorf(format, args...)))
}

// Full reports whether warnings are being dropped, so that a caller can skip preparing one.
func (w *Warnings) Full() bool { return w.count > MaxWarnings }
