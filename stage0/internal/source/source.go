// Package source passes the inputs of an assembler through a small buffer,
// some whole lines at a time. Fresh memory for a large file would cost as much
// as parsing it, so a file is read whole only to show a line of it.
package source

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/vfs"
)

// MaxInput is the most bytes of input, all files together, that one run takes.
const MaxInput = 1 << 30

// BufferSize is the size of the window, unless a line or a string needs more.
const BufferSize = 64 << 10

// A Position is an offset in all the inputs, laid end to end.
type Position uint32

// A Reader is a window that moves over a list of files.
type Reader struct {
	Text     []byte
	Size     int64 // of all the files
	Warnings diag.Warnings

	dir    vfs.Dir
	files  []*file
	start  Position // of Text
	buffer []byte
	filled int // bytes in the buffer: Text, then part of a line

	current *file
	stream  io.Reader // nil once it has ended
	err     error
}

type file struct {
	name  string
	start Position
	piped *diag.File // the text of a pipe, which cannot be read again
	shown *diag.File // the text, once a message has needed it
}

// New checks that the files exist.
func New(call *command.Call, names ...string) (*Reader, error) {
	dir := call.Dir
	r := &Reader{dir: dir, Warnings: diag.Warnings{Out: call.Stderr}}
	for _, name := range names {
		info, err := dir.Stat(name)
		if err != nil {
			return nil, err
		}
		f, size := &file{name: name, start: math.MaxUint32}, info.Size()
		if !info.Mode().IsRegular() {
			if f.piped, err = diag.Read(dir, name); err != nil {
				return nil, err
			}
			f.shown, size = f.piped, int64(len(f.piped.Text))
		}
		if r.Size += size; r.Size > MaxInput {
			return nil, fmt.Errorf("%s: the input is larger than the limit of %d bytes", name, MaxInput)
		}
		r.files = append(r.files, f)
	}
	r.buffer = make([]byte, min(r.Size+1, BufferSize))
	return r, nil
}

// Each calls parse for each file, with an empty window at its start. It may be called again.
func (r *Reader) Each(parse func() error) error {
	var next Position
	for _, f := range r.files {
		f.start, r.start = next, next
		if err := r.parseFile(f, parse); err != nil {
			return err
		}
		next = r.At(len(r.Text)) + 1 // The end of one file is not the start of the next.
	}
	return nil
}

func (r *Reader) parseFile(f *file, parse func() error) error {
	r.Text, r.filled, r.current = nil, 0, f
	if f.piped != nil {
		r.stream = bytes.NewReader(f.piped.Text)
	} else {
		stream, err := r.dir.Open(f.name)
		if err != nil {
			return err
		}
		defer stream.Close()
		r.stream = stream
	}
	if err := parse(); r.err == nil {
		return err
	}
	return r.err
}

// Advance drops Text[:used] and adds at least one line. At the end of the
// file it returns false and changes nothing. A failed read looks the same to
// the parser, and becomes the result of [Reader.Each].
func (r *Reader) Advance(used int) bool {
	if r.stream == nil {
		return false
	}
	atStart := r.Text == nil
	r.start += Position(used)
	r.filled = copy(r.buffer, r.buffer[used:r.filled])
	end := 0
	for end == 0 && r.stream != nil {
		if r.filled > len(r.buffer)/2 {
			r.buffer = append(r.buffer, make([]byte, len(r.buffer))...)
		}
		n, err := io.ReadFull(r.stream, r.buffer[r.filled:])
		if lastLine := bytes.LastIndexByte(r.buffer[r.filled:r.filled+n], '\n'); lastLine >= 0 {
			end = r.filled + lastLine + 1
		}
		if r.filled += n; err != nil {
			end, r.stream = r.filled, nil
		}
		if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
			r.err = err
			return false
		}
	}
	r.Text = r.buffer[:end]
	if atStart && r.current.piped == nil {
		return r.skipMark()
	}
	return true
}

// skipMark treats the start of a file as package diag does.
func (r *Reader) skipMark() bool {
	head, err := diag.NewFile(r.current.name, r.Text)
	if err != nil {
		r.Text, r.stream, r.err = nil, nil, err
		return false
	}
	if mark := len(r.Text) - len(head.Text); mark > 0 {
		r.filled = copy(r.buffer, r.buffer[mark:r.filled])
		r.Text = r.buffer[:len(head.Text)]
	}
	return true
}

// At returns the position of Text[i].
func (r *Reader) At(i int) Position { return r.start + Position(i) }

// locate returns the file and the offset in it that a position stands for.
func (r *Reader) locate(at Position) (*diag.File, int) {
	after, _ := slices.BinarySearchFunc(r.files, at, func(f *file, at Position) int {
		if f.start > at {
			return 1
		}
		return -1
	})
	f := r.files[after-1]
	if f.shown == nil {
		var err error
		if f.shown, err = diag.Read(r.dir, f.name); err != nil {
			f.shown = &diag.File{Name: f.name} // The message matters more than its line.
		}
	}
	return f.shown, int(at - f.start)
}

// Errorf returns a *[diag.Error] for any position that has been in the window.
func (r *Reader) Errorf(at Position, format string, args ...any) error {
	file, offset := r.locate(at)
	return file.Errorf(offset, format, args...)
}

// Warnf is [Reader.Errorf] for a warning.
func (r *Reader) Warnf(at Position, format string, args ...any) {
	if !r.Warnings.Full() {
		file, offset := r.locate(at)
		r.Warnings.Warnf(file, offset, format, args...)
	}
}
