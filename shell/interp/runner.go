// Package interp runs kaem scripts. It has the variables, the branches and
// the commands of the language, and hands every other command to the Start
// of a [command.Call].
package interp

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/syntax"
	"efiloader/vfs"
)

// A Runner holds what one script, or a prompt, keeps from command to command.
type Runner struct {
	Args    []string // what "$@" stands for
	Lenient bool     // go on after a command fails
	Verbose bool     // trace each command
	Warn    bool     // say that "set -a" does nothing

	dialect syntax.Dialect
	// call has the directory, the streams, and the way to start programs.
	call          command.Call
	vars, aliases table
	exited        bool

	out         output
	scratch     []string
	wordScratch []byte
}

// New returns a runner that inherits everything from call but its arguments.
func New(call *command.Call, dialect syntax.Dialect) *Runner {
	r := &Runner{dialect: dialect, call: *call, vars: newTable(call.Vars), aliases: newTable(nil)}
	if path, ok := r.vars.get("PATH"); ok && dialect == syntax.Kaem {
		r.call.SearchPath = path
	}
	return r
}

// Dir is the working directory.
func (r *Runner) Dir() vfs.Dir { return r.call.Dir }

// Vars lists the variables as NAME=value.
func (r *Runner) Vars() []string { return r.vars.list() }

// Aliases yields the names of the aliases.
func (r *Runner) Aliases() iter.Seq[string] { return r.aliases.names() }

// Exited reports whether "exit" or "exec" has ended the last run.
func (r *Runner) Exited() bool { return r.exited }

// RunFile runs a script. A command that fails gives a *[Failure].
func (r *Runner) RunFile(name string) error {
	s, err := r.open(name)
	if err != nil {
		return err
	}
	return s.run()
}

// RunText runs commands that come from no file. Its errors name source.
func (r *Runner) RunText(source, text string) error {
	s, err := r.newScript(&diag.File{Name: source, Text: []byte(text)})
	if err != nil {
		return err
	}
	return s.run()
}

// A script is one run through a file.
type script struct {
	*Runner
	file     *diag.File
	parser   *syntax.Parser
	branches []branch
	warnings diag.Warnings

	// path is resolved in the directory that the script started in. It is
	// empty for text that is in no file.
	path  string
	lines int
}

// A branch is an "if" whose "fi" is still to come.
type branch struct {
	skipped bool // the whole "if" is inside a branch that is not taken
	passed  bool
	inElse  bool
	silent  bool // kaem traces nothing from a false "if" to its "fi"
}

func (r *Runner) open(name string) (*script, error) {
	return r.openPath(name, r.call.Dir.Resolve(name))
}

func (r *Runner) openPath(name, path string) (*script, error) {
	file, err := diag.Read(vfs.Dir{Store: r.call.Dir.Store}, path)
	if err != nil {
		return nil, unreadable(r.call.Dir, name, err)
	}
	file.Name = name
	s, err := r.newScript(file)
	if err == nil {
		s.path, s.lines = path, file.Line(len(file.Text)-1)
	}
	return s, err
}

func (r *Runner) newScript(file *diag.File) (*script, error) {
	// A slip near the end should not come to light after an hour's work.
	// The ports read as they go, like their originals.
	if r.dialect == syntax.Own {
		if err := syntax.Check(file, &diag.Warnings{Out: r.call.Stderr}); err != nil {
			return nil, err
		}
	}
	return &script{Runner: r, file: file, parser: syntax.NewParser(file, r.dialect)}, nil
}

func (s *script) run() error {
	s.exited = false
	err := s.runCommands()
	if flushed := s.out.flush(); err == nil {
		err = flushed
	}
	return err
}

func (s *script) runCommands() error {
	for !s.exited {
		c, err := s.parser.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = s.step(c, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// step runs one command, if it is in a branch that is taken. inner is the
// failure of the script that the command had started, when that is resumed.
func (s *script) step(c *syntax.Command, inner *Failure) error {
	var current branch
	taken := true
	if len(s.branches) > 0 {
		current = s.branches[len(s.branches)-1]
		taken = !current.skipped && current.passed != current.inElse
	}
	runs := taken && (c.Keyword == syntax.None || c.Keyword == syntax.If)
	traced := runs
	if s.dialect == syntax.Kaem {
		traced = !current.silent
	}
	traced = traced && s.Verbose && inner == nil

	var args []string
	var err error
	if runs || traced {
		if args, err = s.expand(c.Words); err != nil {
			return s.fail(c, nil, err)
		}
	}
	if traced {
		s.trace(args)
	}
	if c.Keyword == syntax.If {
		return s.enterIf(c, args, branch{skipped: !taken, silent: current.silent}, inner)
	}
	if c.Keyword != syntax.None {
		s.passKeyword(c)
	}
	if !runs {
		return nil
	}
	if err = s.execute(c, args, inner); err != nil && !s.tolerates(err) {
		return s.fail(c, args, err)
	}
	s.note(c, err)
	return nil
}

func (s *script) enterIf(c *syntax.Command, args []string, b branch, inner *Failure) error {
	if !b.skipped {
		err := s.execute(c, args[min(1, len(args)):], inner)
		notRun := errors.Is(err, ErrNoProgram) && !isFailure(err)
		if command.IsAbort(err) || (notRun || isLanguageError(err)) && !s.tolerates(err) {
			return s.fail(c, args, err)
		}
		s.note(c, err)
		// A lenient kaem takes a program that it cannot find for one that succeeded.
		b.passed = err == nil || notRun && s.dialect == syntax.Kaem
		b.silent = b.silent || !b.passed
	}
	s.branches = append(s.branches, b)
	return nil
}

func (s *script) passKeyword(c *syntax.Command) {
	if len(c.Words) > 1 {
		s.warnf(c, "kaem ignores what follows %q; put it on a line of its own", c.Words[0].Text)
	}
	if last := len(s.branches) - 1; last >= 0 && c.Keyword == syntax.Else {
		s.branches[last].inElse = true
	} else if last >= 0 && c.Keyword == syntax.Fi {
		s.branches = s.branches[:last]
	}
}

// tolerates reports whether the script goes on after err.
func (s *script) tolerates(err error) bool {
	e, ok := err.(languageError)
	return s.Lenient && !s.exited && !command.IsAbort(err) && !(ok && e.fatal)
}

// note shows an error that does not end the script, unless a status is all there is to it.
func (s *script) note(c *syntax.Command, err error) {
	if _, onlyStatus := err.(*ExitError); err != nil && !onlyStatus {
		s.out.flush()
		fmt.Fprintf(s.call.Stderr, "%s%v\n", s.place(c), err)
	}
}

func (s *script) warnf(c *syntax.Command, format string, args ...any) {
	s.out.flush()
	s.warnings.Out = s.call.Stderr
	s.warnings.Warnf(s.file, c.Start, format, args...)
}

// execute runs a command with its output redirected, if it is.
func (s *script) execute(c *syntax.Command, args []string, inner *Failure) error {
	if c.Redirect == syntax.NoRedirect {
		return s.dispatch(c, args, inner)
	}
	target, err := s.expandWord(c.Target)
	if err != nil {
		return err
	}
	file, err := redirect(s.call.Dir, target, c.Redirect == syntax.Append || inner != nil)
	if err != nil {
		return err
	}
	stdout := s.call.Stdout
	s.call.Stdout = file
	err = s.dispatch(c, args, inner)
	s.out.flush() // The file keeps any error.
	s.call.Stdout = stdout
	if file.isEmpty && didNotGetToWork(err) {
		file.discard()
	} else if stored := file.Close(); stored != nil {
		return stored
	}
	return err
}

func (s *script) dispatch(c *syntax.Command, args []string, inner *Failure) error {
	for len(args) > 0 && s.dialect != syntax.Optional {
		if strings.Contains(args[0], "=") {
			return s.assign(c, args)
		}
		if args[0] != "exec" {
			if known, err := s.builtin(args); known {
				return err
			}
			break
		}
		args, s.exited = args[1:], len(args) > 1
	}
	if len(args) == 0 {
		return nil
	}
	if err := s.out.flush(); err != nil {
		return err
	}
	if inner != nil {
		return inner.Resume(s.call.Stdout)
	}
	call := s.call
	call.Args, call.Vars, call.Origin = slices.Clone(args), s.vars.list(), command.Origin{}
	if s.path != "" {
		call.Origin = command.Origin{Script: s.file.Name, Line: s.file.Line(c.Start), Lines: s.lines}
	}
	return s.call.Start(&call)
}

func (s *script) assign(c *syntax.Command, args []string) error {
	const advice = "quote a value that has spaces, or put the command on a line of its own"
	switch {
	case args[0][0] == '=':
		return fatalf("%s: the variable has no name", diag.Quote(args[0]))
	case len(args) > 1 && s.dialect == syntax.Own:
		return fatalf("nothing may follow an assignment; " + advice)
	case len(args) > 1:
		s.warnf(c, "kaem ignores what follows an assignment; "+advice)
	}
	// kaem goes on searching the last PATH after it is unset.
	if path, ok := strings.CutPrefix(args[0], "PATH="); ok && s.dialect == syntax.Kaem {
		s.call.SearchPath = path
	}
	return s.vars.set(args[0])
}
