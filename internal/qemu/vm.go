package qemu

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// Ways for a machine to end other than by powering off.
var (
	ErrReset     = errors.New("the machine was reset")
	ErrException = errors.New("the machine stopped on a CPU exception")
	ErrKilled    = errors.New("the machine was killed")
	errHalted    = errors.New("QEMU stopped the processor")
)

// dumpTime lets the firmware finish printing an exception's registers.
const dumpTime = 300 * time.Millisecond

// A VM is a running machine. QEMU does not outlive the process that started it.
type VM struct {
	stop     context.CancelCauseFunc
	monitor  *monitor
	keyboard *keyboard
	state    *os.ProcessState
	err      error
	done     chan struct{}
}

// Start boots a machine, and copies all that it sends on its serial line to
// serial. The machine is killed when ctx ends.
func Start(ctx context.Context, m Machine, serial io.Writer) (*VM, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	keyboard, err := newKeyboard()
	if err != nil {
		ours.Close()
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	vm := &VM{stop: stop, monitor: newMonitor(ours), keyboard: keyboard, done: make(chan struct{})}

	line := m.commandLine(theirs)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, m.Firmware.Arch.program(), line.args...)
	cmd.ExtraFiles, cmd.SysProcAttr = line.files, childAttributes()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = keyboard.reader, &watchman{serial: serial, stop: stop}, &stderr

	started := make(chan error)
	go func() {
		defer close(vm.done)
		defer stop(nil)
		defer keyboard.close()
		defer ours.Close()
		// Linux kills QEMU when the thread that started it ends.
		runtime.LockOSThread()
		err := cmd.Start()
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}
		if started <- err; err != nil {
			return
		}
		ending := vm.monitor.follow(stop)
		err = cmd.Wait()
		vm.state = cmd.ProcessState
		switch cause := context.Cause(ctx); {
		case cause == errHalted || cause == nil && err != nil:
			reason, _, _ := strings.Cut(stderr.String(), "extra data")
			vm.err = fmt.Errorf("QEMU failed (%v): %s", err, strings.TrimSpace(reason))
		case cause != nil:
			vm.err = cause
		default:
			vm.err = ending
		}
	}()
	if err := <-started; errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not installed: it comes with QEMU (on Debian, in qemu-system-x86)", cmd.Args[0])
	} else if err != nil {
		return nil, err
	}
	return vm, nil
}

// Done is closed once QEMU has ended and all its output has been copied.
func (vm *VM) Done() <-chan struct{} { return vm.done }

// Wait returns nil if the guest powered the machine off.
func (vm *VM) Wait() error {
	<-vm.done
	return vm.err
}

// Kill ends QEMU at once, as a power cut would.
func (vm *VM) Kill() {
	vm.stop(ErrKilled)
	<-vm.done
}

// CPUTime is what QEMU used, once it has ended.
func (vm *VM) CPUTime() time.Duration {
	<-vm.done
	return vm.state.UserTime() + vm.state.SystemTime()
}

// A watchman stops the machine when EDK2 reports an exception, after which it
// would spin for ever.
type watchman struct {
	serial io.Writer
	stop   context.CancelCauseFunc
	recent []byte
}

var exceptionBanners = [...]string{"!!!! X64 Exception Type - ", "!!!! IA32 Exception Type - ", "Synchronous Exception at 0x"}

const longestBanner = 32

func (w *watchman) Write(p []byte) (int, error) {
	w.recent = append(w.recent, p...)
	for _, banner := range exceptionBanners {
		if bytes.Contains(w.recent, []byte(banner)) {
			time.AfterFunc(dumpTime, func() { w.stop(ErrException) })
		}
	}
	w.recent = append(w.recent[:0], w.recent[max(0, len(w.recent)-longestBanner):]...)
	n, err := w.serial.Write(p)
	if err != nil {
		w.stop(err)
	}
	return n, err
}

func socketPair() (ours, theirs *os.File, err error) {
	// Holding ForkLock keeps the descriptors from a child that starts meanwhile.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "monitor"), os.NewFile(uintptr(fds[1]), "monitor"), nil
}
