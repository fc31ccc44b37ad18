package console

import (
	"io"
	"strings"
	"testing"
)

type guest struct {
	keys chan string
	done chan struct{}
}

func newGuest(t *testing.T) guest {
	g := guest{make(chan string, 100), make(chan struct{})}
	t.Cleanup(func() { close(g.done) })
	return g
}

func (g guest) Done() <-chan struct{} { return g.done }

func (g guest) Type(keys []byte) error {
	g.keys <- string(keys)
	return nil
}

func (g guest) expect(t *testing.T, bursts ...string) {
	t.Helper()
	for _, want := range bursts {
		if got := <-g.keys; got != want {
			t.Fatalf("typed %q, want %q", got, want)
		}
	}
}

func TestFeed(t *testing.T) {
	g, shown := newGuest(t), &tracker{output: io.Discard}
	io.WriteString(shown, "> ")
	go feed(g, strings.NewReader("one\ntwo\r\n\nlast"), shown)
	g.expect(t, "one\r", "two\r", "\r", "last\r", endOfInput)
	io.WriteString(shown, "\nanother prompt> ")
	g.expect(t, endOfInput)
}

func TestRelay(t *testing.T) {
	g, quit := newGuest(t), false
	relay(g, io.MultiReader(strings.NewReader("a\x7f\x1b[3~\x03\x1b[A"), strings.NewReader(quitByte), strings.NewReader("never")), func() { quit = true })
	g.expect(t, "a\b\x7f\x03\x1b[A")
	if !quit || len(g.keys) > 0 {
		t.Errorf("quit: %v, with %d more bursts", quit, len(g.keys))
	}
}
