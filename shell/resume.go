package shell

import (
	"errors"
	"fmt"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/shell/console"
	"efiloader/shell/interp"
)

// A stoppedRun is work that "resume" can carry on.
type stoppedRun struct {
	// failure says where. If it is nil, no command has run, and again starts afresh.
	failure *interp.Failure
	again   func() error
	tally   tally
	// atBoot is true of the application's own run, and false of a script started at the prompt.
	atBoot bool
	// prompt is the runner that has moved into the failed script, if one has.
	prompt *interp.Runner
}

func asFailure(err error) *interp.Failure {
	failure, _ := err.(*interp.Failure)
	return failure
}

// noteStop makes a script that was started at the prompt, and failed, the one to resume.
func (s *session) noteStop(result error) {
	line := asFailure(result)
	if line == nil {
		return
	}
	script := asFailure(line.Cause)
	if script != nil && (s.stopped == nil || !s.stopped.atBoot) {
		s.stopped = &stoppedRun{failure: script, tally: s.progress.tally}
	}
}

// offerResume says how to go on. After a failure at the start it also moves
// the prompt into the failed script.
func (s *session) offerResume(prompt *interp.Runner) {
	run := s.stopped
	if run == nil || run.failure == nil || run.failure.Innermost().Place() == "" {
		return
	}
	failed := run.failure.Innermost()
	if run.atBoot {
		run.prompt = prompt
		prompt.Enter(failed)
		s.console.Say(console.Normal, "The prompt has the directory and the variables of the failed script.")
	}
	if s.console.HasKeys() {
		s.console.Say(console.Normal, fmt.Sprintf(`"resume" carries on from %s.`, failed.Place()))
	}
}

func (s *session) resume(call *command.Call) error {
	if err := options.Parse(call); err != nil {
		return err
	}
	run := s.stopped
	if run == nil {
		return errors.New("no script has failed")
	}
	s.stopped = nil
	s.console.StopPaging()
	s.progress.carryOn(run.tally)
	if run.prompt != nil {
		run.prompt.Leave(run.failure.Innermost())
	}
	var err error
	if run.failure != nil {
		err = run.failure.Resume(call.Stdout)
	} else {
		err = run.again()
	}
	if err != nil {
		s.progress.stop()
		s.stopped = &stoppedRun{failure: asFailure(err), again: run.again, tally: s.progress.tally, atBoot: run.atBoot}
		if s.stopped.failure == nil && run.failure != nil {
			s.stopped = run // The rest of the script could not be read; it may be mended.
		}
	}
	return err
}
