// Package diag reads source files, and reports errors and warnings at byte
// offsets in them. Lines and columns are worked out only when one is shown.
package diag

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"efiloader/vfs"
)

// ErrUTF16 is the cause of refusing a file that was saved as UTF-16 or UTF-32.
var ErrUTF16 = errors.New("the file is UTF-16 or UTF-32 text; save it as UTF-8")

// A File is a source text. Offsets count from the start of Text.
type File struct {
	Name string
	Text []byte // must not be changed

	linesBefore []int  // for each block of Text, as far as has been needed
	newline     []byte // nil until it is needed
}

// Read reads a source file as [NewFile] takes it.
func Read(dir vfs.Dir, name string) (*File, error) {
	data, err := dir.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return NewFile(name, data)
}

// NewFile skips a UTF-8 byte order mark, and refuses wider encodings.
func NewFile(name string, data []byte) (*File, error) {
	if isWide(data) {
		return nil, &vfs.Error{Name: name, Err: ErrUTF16}
	}
	return &File{Name: name, Text: bytes.TrimPrefix(data, []byte("\uFEFF"))}, nil
}

// isWide looks for a byte order mark, or for ASCII with a zero in every other byte.
func isWide(data []byte) bool {
	for _, mark := range [...]string{"\xFF\xFE", "\xFE\xFF", "\x00\x00\xFE\xFF"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return true
		}
	}
	if len(data) < 4 {
		return false
	}
	evenZero, oddZero := data[0]|data[2] == 0, data[1]|data[3] == 0
	return evenZero != oddZero
}

// WithLF returns the file with each CRLF as LF, for a language in which CR
// alone ends no line. A file of such lines is an error: its first comment or
// directive would swallow the rest.
func (f *File) WithLF() (*File, error) {
	first := bytes.IndexByte(f.Text, '\r')
	if first < 0 {
		return f, nil
	}
	f = &File{Name: f.Name, Text: bytes.ReplaceAll(f.Text, []byte("\r\n"), []byte("\n"))}
	if text := bytes.TrimRight(f.Text, "\r\n"); first < len(text) && bytes.IndexByte(text, '\n') < 0 {
		return nil, f.Errorf(first, "a carriage return ends each line; save the file with LF or CRLF")
	}
	return f, nil
}

const blockSize = 1024

// Line returns the line of an offset, counted from 1. It is cheap to call for
// any number of offsets in any order.
func (f *File) Line(offset int) int {
	offset = f.clamp(offset)
	if f.linesBefore == nil {
		f.linesBefore = []int{0}
	}
	block := offset / blockSize
	for known := len(f.linesBefore); known <= block; known++ {
		lines := f.countLines((known-1)*blockSize, known*blockSize)
		f.linesBefore = append(f.linesBefore, f.linesBefore[known-1]+lines)
	}
	return 1 + f.linesBefore[block] + f.countLines(block*blockSize, offset)
}

// Column returns the column of an offset in characters, counted from 1.
func (f *File) Column(offset int) int {
	before, _ := f.splitLine(offset)
	return 1 + utf8.RuneCount(before)
}

// splitLine returns the line around offset, without its end, in two parts.
func (f *File) splitLine(offset int) (before, after []byte) {
	offset = f.clamp(offset)
	before = f.Text[bytes.LastIndex(f.Text[:offset], f.lineEnd())+1 : offset]
	after, _, _ = bytes.Cut(f.Text[offset:], f.lineEnd())
	return before, bytes.TrimSuffix(after, []byte("\r"))
}

func (f *File) clamp(offset int) int { return min(max(offset, 0), len(f.Text)) }

func (f *File) countLines(from, to int) int { return bytes.Count(f.Text[from:to], f.lineEnd()) }

// lineEnd is CR only in a file that has no LF, as editors take it.
func (f *File) lineEnd() []byte {
	if f.newline == nil {
		if f.newline = []byte("\n"); !bytes.Contains(f.Text, f.newline) {
			f.newline = []byte("\r")
		}
	}
	return f.newline
}
