package shell

import (
	"errors"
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
	case isScriptName(t.path):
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
		short := st.console.ShortTraces
		st.console.ShortTraces = st.mode == usePorts && st.console.HasKeys()
		err = run(inner, &own)
		st.console.ShortTraces = short
	}
	st.progress.leave(counted)
	if stored := st.storeLog(); err == nil {
		err = stored
	}
	if command.IsAbort(err) {
		st.aborted = err
	}
	return named(call.Args[0], err)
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

// A launch starts one image.
type launch = func(*command.Call, command.Watcher) error

func (st starter) runImage(call *command.Call, launch launch) error {
	port := st.Ports.ForProgram(call.Args[0])
	return st.watch(call, roleOf(port), func(st starter, call *command.Call) error {
		image := func(call *command.Call, witness *crosscheck.Witness) error { return st.launch(call, launch, witness) }
		if st.mode != useBoth {
			return image(call, nil)
		}
		verdict, err := crosscheck.NoPort, error(nil)
		if port == nil {
			err = image(call, nil)
		} else {
			verdict, err = crosscheck.Step{Port: port, Image: image, PortsOnly: st.portsOnly}.Run(call)
		}
		st.progress.checked(call, verdict)
		return err
	})
}

// portsOnly is the Start of a port that is being compared with its image.
func (s *session) portsOnly(call *command.Call) error {
	port := s.Ports.ForProgram(call.Args[0])
	if port == nil {
		return fmt.Errorf("%s has no port", call.Args[0])
	}
	own := *call
	own.Start = s.portsOnly
	return named(call.Args[0], port.Run(&own))
}

func (st starter) launch(call *command.Call, launch launch, witness *crosscheck.Witness) error {
	// A program may take over the screen, or read keys by itself.
	st.console.StopPaging()
	st.console.HideStatus()
	own := *call
	if stdin, ok := own.Stdin.(*input); ok {
		own.Stdin = stdin.forPrograms()
	}
	w := &watcher{starter: st, witness: witness}
	if witness != nil {
		w.witnesses = append(st.witnesses[:len(st.witnesses):len(st.witnesses)], witness)
	}
	err := launch(&own, w)

	_, isStatus := errors.AsType[command.Status](err)
	if err == nil || isStatus || w.sawLife {
		st.progress.images++
	}
	switch {
	case st.aborted != nil:
		return st.aborted
	case !isStatus || command.IsAbort(err):
		return err
	case w.failed != nil:
		err = fmt.Errorf("failed with %w, after this failed:\n  %v", command.StatusOf(err), w.failed)
	}
	return &interp.ExitError{Name: call.Args[0], Cause: err}
}

// A watcher follows one image.
type watcher struct {
	starter
	witness *crosscheck.Witness // nil unless the image is being checked
	sawLife bool
	// failed describes the last program that the image started, if that failed.
	failed error
}

// Tick moves the status line on, and looks for a reason to stop.
func (s *session) Tick() error {
	if s.aborted == nil && s.console.Interrupted() {
		s.aborted = command.ErrInterrupted
	}
	if s.aborted == nil && s.progress.tick() {
		return s.storeLog()
	}
	return s.aborted
}

func (w *watcher) Tick() error {
	w.sawLife = true
	return w.session.Tick()
}

func (w *watcher) Changed(path string, isNew bool) {
	for _, witness := range w.witnesses {
		witness.Changed(path, isNew)
	}
}

func (w *watcher) Nested(call *command.Call, launch func(*command.Call, command.Watcher) error) error {
	w.sawLife = true
	if len(call.Args) == 0 {
		unnamed := *call
		unnamed.Args = []string{"(unnamed)"}
		return w.runImage(&unnamed, func(_ *command.Call, inner command.Watcher) error { return launch(call, inner) })
	}
	var err error
	if port := w.Ports.ForProgram(call.Args[0]); port != nil && w.mode == usePorts {
		err = w.runPort(port, call)
	} else if w.Launcher.IsSelf(call.Dir.Resolve(call.Args[0])) {
		err = w.runSelf(call)
	} else {
		err = w.runImage(call, launch)
	}
	if w.witness != nil {
		w.witness.Started(call, err)
	}

	// The image gets only a status, so the cause is shown here or never.
	exit, isExit := err.(*interp.ExitError)
	switch w.failed = nil; {
	case command.IsAbort(err):
		w.aborted = err
	case isExit && errors.Unwrap(exit.Cause) != nil:
		w.failed = exit
	case err != nil:
		w.failed = errors.New(interp.CommandLine(call.Args))
		if !isExit {
			fmt.Fprintln(w.console.Stderr(), err)
		}
	}
	return err
}
