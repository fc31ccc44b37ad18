package source

import (
	"cmp"
	"fmt"
	"slices"

	"efiloader/stage0/cc/quirk"
)

// Describe returns a message in the shape of a diag.Error.
func (s *Set) Describe(pos Pos, message string) string {
	file, offset := s.find(pos)
	name, line := s.Line(pos)
	return fmt.Sprintf("%s:%d:%d: %s\n%s", name, line, file.Column(offset), message, file.Excerpt(offset))
}

type failure string

func (f failure) Error() string { return string(f) }

// Failf abandons the compilation, up to the nearest [Catch].
func (s *Set) Failf(pos Pos, format string, args ...any) {
	panic(failure(s.Describe(pos, fmt.Sprintf(format, args...))))
}

// Catch runs work, and returns the error of a Failf within it.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// A warning is formatted only if it is shown.
type warning struct {
	pos       Pos
	quirk     quirk.Quirk
	format    string
	args      []any
	withdrawn bool
}

// A WarningID names a recorded warning. Zero names none.
type WarningID int32

// Warnf records a warning.
func (s *Set) Warnf(pos Pos, q quirk.Quirk, format string, args ...any) WarningID {
	s.warnings = append(s.warnings, warning{pos: pos, quirk: q, format: format, args: args})
	return WarningID(len(s.warnings))
}

// Withdraw drops a warning that later code has shown to be harmless.
func (s *Set) Withdraw(id WarningID) {
	if id != 0 {
		s.warnings[id-1].withdrawn = true
	}
}

// A Selection says which warnings to show.
type Selection struct {
	Library bool // also those about the dialect in M2libc
	Limit   int
}

// Warnings returns the selected warnings in the order of the source, with one
// of a kind to a line, and the number that did not fit within the limit.
func (s *Set) Warnings(selection Selection) (shown []string, more int) {
	selected := slices.DeleteFunc(slices.Clone(s.warnings), func(w warning) bool {
		return w.withdrawn || w.quirk != quirk.None && !selection.Library && s.inLibrary(w.pos)
	})
	slices.SortStableFunc(selected, func(a, b warning) int { return cmp.Compare(a.pos, b.pos) })
	var (
		lastFile *File
		lastLine int
		onLine   []quirk.Quirk
	)
	for _, w := range selected {
		file, offset := s.find(w.pos)
		if line := file.Line(offset); file != lastFile || line != lastLine {
			lastFile, lastLine, onLine = file, line, onLine[:0]
		}
		if slices.Contains(onLine, w.quirk) {
			continue
		}
		onLine = append(onLine, w.quirk)
		if len(shown) == selection.Limit {
			more++
			continue
		}
		message := "warning: " + fmt.Sprintf(w.format, w.args...)
		if w.quirk != quirk.None {
			message += " [" + string(w.quirk) + "]"
		}
		shown = append(shown, s.Describe(w.pos, message))
	}
	return shown, more
}
