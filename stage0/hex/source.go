package hex

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"efiloader/internal/diag"
	"efiloader/vfs"
)

// MaxInput is the most bytes of input, all files together, that one link takes.
const MaxInput = 1 << 30

const bufferSize = 64 << 10

// A source is one input. Its text is many times the size of the image, so it
// passes through a small buffer, and is read whole only to show a line of it.
type source struct {
	name  string
	start position
	file  *diag.File // set from the start for a pipe, which cannot be read again
}

// addSources returns the total size of the inputs.
func (l *linker) addSources(inputs []string) (size int64, err error) {
	for _, name := range inputs {
		info, err := l.dir.Stat(name)
		if err != nil {
			return 0, err
		}
		s := &source{name: name, start: undefined}
		if info.Mode().IsRegular() {
			size += info.Size()
		} else if s.file, err = diag.Read(l.dir, name); err != nil {
			return 0, err
		} else {
			size += int64(len(s.file.Text))
		}
		if size > MaxInput {
			return 0, fmt.Errorf("%s: the input is larger than the limit of %d bytes", name, MaxInput)
		}
		l.sources = append(l.sources, s)
	}
	l.buffer = make([]byte, min(size+1, bufferSize))
	return size, nil
}

// read parses a source some whole lines at a time.
func (l *linker) read(s *source) error {
	s.start = l.start
	if s.file != nil {
		return l.parseLines(s.file.Text)
	}
	r, err := l.dir.Open(s.name)
	if err != nil {
		return err
	}
	defer r.Close()
	for held := 0; ; {
		n, err := io.ReadFull(r, l.buffer[held:])
		text := l.buffer[:held+n]
		atEnd := err == io.EOF || err == io.ErrUnexpectedEOF
		if err != nil && !atEnd {
			return &vfs.Error{Name: s.name, Err: err}
		}
		end := len(text)
		if !atEnd {
			end = bytes.LastIndexByte(text, '\n') + 1
		}
		if end == 0 && !atEnd {
			held, l.buffer = len(text), append(text, make([]byte, len(text))...)
			continue
		}
		lines := text[:end]
		if l.start == s.start {
			head, err := diag.NewFile(s.name, lines)
			if err != nil {
				return err
			}
			lines = head.Text
		}
		if err := l.parseLines(lines); err != nil || atEnd {
			return err
		}
		held = copy(l.buffer, text[end:])
	}
}

func (l *linker) parseLines(text []byte) error {
	err := l.parse(text)
	l.start += position(len(text))
	return err
}

// locate returns the file and the offset in it that a position stands for.
func (l *linker) locate(at position) (*diag.File, int) {
	for _, s := range slices.Backward(l.sources) {
		if s.start > at {
			continue
		}
		if s.file == nil {
			var err error
			if s.file, err = diag.Read(l.dir, s.name); err != nil {
				s.file = &diag.File{Name: s.name} // The message matters more than its line.
			}
		}
		return s.file, int(at - s.start)
	}
	panic("hex: position before the first source")
}

func (l *linker) errorf(at position, format string, args ...any) error {
	file, offset := l.locate(at)
	return file.Errorf(offset, format, args...)
}

func (l *linker) warnf(at position, format string, args ...any) {
	if !l.warnings.Full() {
		file, offset := l.locate(at)
		l.warnings.Warnf(file, offset, format, args...)
	}
}
