package interp

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"efiloader/shell/syntax"
)

// Enter moves a prompt into a script that failed: it takes the script's
// directory, and a copy of its variables and aliases.
func (r *Runner) Enter(f *Failure) {
	r.call.Dir = f.script.call.Dir
	r.copyTables(f.script.Runner)
}

// Leave hands a prompt's variables and aliases to a script that is about to resume.
func (r *Runner) Leave(f *Failure) { f.script.copyTables(r) }

func (r *Runner) copyTables(from *Runner) {
	r.vars, r.aliases = newTable(from.vars.list()), newTable(from.aliases.list())
}

// Resume runs the failed command again, and then the rest of its script,
// which is read afresh. A command that had started a script resumes that one.
// If a script can no longer be read or followed, the result is a failure at
// the same place, which can be resumed in its turn.
func (f *Failure) Resume(stdout io.Writer) error {
	inner := f.inner()
	if earlier, ok := f.Cause.(*notResumed); ok {
		inner = earlier.inner
	}
	s, c, err := f.reopen()
	if err != nil {
		again := *f
		again.Cause = &notResumed{err, inner}
		return &again
	}
	if s.parser.Source(c) != f.source {
		inner = nil
	}
	s.call.Stdout, s.exited = stdout, false
	if err := s.step(c, inner); err != nil || s.exited {
		s.out.flush()
		return err
	}
	return s.run()
}

// notResumed hides the inner failure from messages, but keeps it for the next try.
type notResumed struct {
	cause error
	inner *Failure
}

func (e *notResumed) Error() string { return "cannot resume: " + e.cause.Error() }

// reopen reads the script again, up to and including the failed command.
func (f *Failure) reopen() (*script, *syntax.Command, error) {
	old := f.script
	var s *script
	var err error
	if old.path == "" {
		s, err = old.newScript(old.file)
	} else {
		s, err = old.openPath(old.file.Name, old.path)
	}
	if err != nil {
		return nil, nil, err
	}
	start := f.findIn(s)
	for {
		depth := s.parser.Depth()
		c, err := s.parser.Next()
		if err != nil && err != io.EOF {
			return nil, nil, err
		}
		if err == nil && c.Start < start {
			continue
		}
		if start < 0 || depth != len(old.branches) {
			return nil, nil, fmt.Errorf("%s has changed too much to tell where to go on", old.file.Name)
		}
		if err == io.EOF { // The failed command was the last, and has been deleted.
			c = &syntax.Command{}
		}
		s.branches = slices.Clone(old.branches)
		return s, c, nil
	}
}

// findIn returns the offset at which to go on in a script that may have been
// edited, or -1.
func (f *Failure) findIn(s *script) int {
	old := f.script
	if bytes.HasPrefix(s.file.Text, old.file.Text[:f.start]) {
		return f.start
	}
	before, after := commandsOf(old), commandsOf(s)
	if i := onlyOne(after, f.source); i >= 0 && onlyOne(before, f.source) >= 0 {
		return after[i].start
	}
	// With as many commands as before, words were replaced, and each has kept its rank.
	if len(before) == len(after) {
		return after[slices.IndexFunc(before, func(c located) bool { return c.start == f.start })].start
	}
	return -1
}

// onlyOne returns the index of the one command that is written as source, or -1.
func onlyOne(commands []located, source string) int {
	matches := func(c located) bool { return c.source == source }
	if i := slices.IndexFunc(commands, matches); !slices.ContainsFunc(commands[i+1:], matches) {
		return i
	}
	return -1
}

type located struct {
	start  int
	source string
}

func commandsOf(s *script) (commands []located) {
	for parser := syntax.NewParser(s.file, s.dialect); ; {
		c, err := parser.Next()
		if err != nil {
			return commands
		}
		commands = append(commands, located{c.Start, parser.Source(c)})
	}
}
