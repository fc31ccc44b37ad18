// Package console is the shell's screen and keyboard. It keeps the status
// line, the pager and the log out of the way of ordinary output.
package console

import (
	"bytes"
	"io"
	"strings"

	"efiloader/command"
)

// A Console writes to a terminal, or to two streams if there is none.
type Console struct {
	// Log, unless nil, receives all the text that is shown.
	Log *Log

	terminal       command.Terminal
	stdout, stderr io.Writer
	plain          bool
	midLine        bool
	status         string // as it stands on the screen

	keyboard
	pager *pager
}

// New returns a console on terminal, or on the streams if that is nil. A dumb
// terminal leads to a pipe or a file, and gets no control codes.
func New(terminal command.Terminal, dumb bool, stdout, stderr io.Writer) *Console {
	if terminal != nil {
		stdout, stderr = terminal, terminal
	}
	return &Console{terminal: terminal, stdout: stdout, stderr: stderr, plain: dumb || terminal == nil}
}

// HasKeys reports whether there is a terminal to read keys from.
func (c *Console) HasKeys() bool { return c.terminal != nil }

// IsPlain reports whether the cursor can only move forward.
func (c *Console) IsPlain() bool { return c.plain }

// Size is the usable size of the screen. It leaves out the last column, after
// which consoles differ about where the cursor is.
func (c *Console) Size() (columns, rows int) {
	if c.terminal != nil {
		columns, rows = c.terminal.Size()
	}
	if columns < 20 || rows < 3 {
		columns, rows = 80, 25
	}
	return columns - 1, rows
}

// Stdout is standard output for commands.
func (c *Console) Stdout() io.Writer { return stdout{c} }

// Stderr is standard error for commands.
func (c *Console) Stderr() io.Writer { return stderr{c} }

type (
	stdout struct{ c *Console }
	stderr struct{ c *Console }
)

func (s stdout) Write(p []byte) (int, error) { return s.c.write(s.c.stdout, p) }
func (s stderr) Write(p []byte) (int, error) { return s.c.write(s.c.stderr, p) }

func (s stdout) IsScreen() bool { return s.c.isScreen() }
func (s stderr) IsScreen() bool { return s.c.isScreen() }

func (c *Console) isScreen() bool { return c.terminal != nil && c.Log == nil }

func (c *Console) write(to io.Writer, p []byte) (int, error) {
	c.Log.Write(p)
	if err := c.show(to, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (c *Console) show(to io.Writer, p []byte) error {
	if len(p) == 0 {
		return nil
	}
	c.HideStatus()
	if c.pager != nil {
		return c.page(p)
	}
	c.midLine = !bytes.HasSuffix(p, []byte("\n"))
	_, err := to.Write(p)
	return err
}

// Draw writes to the terminal alone: the text is no part of the transcript.
func (c *Console) Draw(text string) {
	if text != "" {
		io.WriteString(c.stdout, text)
	}
}

// A Tone is the colour of a message.
type Tone string

const (
	Normal Tone = ""
	Good   Tone = "\x1b[32m"
	Bad    Tone = "\x1b[31m"
)

// Say prints one of the shell's own messages, on a new line.
func (c *Console) Say(tone Tone, message string) {
	c.EndLine()
	c.Log.Write([]byte(message + "\n"))
	if tone != Normal && !c.plain {
		message = string(tone) + message + "\x1b[0m"
	}
	c.show(c.stderr, []byte(message+"\n"))
}

// EndLine finishes a line that a command left open.
func (c *Console) EndLine() {
	c.HideStatus()
	if c.midLine {
		c.write(c.stderr, []byte("\n"))
	}
}

// Clear empties the screen.
func (c *Console) Clear() {
	if !c.plain {
		c.Draw("\x1b[2J\x1b[H")
		c.status, c.midLine = "", false
	}
}

// ShowStatus draws the time and the activity on the line of the cursor, until there is other
// output. On a plain console it prints a line. It does nothing in the middle
// of a line.
func (c *Console) ShowStatus(clock, activity string) {
	text := clock + activity
	switch {
	case c.midLine || text == c.status:
	case c.plain:
		io.WriteString(c.stderr, text+"\n")
	case strings.HasSuffix(c.status, activity) && len(c.status) == len(text):
		c.Draw("\r" + clock) // Each character costs.
		c.status = text
	default:
		c.Draw("\r" + text + "\x1b[K")
		c.status = text
	}
}

// HideStatus erases the status line.
func (c *Console) HideStatus() {
	if c.status != "" {
		c.Draw("\r\x1b[K")
		c.status = ""
	}
}
