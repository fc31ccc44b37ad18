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

// A Warning is formatted only if it is shown.
type Warning struct {
	Pos   Pos
	Quirk quirk.Quirk

	format    string
	args      []any
	withdrawn bool
}

// Message returns the text of the warning, without its place.
func (w Warning) Message() string {
	message := "warning: " + fmt.Sprintf(w.format, w.args...)
	if w.Quirk == quirk.None {
		return message
	}
	return message + " [" + string(w.Quirk) + "]"
}

// A WarningID names a recorded warning. Zero names none.
type WarningID int32

// MaxWarnings limits the warnings that are recorded.
const MaxWarnings = 100_000

// Warnf records a warning.
func (s *Set) Warnf(pos Pos, q quirk.Quirk, format string, args ...any) WarningID {
	if len(s.warnings) == MaxWarnings {
		return 0
	}
	s.warnings = append(s.warnings, Warning{Pos: pos, Quirk: q, format: format, args: args})
	return WarningID(len(s.warnings))
}

// Withdraw drops a warning that later code has shown to be harmless.
func (s *Set) Withdraw(id WarningID) {
	if id != 0 {
		s.warnings[id-1].withdrawn = true
	}
}

// Warnings returns the warnings in the order of the source, with one of a kind to a line.
func (s *Set) Warnings() (warnings []Warning) {
	sorted := slices.DeleteFunc(slices.Clone(s.warnings), func(w Warning) bool { return w.withdrawn })
	slices.SortStableFunc(sorted, func(a, b Warning) int { return cmp.Compare(a.Pos, b.Pos) })
	var (
		previous Pos
		onLine   []quirk.Quirk
	)
	for _, w := range sorted {
		if !s.SameLine(previous, w.Pos) {
			onLine = onLine[:0]
		}
		if previous = w.Pos; !slices.Contains(onLine, w.Quirk) {
			onLine, warnings = append(onLine, w.Quirk), append(warnings, w)
		}
	}
	return warnings
}
