package console

import (
	"bufio"
	"io"
	"strings"
	"time"
)

// QuitKey ends the machine from a terminal, where Ctrl-C belongs to the guest.
const QuitKey = "Ctrl-]"

const (
	quitByte   = "\x1d"
	endOfInput = "\x04" // Ctrl-D

	// silentStart is how long an application that prints nothing waits for piped input.
	silentStart = 3 * time.Second
	pollTime    = 50 * time.Millisecond

	// maxTypeAhead is in reads from the terminal. Beyond it keys are dropped, so that QuitKey is still heard.
	maxTypeAhead = 4096
)

type machine interface {
	Type(keys []byte) error
	Done() <-chan struct{}
}

// relay passes on a terminal's keys. EDK2 takes the byte that terminals send
// for Backspace to be Delete, and does not know theirs for Delete.
func relay(guest machine, terminal io.Reader, quit func()) {
	pending := make(chan string, maxTypeAhead)
	defer close(pending)
	go func() {
		forFirmware := strings.NewReplacer("\x7f", "\b", "\x1b[3~", "\x7f", "\x1b[1~", "\x1b[H", "\x1b[4~", "\x1b[F", "\x1b[5~", "\x1b[I", "\x1b[6~", "\x1b[G")
		for keys := range pending {
			guest.Type([]byte(forFirmware.Replace(keys)))
		}
	}()
	buffer := make([]byte, 4096)
	for {
		n, err := terminal.Read(buffer)
		keys := string(buffer[:n])
		if err != nil || strings.Contains(keys, quitByte) {
			quit()
			return
		}
		select {
		case pending <- keys:
		default:
		}
	}
}

// feed types the lines of a pipe or file, and then Ctrl-D.
func feed(guest machine, input io.Reader, shown *tracker) {
	pause := func() (running bool) {
		select {
		case <-guest.Done():
			return false
		case <-time.After(pollTime):
			return true
		}
	}
	// A program that is still starting may discard keys, or take one for a wish to skip its script.
	for deadline := time.Now().Add(silentStart); shown.written.Load() == 0 && time.Now().Before(deadline) && pause(); {
	}
	for lines := bufio.NewReader(input); ; {
		line, err := lines.ReadString('\n')
		if line != "" && guest.Type([]byte(strings.TrimRight(line, "\r\n")+"\r")) != nil {
			return
		}
		if err != nil {
			break
		}
	}
	// The end of a file lasts, but a key is read once: each new prompt gets another.
	answered := shown.written.Load()
	guest.Type([]byte(endOfInput))
	for last := answered; pause(); {
		written := shown.written.Load()
		if written == last && written != answered && shown.midLine.Load() {
			guest.Type([]byte(endOfInput))
			answered = written
		}
		last = written
	}
}
