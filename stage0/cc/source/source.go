// Package source holds the files of one compilation, and its diagnostics.
package source

import (
	"bytes"
	"fmt"
	"sort"

	"efiloader/internal/diag"
)

// MaxBytes limits the source text of one compilation, includes and all.
const MaxBytes = 64 << 20

// A Pos is an offset into all the files of a [Set], laid end to end.
type Pos uint32

// A File is a source text whose lines end in LF.
type File struct {
	*diag.File
	Base Pos

	renamings []renaming
	origins   []origin
}

// A renaming gives another name and line numbers to the text from offset on.
type renaming struct {
	offset    int
	name      string
	lineShift int
}

// An origin names the file that the text from offset on was copied from.
type origin struct {
	offset int
	name   string
}

// A Set is the source text of one compilation.
type Set struct {
	files    []*File
	next     Pos
	warnings []Warning
}

// Add takes in the contents of a file.
func (s *Set) Add(name string, data []byte) (*File, error) {
	if len(data) > MaxBytes-int(s.next) {
		return nil, fmt.Errorf("%s: the source text is longer than the limit of %d MiB", name, MaxBytes>>20)
	}
	text, err := diag.NewFile(name, data)
	if err == nil {
		text, err = text.WithLF()
	}
	if err != nil {
		return nil, err
	}
	file := &File{File: text, Base: s.next}
	file.NoteOrigin(0, name)
	s.files = append(s.files, file)
	s.next += Pos(len(text.Text)) + 1
	return file, nil
}

// Rename makes the line after that of offset the given line of another file.
func (f *File) Rename(offset int, name string, line int) {
	f.renamings = append(f.renamings, renaming{offset, name, line - f.Line(offset) - 1})
	f.NoteOrigin(offset, name)
}

// NoteOrigin records that the text from offset on was copied from the named file.
func (f *File) NoteOrigin(offset int, name string) {
	f.origins = append(f.origins, origin{offset, name})
}

func (s *Set) find(pos Pos) (file *File, offset int) {
	file = s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > pos })-1]
	return file, int(pos - file.Base)
}

// Line returns the file name and the line that users know a position by.
func (s *Set) Line(pos Pos) (name string, line int) {
	file, offset := s.find(pos)
	i := sort.Search(len(file.renamings), func(i int) bool { return file.renamings[i].offset > offset })
	if i == 0 {
		return file.Name, file.Line(offset)
	}
	return file.renamings[i-1].name, file.Line(offset) + file.renamings[i-1].lineShift
}

// SameLine reports whether b comes after a on the same line.
func (s *Set) SameLine(a, b Pos) bool {
	file, offset := s.find(a)
	end := offset + int(b-a)
	return a <= b && end <= len(file.Text) && bytes.IndexByte(file.Text[offset:end], '\n') < 0
}

// EndsLine reports whether a newline stands at pos.
func (s *Set) EndsLine(pos Pos) bool {
	file, offset := s.find(pos)
	return offset >= len(file.Text) || file.Text[offset] == '\n'
}

// Origin returns the name of the file in which the text at pos was written.
func (s *Set) Origin(pos Pos) string {
	file, offset := s.find(pos)
	return file.origins[sort.Search(len(file.origins), func(i int) bool { return file.origins[i].offset > offset })-1].name
}
