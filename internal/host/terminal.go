package host

import (
	"bytes"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A terminal is the user's. It is in raw mode only from the time that the
// shell waits for a key until it next starts a process, which may want keys
// of its own. Outside raw mode the one key that it sees is Ctrl-C, as a signal.
type terminal struct {
	cooked     *term.State // nil unless in raw mode
	interrupts chan os.Signal
}

const ctrlC = 0x03

// openTerminal returns nil unless all three standard streams are a terminal.
func openTerminal() *terminal {
	if !term.IsTerminal(syscall.Stdin) || !term.IsTerminal(syscall.Stdout) || !term.IsTerminal(syscall.Stderr) {
		return nil
	}
	t := &terminal{interrupts: make(chan os.Signal, 1)}
	signal.Notify(t.interrupts, os.Interrupt)
	return t
}

func (t *terminal) close() {
	t.release()
	signal.Stop(t.interrupts)
}

func (t *terminal) release() {
	if t.cooked != nil {
		term.Restore(syscall.Stdin, t.cooked)
		t.cooked = nil
	}
}

func (t *terminal) Read(p []byte) (n int, err error) {
	select {
	case <-t.interrupts:
		p[0] = ctrlC
		return 1, nil
	default:
	}
	if t.cooked == nil {
		if t.cooked, err = term.MakeRaw(syscall.Stdin); err != nil {
			return 0, err
		}
	}
	return os.Stdin.Read(p)
}

func (t *terminal) Ready() bool {
	if len(t.interrupts) > 0 {
		return true
	}
	if t.cooked == nil {
		return false
	}
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(syscall.Stdin), Events: unix.POLLIN}}, 0)
	return n > 0
}

func (t *terminal) Write(p []byte) (int, error) {
	text := p
	if t.cooked != nil {
		text = bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n"))
	}
	if _, err := os.Stdout.Write(text); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (t *terminal) Size() (columns, rows int) {
	columns, rows, _ = term.GetSize(syscall.Stdout)
	return columns, rows
}
