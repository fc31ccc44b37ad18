package qemu

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// A monitor speaks the QEMU Machine Protocol.
type monitor struct {
	socket  io.ReadWriter
	calling sync.Mutex
	replies chan message // closed when QEMU ends
}

type request struct {
	Execute   string     `json:"execute"`
	Arguments *arguments `json:"arguments,omitempty"`
}

type arguments struct {
	Filename string `json:"filename,omitempty"`
	Format   string `json:"format,omitempty"`
	Keys     []key  `json:"keys,omitempty"`
	HoldTime int64  `json:"hold-time,omitempty"`
}

type key struct {
	Type string `json:"type"`
	Data string `json:"data"`
}

type message struct {
	Event  string
	Data   struct{ Reason string }
	Return json.RawMessage
	Error  *struct{ Desc string }
}

func newMonitor(socket io.ReadWriter) *monitor {
	m := &monitor{socket: socket, replies: make(chan message)}
	m.calling.Lock() // until follow has started the machine
	return m
}

// follow lets the paused machine run, so that no event is missed, and returns
// how it ended.
func (m *monitor) follow(stop context.CancelCauseFunc) error {
	defer close(m.replies)
	go func() {
		defer m.calling.Unlock()
		if err := errors.Join(m.exchange(request{Execute: "qmp_capabilities"}), m.exchange(request{Execute: "cont"})); err != nil && !errors.Is(err, ErrEnded) {
			stop(err)
		}
	}()
	ending := ErrKilled
	for decoder := json.NewDecoder(m.socket); ; {
		var received message
		switch err := decoder.Decode(&received); {
		case err != nil:
			return ending
		case received.Return != nil || received.Error != nil:
			m.replies <- received
		case received.Event == "STOP":
			stop(errHalted)
		case received.Event == "SHUTDOWN" && received.Data.Reason == "guest-shutdown":
			ending = nil
		case received.Event == "SHUTDOWN" && received.Data.Reason == "guest-reset":
			ending = ErrReset
		}
	}
}

// ErrEnded is the result of talking to a machine that no longer runs.
var ErrEnded = errors.New("the machine has ended")

func (m *monitor) exchange(r request) error {
	if json.NewEncoder(m.socket).Encode(r) != nil {
		return ErrEnded
	}
	reply, running := <-m.replies
	switch {
	case !running:
		return ErrEnded
	case reply.Error != nil:
		return fmt.Errorf("QEMU refused %s: %s", r.Execute, reply.Error.Desc)
	}
	return nil
}

func (m *monitor) call(name string, args arguments) error {
	m.calling.Lock()
	defer m.calling.Unlock()
	return m.exchange(request{name, &args})
}

// Screenshot writes the screen to a PNG file.
func (vm *VM) Screenshot(name string) error {
	return vm.monitor.call("screendump", arguments{Filename: name, Format: "png"})
}

// Hold presses a chord on the USB keyboard, and returns while it is still
// down. A chord is QEMU's key names joined by hyphens: "a", "ret", "ctrl-c".
func (vm *VM) Hold(chord string, duration time.Duration) error {
	var keys []key
	for name := range strings.SplitSeq(chord, "-") {
		keys = append(keys, key{"qcode", name})
	}
	return vm.monitor.call("send-key", arguments{Keys: keys, HoldTime: duration.Milliseconds()})
}
