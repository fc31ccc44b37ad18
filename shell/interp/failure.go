package interp

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/syntax"
	"efiloader/vfs"
)

var (
	// ErrNoProgram is the cause with which a Start says that it found nothing to run.
	ErrNoProgram = errors.New("no such program")
	// ErrNoScript is the cause of failing to find a script.
	ErrNoScript = errors.New("no such script")
)

// An ExitError is a command that failed by its own account, and has itself said why.
type ExitError struct {
	Name  string
	Cause error // a [command.Status], or an error that wraps one
}

func (e *ExitError) Unwrap() error { return e.Cause }

func (e *ExitError) Error() string {
	if status, bare := e.Cause.(command.Status); bare {
		return e.Name + ": failed with " + status.Error()
	}
	return e.Name + ": " + e.Cause.Error()
}

// A Failure is a command that ended its script. If it had started a script
// that failed, Cause holds that one's Failure.
type Failure struct {
	Cause error

	status  command.Status
	place   string // "script:line: "
	command string // as it was run

	// These say where to resume.
	script *script
	start  int
	source string
}

func (s *script) fail(c *syntax.Command, args []string, cause error) error {
	f := &Failure{
		Cause: cause, status: command.StatusOf(cause), place: s.place(c), command: CommandLine(args),
		script: s, start: c.Start, source: s.parser.Source(c),
	}
	if args == nil {
		f.command = f.source
	}
	if s.dialect == syntax.Kaem && !s.exited {
		f.status = 1
	}
	return f
}

func (s *script) place(c *syntax.Command) string {
	if s.path == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", s.file.Name, s.file.Line(c.Start))
}

func (f *Failure) Unwrap() []error { return []error{f.status, f.Cause} }

// inner returns the failure of the script that the command had started, or nil.
func (f *Failure) inner() *Failure {
	inner, _ := f.Cause.(*Failure)
	return inner
}

func isFailure(err error) bool {
	_, ok := errors.AsType[*Failure](err)
	return ok
}

// Innermost returns the failure of the command that failed by itself.
func (f *Failure) Innermost() *Failure {
	for f.inner() != nil {
		f = f.inner()
	}
	return f
}

// Place returns "script:line", or "" if the command is in no file.
func (f *Failure) Place() string { return strings.TrimSuffix(f.place, ": ") }

// Bounds of a message, for runaway scripts.
const (
	shownCallers      = 8
	shownCommandBytes = 2000
)

// Error gives the place and cause of the innermost failure, its command, and
// then the commands that led to it.
func (f *Failure) Error() string {
	var callers []*Failure
	for ; f.inner() != nil; f = f.inner() {
		if f.place != "" {
			callers = append(callers, f)
		}
	}
	text := f.place + f.Cause.Error()
	if f.place != "" {
		text += "\n  command: " + f.shownCommand()
	}
	for i := range callers {
		if i == shownCallers {
			return fmt.Sprintf("%s\n  and from %d more", text, len(callers)-i)
		}
		caller := callers[len(callers)-1-i]
		text += "\n  from " + caller.place + caller.shownCommand()
	}
	return text
}

func (f *Failure) shownCommand() string {
	if len(f.command) > shownCommandBytes {
		return strings.ToValidUTF8(f.command[:shownCommandBytes], "") + "..."
	}
	return f.command
}

// CommandLine joins arguments for display, with quotes where they are needed to tell them apart.
func CommandLine(args []string) string {
	var line strings.Builder
	for i, arg := range args {
		if i > 0 {
			line.WriteByte(' ')
		}
		if arg == "" || strings.ContainsFunc(arg, func(c rune) bool { return c <= ' ' }) {
			arg = fmt.Sprintf("%q", arg)
		}
		line.WriteString(arg)
	}
	return line.String()
}

// unreadable gives the error for a script that could not be read.
func unreadable(dir vfs.Dir, name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w%s", name, ErrNoScript, NearFile(dir, name))
	}
	if e, ok := errors.AsType[*vfs.Error](err); ok {
		err = e.Err
	}
	return &vfs.Error{Name: name, Err: err}
}

// NearFile suggests a file in the place of one that is missing, as [diag.DidYouMean] does.
func NearFile(dir vfs.Dir, name string) string {
	base := command.BaseName(name)
	entries, _ := dir.ReadDir(strings.TrimSuffix(name, base) + ".")
	return diag.DidYouMean(base, func(yield func(string) bool) {
		for _, entry := range entries {
			if !entry.IsDir() && !yield(entry.Name()) {
				return
			}
		}
	})
}
