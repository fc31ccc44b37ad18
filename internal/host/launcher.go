package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"efiloader/command"
	"efiloader/vfs/hostfs"
)

const tickInterval = 50 * time.Millisecond

var errImage = errors.New("this is an EFI image, which runs only in firmware; " +
	"--ports serves the stage0 tools here, and \"efikit run\" boots the directory")

// A launcher runs host processes.
type launcher struct {
	volume   *hostfs.Volume // nil if paths are the host's own
	terminal *terminal      // nil if there is none
}

func (l *launcher) IsSelf(path string) bool {
	return l.volume != nil && strings.EqualFold(path, "/EFI/BOOT/BOOTX64.efi")
}

func (l *launcher) hostPath(path string) (string, error) {
	if l.volume != nil {
		return l.volume.HostPath(path), nil
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	// The process starts in another directory, so the path must be absolute. It must not be cleaned.
	here, err := os.Getwd()
	return here + "/" + path, err
}

func (l *launcher) Launch(path string, call *command.Call, watch command.Watcher) error {
	program, err := l.hostPath(path)
	if err != nil {
		return err
	}
	dir, err := l.hostPath(call.Dir.Path)
	if err != nil {
		return err
	}
	// The shell is not made for threads: output and ticks take turns.
	var turn sync.Mutex
	process := &exec.Cmd{
		Path: program, Args: call.Args, Dir: dir, Env: append([]string{}, call.Vars...),
		Stdin: call.Stdin, Stdout: inTurn(&turn, call.Stdout), Stderr: inTurn(&turn, call.Stderr),
		WaitDelay: time.Second, // A daemon may keep the pipes open.
	}
	if l.terminal != nil {
		l.terminal.release()
	}
	if err := process.Start(); err != nil {
		return whyNotStarted(program, err)
	}

	ended := make(chan error, 1)
	go func() { ended <- process.Wait() }()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			return result(err)
		case <-ticker.C:
			turn.Lock()
			err := watch.Tick()
			turn.Unlock()
			if err != nil {
				process.Process.Kill()
				<-ended
				return err
			}
		}
	}
}

func result(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	case !ok:
		return err
	case exit.Exited():
		return command.Status(exit.ExitCode())
	case exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGINT:
		return command.ErrInterrupted
	}
	return fmt.Errorf("crashed with %v", exit)
}

func whyNotStarted(program string, err error) error {
	if file, openErr := os.Open(program); openErr == nil {
		defer file.Close()
		var magic [2]byte
		if io.ReadFull(file, magic[:]); string(magic[:]) == "MZ" {
			return errImage
		}
	}
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		return errors.New(`this is no program for this machine; if it is a script, run it with "efiloader FILE" or "kaem --file FILE"`)
	case errors.Is(err, fs.ErrPermission):
		return errors.New(`the file is not executable; if it is a script, run it with "efiloader FILE" or "kaem --file FILE"`)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot be started: %w", err)
}

// inTurn leaves a file as it is, for the process to inherit.
func inTurn(turn *sync.Mutex, w io.Writer) io.Writer {
	if _, isFile := w.(*os.File); isFile {
		return w
	}
	return lockedWriter{turn, w}
}

type lockedWriter struct {
	turn *sync.Mutex
	w    io.Writer
}

func (l lockedWriter) Write(p []byte) (int, error) {
	l.turn.Lock()
	defer l.turn.Unlock()
	return l.w.Write(p)
}
