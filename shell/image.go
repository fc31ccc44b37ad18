package shell

import (
	"errors"
	"fmt"

	"efiloader/command"
	"efiloader/shell/console"
	"efiloader/shell/crosscheck"
	"efiloader/shell/interp"
)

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
		return command.Abort(st.aborted)
	case !isStatus || command.IsAbort(err):
		return err
	}
	return &interp.ExitError{Name: call.Args[0], Cause: err}
}

// A watcher follows one image.
type watcher struct {
	starter
	witness *crosscheck.Witness // nil unless the image is being checked
	sawLife bool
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
	if _, isExit := err.(*interp.ExitError); err != nil && !isExit && !command.IsAbort(err) {
		w.console.Say(console.Normal, err.Error())
	}
	return err
}
