// Package console connects a launched application to the user's terminal, or
// to the pipes and files that stand in for one.
package console

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/term"

	"efiloader/internal/qemu"
)

// ErrQuit is the result of a run that the user left with [QuitKey].
var ErrQuit = errors.New("stopped with " + QuitKey)

// A Console is standard input and output.
type Console struct{ In, Out *os.File }

// IsTerminal reports whether a person is there, at both ends.
func (c Console) IsTerminal() bool {
	return term.IsTerminal(int(c.In.Fd())) && term.IsTerminal(int(c.Out.Fd()))
}

// Run has start boot the launch, whose output it directs, and returns the application's status.
func (c Console) Run(ctx context.Context, launch qemu.Launch, start func(context.Context, qemu.Launch) (*qemu.App, error)) (uint64, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	shown := &tracker{output: c.Out}
	launch.Output, launch.Terminal = qemu.Plain(shown), c.IsTerminal()
	if launch.Terminal {
		screen := qemu.NewScreen(shown)
		launch.Output, launch.Chatter = screen, screen.Hidden()
	}
	app, err := start(ctx, launch)
	if err != nil {
		return 0, err
	}
	select {
	case <-app.Done():
		return app.Wait()
	case <-app.Started():
	}
	if !launch.Terminal {
		go feed(app, c.In, shown)
		return app.Wait()
	}

	before, err := term.MakeRaw(int(c.In.Fd()))
	if err != nil {
		app.Kill()
		return 0, err
	}
	defer term.Restore(int(c.In.Fd()), before)
	go relay(app, c.In, func() { stop(ErrQuit) })
	status, err := app.Wait()
	if shown.midLine.Load() {
		io.WriteString(c.Out, "\r\n")
	}
	io.WriteString(c.Out, "\x1b[0m")
	return status, err
}

// A tracker notes how far the application's output has come.
type tracker struct {
	output  io.Writer
	written atomic.Int64
	midLine atomic.Bool
}

func (t *tracker) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	t.midLine.Store(p[len(p)-1] != '\n' && p[len(p)-1] != '\r')
	t.written.Add(int64(len(p)))
	return t.output.Write(p)
}
