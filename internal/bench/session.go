package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"efiloader/internal/disk"
	"efiloader/internal/qemu"
)

const (
	bootLimit = time.Minute
	// scriptLimit is several times what upstream's seed needs for the whole chain.
	scriptLimit = 30 * time.Minute
)

// A session is a running machine. The host's clock times what arrives on its
// serial line, so that every program in it is timed alike.
type session struct {
	vm       *qemu.VM
	disks    []disk.Image // the first is fs0, and the last is booted
	cancel   context.CancelFunc
	arrivals arrivals
	unread   []byte
	latest   time.Time // when the end of unread arrived
}

type arrival struct {
	text []byte
	at   time.Time
}

type arrivals chan arrival

func (a arrivals) Write(text []byte) (int, error) {
	a <- arrival{bytes.Clone(text), time.Now()}
	return len(text), nil
}

// boot lets the firmware boot the last of the volumes.
func (b *bench) boot(limit time.Duration, volumes ...disk.Volume) (s *session, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	s = &session{cancel: cancel, arrivals: make(arrivals, 1024)}
	machine := b.machine
	for i, volume := range volumes {
		image, err := disk.Temporary(volume)
		if err != nil {
			s.close()
			return nil, err
		}
		s.disks = append(s.disks, image)
		machine.Disks = append(machine.Disks, qemu.Disk{File: image.File, Boot: i == len(volumes)-1})
	}
	if s.vm, err = qemu.Start(ctx, machine, qemu.Plain(s.arrivals)); err != nil {
		s.close()
		return nil, err
	}
	go func() {
		s.vm.Wait()
		close(s.arrivals)
	}()
	return s, nil
}

// shellCountdown is how the EDK2 Shell offers to cut its five seconds short.
const shellCountdown = "or any other key to continue"

// inShell has the EDK2 Shell, which turns the watchdog off, run lines in the root of a volume.
func (b *bench) inShell(volume disk.Volume, lines ...string) (*session, error) {
	shell, err := b.machine.Firmware.Shell()
	if err != nil {
		return nil, err
	}
	script := "@echo -off\r\nfs0:\r\n" + strings.Join(lines, "\r\n") + "\r\nreset -s\r\n"
	s, err := b.boot(scriptLimit, volume, disk.Volume{Files: map[string][]byte{disk.BootFile: shell, "EFI/BOOT/startup.nsh": []byte(script)}})
	if err != nil {
		return nil, err
	}
	if _, err = s.expect(shellCountdown); err == nil {
		err = s.vm.Type([]byte(" "))
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// expect waits for text. It returns what came before it, and when it arrived.
func (s *session) expect(text string) (arrival, error) {
	for searched := 0; ; {
		if i := bytes.Index(s.unread[searched:], []byte(text)); i >= 0 {
			before := s.unread[:searched+i]
			s.unread = s.unread[searched+i+len(text):]
			return arrival{before, s.latest}, nil
		}
		searched = max(0, len(s.unread)-len(text))
		next, running := <-s.arrivals
		if !running {
			return arrival{}, fmt.Errorf("the machine ended (%v) before it printed %q, after:\n%s", s.vm.Wait(), text, tail(s.unread))
		}
		s.unread, s.latest = append(s.unread, next.text...), next.at
	}
}

// Both shells print the marks with echo.
const startMark, stopMark = "[go]", "[stop]"

// timed returns a script that runs lines between marks.
func timed(lines ...string) string {
	return "echo " + startMark + "\r\n" + strings.Join(lines, "\r\n") + "\r\necho " + stopMark + "\r\n"
}

// resolution is the least time that marks can show: closer ones may arrive together.
const resolution = time.Millisecond

// lap waits for the next pair of marks, and returns the time and the text between them.
func (s *session) lap() (time.Duration, []byte, error) {
	start, err := s.expect(startMark)
	if err != nil {
		return 0, nil, err
	}
	stop, err := s.expect(stopMark)
	return max(stop.at.Sub(start.at), resolution), stop.text, err
}

// extract waits for the machine to power off, and copies fs0 into dir.
func (s *session) extract(dir string) error {
	for range s.arrivals {
	}
	if err := s.vm.Wait(); err != nil {
		return err
	}
	return s.disks[0].Extract(dir)
}

func (s *session) close() {
	s.cancel()
	if s.vm != nil {
		for range s.arrivals {
		}
	}
	for _, image := range s.disks {
		image.Close()
	}
}

func tail(text []byte) []byte { return text[max(0, len(text)-1000):] }
