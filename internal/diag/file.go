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

	linesBefore []int // for each block of Text, as far as has been needed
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
		lines := countLines(f.Text[(known-1)*blockSize : known*blockSize])
		f.linesBefore = append(f.linesBefore, f.linesBefore[known-1]+lines)
	}
	return 1 + f.linesBefore[block] + countLines(f.Text[block*blockSize:offset])
}

// Column returns the column of an offset in characters, counted from 1.
func (f *File) Column(offset int) int {
	before, _ := f.splitLine(offset)
	return 1 + utf8.RuneCount(before)
}

// splitLine returns the line around offset, without its end, in two parts.
func (f *File) splitLine(offset int) (before, after []byte) {
	offset = f.clamp(offset)
	before = f.Text[bytes.LastIndexByte(f.Text[:offset], '\n')+1 : offset]
	after, _, _ = bytes.Cut(f.Text[offset:], []byte("\n"))
	return before, bytes.TrimSuffix(after, []byte("\r"))
}

func (f *File) clamp(offset int) int { return min(max(offset, 0), len(f.Text)) }

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
