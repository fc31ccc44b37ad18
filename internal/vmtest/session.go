package vmtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"efiloader/internal/qemu"
)

// ErrTimeout is how a machine ends when [Config.Timeout] passes.
var ErrTimeout = errors.New("the boot timed out")

// A Session is a running machine. It is killed when the test ends. Read its
// volume only after Wait, Result or Kill.
type Session struct {
	*Volume
	t          testing.TB
	ctx        context.Context
	vm         *qemu.VM
	app        *qemu.App
	transcript *transcript
	chatter    strings.Builder
	consumed   int // of the transcript, by Expect
}

func prepare(t testing.TB, c Config) (*Session, qemu.Machine) {
	t.Helper()
	s := &Session{t: t, Volume: c.volume(t), transcript: newTranscript()}
	machine := c.machine(t, s.Volume)
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithTimeoutCause(context.Background(), cmp.Or(c.Timeout, DefaultTimeout), ErrTimeout)
	t.Cleanup(cancel)
	return s, machine
}

func (s *Session) boot(machine qemu.Machine) *Session {
	s.t.Helper()
	vm, err := qemu.Start(s.ctx, machine, s.transcript)
	check(s.t, err)
	return s.follow(vm)
}

func (s *Session) follow(vm *qemu.VM) *Session {
	s.vm = vm
	s.t.Cleanup(func() {
		vm.Kill()
		if s.t.Failed() {
			var before strings.Builder
			io.WriteString(qemu.Plain(&before), s.chatter.String())
			s.t.Logf("transcript:\n%s%s", &before, s.Output())
		}
	})
	return s
}

// Output is the transcript so far, without escapes or carriage returns.
func (s *Session) Output() string { return s.transcript.text(&s.transcript.plain) }

// Raw is the transcript so far, as the serial line carried it.
func (s *Session) Raw() string { return s.transcript.text(&s.transcript.raw) }

// Expect waits for text to follow what the last Expect found, and returns what came between.
func (s *Session) Expect(text string) (before string) {
	s.t.Helper()
	return s.Match(`(?s)^(.*?)` + regexp.QuoteMeta(text))[1]
}

// Match is Expect for a regular expression. It returns the match and its groups.
func (s *Session) Match(pattern string) []string {
	s.t.Helper()
	groups, err := s.Await(pattern, 0)
	if err != nil {
		s.t.Fatalf("waiting for %q: %v", pattern, err)
	}
	return groups
}

// Await is Match that returns its failure, and waits no longer than limit, unless that is 0.
func (s *Session) Await(pattern string, limit time.Duration) ([]string, error) {
	expression := regexp.MustCompile(pattern)
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	for ended := false; ; {
		unread := s.Output()[s.consumed:]
		if place := expression.FindStringIndex(unread); place != nil {
			s.consumed += place[1]
			return expression.FindStringSubmatch(unread), nil
		}
		if ended {
			return nil, s.ending()
		}
		select {
		case <-s.transcript.grown:
			time.Sleep(5 * time.Millisecond) // let more arrive, since the search starts again
		case <-s.vm.Done():
			ended = true
		case <-expired:
			return nil, ErrTimeout
		}
	}
}

func (s *Session) ending() error {
	if s.app == nil {
		return cmp.Or(s.Wait(), errors.New("the machine powered off"))
	}
	status, err := s.Status()
	return cmp.Or(err, fmt.Errorf("the application ended with status %#x", status))
}

// Type sends keys on the serial line. Enter is "\r", and Backspace "\b".
func (s *Session) Type(keys string) {
	s.t.Helper()
	check(s.t, s.vm.Type([]byte(keys)))
}

// Ended reports whether the machine has stopped.
func (s *Session) Ended() bool {
	select {
	case <-s.vm.Done():
		return true
	default:
		return false
	}
}

// Kill ends the machine at once, as a power cut would.
func (s *Session) Kill() { s.vm.Kill() }

// Wait returns nil once the guest powers off, else [qemu.ErrReset],
// [qemu.ErrException], [qemu.ErrKilled] or [ErrTimeout].
func (s *Session) Wait() error { return s.vm.Wait() }

// Status waits for an application from [Launch] to end.
func (s *Session) Status() (uint64, error) { return s.app.Wait() }

// Result is Status for an application that must end with a status.
func (s *Session) Result() Result {
	s.t.Helper()
	status, err := s.Status()
	check(s.t, err)
	return Result{s.Output(), status, s.Volume}
}

// Screenshot writes the screen to a PNG file. It needs [Config.Screen].
func (s *Session) Screenshot(name string) {
	s.t.Helper()
	name, err := filepath.Abs(name)
	check(s.t, err)
	check(s.t, s.vm.Screenshot(name))
}

type transcript struct {
	mutex      sync.Mutex
	raw, plain strings.Builder
	both       io.Writer
	grown      chan struct{}
}

func newTranscript() *transcript {
	t := &transcript{grown: make(chan struct{}, 1)}
	t.both = io.MultiWriter(&t.raw, qemu.Plain(&t.plain))
	return t
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	select {
	case t.grown <- struct{}{}:
	default:
	}
	return t.both.Write(p)
}

func (t *transcript) text(version *strings.Builder) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return version.String()
}
