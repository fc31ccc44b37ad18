// Package shell is the application as users meet it: its arguments, its
// scripts and its prompt. It knows nothing of UEFI, and runs on the host too.
package shell

import (
	"io"
	"slices"
	"strings"
	"time"

	"efiloader/command"
	"efiloader/shell/console"
	"efiloader/shell/lineedit"
	"efiloader/vfs"
)

// Config is the machine that the shell runs on.
type Config struct {
	// Args are the application's arguments, without its name.
	Args []string
	// ArgsFile is read in their place if there are none, and if it exists.
	ArgsFile string
	// Vars are NAME=value. TERM=dumb says that the terminal leads to a pipe.
	Vars []string
	Dir  vfs.Dir

	// Terminal takes all output. If it is nil, the streams are used.
	Terminal       command.Terminal
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Launcher command.Launcher
	Ports    command.Ports
	// Commands are built in beside the shell's own.
	Commands []*command.Command

	Version string
	// Standalone says that there is nobody to return to, so a run ends at the prompt.
	Standalone bool
	// Now is the clock for the status line and the summary. It defaults to time.Now.
	Now func() time.Time
}

// A session is the state of one call of Main.
type session struct {
	Config
	console  *console.Console
	editor   lineedit.Editor
	commands []*command.Command
	// stdin is what commands read. For a program it is replaced by Stdin.
	stdin *input

	// isTool says that one port runs as a program of its own.
	isTool bool

	progress *progress
	// aborted ends the run even if an image hides it from its parent.
	aborted error
	// stopped is the run that "resume" carries on, or nil.
	stopped *stoppedRun
}

// Main runs the application, and prints its own errors. [command.StatusOf]
// gives the exit status of the result.
func Main(config Config) error {
	s := newSession(config)
	call := &command.Call{Vars: s.Vars, Dir: s.Dir, Stdin: s.stdin, Stdout: s.console.Stdout(), Stderr: s.console.Stderr()}
	start := starter{session: s}

	args, err := s.startArguments()
	if err == nil {
		if args.answer(call.Stdout, s.Version) && !s.Standalone {
			return nil
		}
		start, err = start.configure(args, s.Dir)
	}
	start.attach(call)

	switch work := args.work(s.Dir); {
	case err != nil:
		s.console.Say(console.Bad, Name+": "+err.Error())
	case work == nil:
		return s.prompt(call, nil)
	case s.Standalone && !s.console.IsPlain() && s.console.Poll():
		s.console.DropKeys()
		s.console.Say(console.Normal, `A key was held, so nothing has been run. "resume" runs it now.`)
		s.stopped = &stoppedRun{again: func() error { return work(call) }, atBoot: true}
	default:
		err = s.run(true, func() error { return work(call) })
		if err != nil {
			s.stopped = &stoppedRun{failure: asFailure(err), again: func() error { return work(call) }, atBoot: true, tally: s.progress.tally}
		}
	}
	if !s.Standalone && !args.prompt {
		return err
	}
	return s.prompt(call, err)
}

func newSession(config Config) *session {
	if config.Now == nil {
		config.Now = time.Now
	}
	if config.Stdin == nil {
		config.Stdin = strings.NewReader("")
	}
	s := &session{Config: config}
	s.console = console.New(s.Terminal, slices.Contains(s.Vars, "TERM=dumb"), s.Stdout, s.Stderr)
	s.editor.Console = s.console
	s.stdin = &input{session: s}
	s.commands = s.builtIns()
	return s
}

// run does one piece of work with a status line, and says how it went. Work
// that ran no script and compared nothing gets a summary only if that is asked for.
func (s *session) run(summarise bool, work func() error) error {
	s.progress, s.aborted = newProgress(s.console, s.Now), nil
	err := work()
	if s.console.StopPaging() {
		err = nil
	}
	if stored := s.console.Log.Store(); err == nil {
		err = stored
	}
	s.progress.stop()
	if err != nil {
		s.console.Say(console.Normal, err.Error())
	}
	if summarise || s.progress.ranScript || s.progress.compared > 0 {
		s.progress.summarise(s.console, err)
	}
	if stored := s.console.Log.Store(); stored != nil {
		s.console.Say(console.Bad, stored.Error())
		return stored
	}
	return err
}
