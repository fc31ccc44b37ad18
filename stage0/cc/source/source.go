// Package source holds the files of one compilation, and its diagnostics.
package source

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"efiloader/internal/diag"
)

// MaxBytes limits the source text of one compilation, includes and all.
const MaxBytes = 128 << 20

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

// An origin tells whether the text from offset on came from the C library.
type origin struct {
	offset  int
	library bool
}

// A Set is the source text of one compilation.
type Set struct {
	files    []*File
	next     Pos
	warnings []warning
}

// Add takes in the contents of a file.
func (s *Set) Add(name string, data []byte) (*File, error) {
	if len(data) > MaxBytes-int(s.next) {
		return nil, fmt.Errorf("%s: the source text is longer than the limit of %d MiB", name, MaxBytes>>20)
	}
	text, err := diag.NewFile(name, data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text.Text, '\r') >= 0 {
		text.Text = bytes.ReplaceAll(text.Text, []byte("\r\n"), []byte("\n"))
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
	folders := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	library := slices.ContainsFunc(folders, func(folder string) bool { return strings.EqualFold(folder, "M2libc") })
	f.origins = append(f.origins, origin{offset, library})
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

// EndsLine reports whether a newline stands at pos.
func (s *Set) EndsLine(pos Pos) bool {
	file, offset := s.find(pos)
	return offset >= len(file.Text) || file.Text[offset] == '\n'
}

func (s *Set) inLibrary(pos Pos) bool {
	file, offset := s.find(pos)
	return file.origins[sort.Search(len(file.origins), func(i int) bool { return file.origins[i].offset > offset })-1].library
}
