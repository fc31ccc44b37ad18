package shell

import (
	"fmt"

	"efiloader/command"
	"efiloader/shell/crosscheck"
	"efiloader/shell/interp"
)

// MaxNesting is how deep scripts and programs may start one another.
const MaxNesting = 200

// A starter runs the commands of one script or program. Each gets its own
// copy, so a script that is resumed finds its mode as it was.
type starter struct {
	*session
	mode  mode
	depth int
	// inStep says that the time is counted already, for a compiler's driver.
	inStep bool
	// witnesses follow the images that are being checked, outermost first.
	witnesses []*crosscheck.Witness
}

// attach makes st the one that starts programs for call.
func (st starter) attach(call *command.Call) {
	call.Start = st.start
	call.IsPort = func(call *command.Call) bool { return st.find(call).port != nil }
}

// start is [command.Call.Start].
func (st starter) start(call *command.Call) error {
	switch t := st.find(call); {
	case t.port != nil:
		return st.runPort(t.port, call)
	case t.builtIn != nil:
		return st.runBuiltIn(t.builtIn, call)
	case t.path == "":
		return st.notFound(call)
	case st.Launcher.IsSelf(t.path):
		return st.runSelf(call)
	case isScriptName(t.path) && !st.isTool:
		return st.watch(call, runsScripts, func(_ starter, call *command.Call) error {
			name := call.Args[0]
			if call.Dir.Resolve(name) != t.path {
				name = t.path
			}
			return runScript(call, append([]string{name}, call.Args[1:]...))
		})
	default:
		return st.runImage(call, func(call *command.Call, watcher command.Watcher) error {
			return st.Launcher.Launch(t.path, call, watcher)
		})
	}
}

// A role says how a command counts in the summary.
type role int

const (
	isStep      role = iota // its time is listed
	runsScripts             // the time of its commands is listed
	isHelper                // a built-in, which may or may not start others
)

func roleOf(port *command.Port) role {
	if port != nil && port.Check == command.SamePrograms {
		return runsScripts
	}
	return isStep
}

// watch runs any kind of command, with the status line, the log and the limits.
func (st starter) watch(call *command.Call, role role, run func(starter, *command.Call) error) error {
	if st.depth == MaxNesting {
		return st.abort(fmt.Errorf("%s: scripts and programs are nested more than %d deep", call.Args[0], MaxNesting))
	}
	if st.depth > 0 || role == runsScripts {
		st.console.StopPaging() // A long run must not wait for a key.
	}
	st.progress.enter(call, role == runsScripts)
	counted := role == isStep && !st.inStep

	// Keys that follow a command typed at the prompt may be meant for it.
	var err error
	if st.depth > 0 || call.Origin.Script != "" {
		err = st.Tick()
	}
	if err == nil {
		err = st.storeLog()
	}
	if err == nil {
		inner, own := st, *call
		inner.depth, inner.inStep = st.depth+1, st.inStep || counted
		inner.attach(&own)
		if role != runsScripts && st.console.HasKeys() {
			own.Dir.Store = st.ticking(own.Dir.Store)
		}
		err = run(inner, &own)
	}
	st.progress.leave(counted)
	if st.aborted != nil && !command.IsAbort(err) {
		err = st.aborted // A port may have taken it for a fault of its file.
	}
	if stored := st.storeLog(); err == nil {
		err = stored
	}
	if err = named(call.Args[0], err); st.aborted == nil && command.IsAbort(err) {
		st.aborted = err
	}
	return err
}

// named puts a command's name before its error.
func named(name string, err error) error {
	switch err.(type) {
	case nil, *interp.Failure, *interp.ExitError:
		return err
	case command.Status:
		return &interp.ExitError{Name: name, Cause: err}
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (s *session) abort(err error) error {
	s.aborted = command.Abort(err)
	return s.aborted
}

func (s *session) storeLog() error {
	if err := s.console.Log.Store(); err != nil {
		return s.abort(err)
	}
	return nil
}

func (st starter) runPort(port *command.Port, call *command.Call) error {
	return st.watch(call, roleOf(port), func(_ starter, call *command.Call) error {
		st.progress.ports++
		return port.Run(call)
	})
}

func (st starter) runSelf(call *command.Call) error {
	return st.watch(call, runsScripts, starter.invoke)
}

func (st starter) runBuiltIn(cmd *command.Command, call *command.Call) error {
	if cmd.Name == Name {
		return st.runSelf(call)
	}
	return st.watch(call, isHelper, func(_ starter, call *command.Call) error { return cmd.Run(call) })
}

// Tick moves the status line on, and looks for a reason to stop.
func (s *session) Tick() error {
	if s.aborted == nil && s.console.Interrupted() {
		s.aborted = command.ErrInterrupted
	}
	if s.aborted == nil && !s.isTool && s.progress.tick() {
		return s.storeLog()
	}
	return s.aborted
}
