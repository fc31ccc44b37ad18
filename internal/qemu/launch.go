package qemu

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"efiloader/internal/disk"
)

// A Launch starts the boot file of a machine's first disk through the
// launcher, an EFI application that passes arguments in and the status out.
type Launch struct {
	Launcher []byte
	Args     []string
	Terminal bool // the application's output reaches a person

	// Output receives what the application prints, and Chatter, which may be
	// nil, what the firmware printed before it.
	Output, Chatter io.Writer
}

// An App is a launched application.
type App struct {
	*VM
	markers *markers
}

// MaxArgs is the most that QEMU's kernel command line can be relied on to hold, in bytes.
const MaxArgs = 64 << 10

// Start boots the machine.
func (l Launch) Start(ctx context.Context, m Machine) (*App, error) {
	// The first character is held back whenever it is printed, so it is a rare one.
	nonce := fmt.Sprintf("~%016x", rand.Uint64())
	term := "dumb"
	if l.Terminal {
		term = "vt100"
	}
	if m.KernelArgs = encodeWords(append([]string{nonce, term}, l.Args...)); len(m.KernelArgs) > MaxArgs {
		return nil, fmt.Errorf("the arguments take more than %d bytes", MaxArgs)
	}
	var err error
	if m.Kernel, err = disk.Anonymous(l.Launcher); err != nil {
		return nil, err
	}
	defer m.Kernel.Close()
	app := &App{markers: newMarkers(nonce, l.Chatter, l.Output)}
	app.VM, err = Start(ctx, m, app.markers)
	return app, err
}

func encodeWords(words []string) string {
	for i, word := range words {
		// QEMU looks for "vga=" in a kernel's arguments, and patches the kernel if it is there.
		if words[i] = strings.ReplaceAll(url.PathEscape(word), "=", "%3D"); word == "" {
			words[i] = "%"
		}
	}
	return strings.Join(words, " ")
}

// Started is closed when the launcher is about to start the application.
func (a *App) Started() <-chan struct{} { return a.markers.started }

// Wait returns the application's status. Powering off counts as status 0.
func (a *App) Wait() (status uint64, err error) {
	err = a.VM.Wait()
	a.markers.release()
	switch kind, text, _ := strings.Cut(a.markers.verdict, " "); {
	case kind == "status":
		return strconv.ParseUint(text, 0, 64)
	case kind == "error":
		return 0, errors.New(text)
	case err == nil && !a.markers.running:
		return 0, errors.New("the machine powered off before the application started")
	}
	return 0, err
}

// holdTime is how long output that might begin a marker is kept from the user.
const holdTime = 500 * time.Millisecond

// markers takes the launcher's lines out of the serial stream.
type markers struct {
	mutex   sync.Mutex
	nonce   []byte
	output  io.Writer // where text goes at present
	app     io.Writer
	line    []byte // a marker so far
	shown   int    // how much of line has been released
	timer   *time.Timer
	running bool
	started chan struct{}
	verdict string
}

func newMarkers(nonce string, chatter, app io.Writer) *markers {
	if chatter == nil {
		chatter = io.Discard
	}
	m := &markers{nonce: []byte(nonce + " "), output: chatter, app: app, started: make(chan struct{})}
	m.timer = time.AfterFunc(holdTime, m.release)
	return m
}

func (m *markers) Write(p []byte) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var text []byte
	for _, b := range p {
		if len(m.line) < len(m.nonce) && b != m.nonce[len(m.line)] {
			text = append(text, m.line[m.shown:]...)
			m.line, m.shown = m.line[:0], 0
			if b != m.nonce[0] {
				text = append(text, b)
				continue
			}
		}
		if m.line = append(m.line, b); b == '\n' {
			if _, err := m.output.Write(text); err != nil {
				return 0, err
			}
			m.obey(string(bytes.TrimSpace(m.line[len(m.nonce):])))
			text, m.line, m.shown = nil, m.line[:0], 0
		}
	}
	if len(m.line) > 0 {
		m.timer.Reset(holdTime)
	}
	_, err := m.output.Write(text)
	return len(p), err
}

func (m *markers) obey(marker string) {
	if marker != "start" {
		m.verdict, m.output = marker, io.Discard
	} else if !m.running {
		io.WriteString(m.output, "\r\n") // the marker has moved the firmware's cursor
		m.running, m.output = true, m.app
		close(m.started)
	}
}

// seen reports whether the launcher has said anything.
func (m *markers) seen() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.running || m.verdict != ""
}

// release shows text that only looked like the start of a marker.
func (m *markers) release() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.shown < len(m.line) && len(m.line) < len(m.nonce) {
		m.output.Write(m.line[m.shown:])
		m.shown = len(m.line)
	}
}
