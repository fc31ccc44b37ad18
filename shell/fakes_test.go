package shell_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"efiloader/command"
	"efiloader/shell"
	"efiloader/stage0"
	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

type files = map[string]string

// A machine runs the shell on files in memory, with a clock that only its images move.
type machine struct {
	shell.Config
	t        *testing.T
	terminal *terminal
	output   strings.Builder
	clock    time.Time
	launched []string
}

func newMachine(t *testing.T, volume files) *machine {
	m := &machine{t: t}
	m.Config = shell.Config{
		Dir: memfs.New(volume), Stdout: &m.output, Stderr: &m.output, Launcher: m, Ports: stage0.Ports(),
		Version: "1.0", ArgsFile: "/EFI/BOOT/efiloader.args", Now: func() time.Time { return m.clock },
	}
	return m
}

// typing gives the machine a terminal, and the keys that are typed whenever it waits for one.
func (m *machine) typing(keys ...string) *machine {
	m.terminal = &terminal{toType: keys, rows: [][]rune{nil}}
	m.Terminal = m.terminal
	return m
}

func (m *machine) run(args ...string) command.Status {
	m.Args = args
	return command.StatusOf(shell.Main(m.Config))
}

func (m *machine) shown() string {
	if m.terminal != nil {
		return m.terminal.screen()
	}
	return m.output.String()
}

// expect checks the status, and that the texts were shown in this order.
func (m *machine) expect(got, want command.Status, texts ...string) {
	m.t.Helper()
	if got != want {
		m.t.Errorf("got %v, want %v, with:\n%s", got, want, m.shown())
	}
	inOrder(m.t, m.shown(), texts...)
}

func inOrder(t *testing.T, whole string, texts ...string) {
	t.Helper()
	rest := whole
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Errorf("%q is missing or out of order in:\n%s", text, whole)
			return
		}
	}
}

func (m *machine) refute(texts ...string) {
	m.t.Helper()
	for _, text := range texts {
		if strings.Contains(m.shown(), text) {
			m.t.Errorf("%q should not be in:\n%s", text, m.shown())
		}
	}
}

func (m *machine) file(name string) string {
	data, err := m.Dir.ReadFile(name)
	if err != nil {
		return "(none)"
	}
	return string(data)
}

func (m *machine) holds(name, want string) {
	m.t.Helper()
	if got := m.file(name); got != want {
		m.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (m *machine) IsSelf(path string) bool { return strings.EqualFold(path, "/EFI/BOOT/BOOTX64.efi") }

// Launch runs a fake image: "MZ", and then actions with ";" between them.
func (m *machine) Launch(path string, call *command.Call, watch command.Watcher) error {
	actions, isImage := strings.CutPrefix(m.file(path), "MZ")
	if !isImage {
		return errors.New("no PE image")
	}
	m.launched = append(m.launched, path)
	for action := range strings.SplitSeq(actions, ";") {
		if words := strings.Fields(action); len(words) > 0 {
			if err := m.act(words[0], words[1:], call, watch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *machine) act(verb string, args []string, call *command.Call, watch command.Watcher) error {
	number, _ := strconv.Atoi(strings.Join(args, ""))
	switch verb {
	case "print":
		fmt.Fprintln(call.Stdout, strings.Join(args, " "))
	case "mumble":
		fmt.Fprint(call.Stdout, args[0])
	case "args":
		fmt.Fprintf(call.Stdout, "%q in %s with %q\n", call.Args, call.Dir.Path, call.Vars)
	case "exit":
		return command.Status(number)
	case "set":
		call.Vars = args
	case "crash":
		return errors.New("invalid opcode")
	case "need":
		if _, err := call.Dir.Stat(args[0]); err != nil {
			return command.Status(1)
		}
	case "write":
		_, missing := call.Dir.Stat(args[0])
		watch.Changed(call.Dir.Resolve(args[0]), missing != nil)
		return call.Dir.WriteFile(args[0], []byte(strings.Join(args[1:], " ")), 0o666)
	case "remove":
		watch.Changed(call.Dir.Resolve(args[0]), false)
		return call.Dir.Remove(args[0])
	case "copy": // keeps a file as it is at this moment
		return call.Dir.WriteFile(args[1], []byte(m.file(args[0])), 0o666)
	case "press":
		m.terminal.waiting = append(m.terminal.waiting, strings.NewReplacer("^C", "\x03", "ESC", "\x1b", "_", " ", "CR", "\r").Replace(args[0]))
	case "work":
		for range number * 100 {
			m.clock = m.clock.Add(10 * time.Millisecond)
			if err := watch.Tick(); err != nil {
				return err
			}
		}
	case "start", "try":
		child := *call
		child.Args = args
		err := watch.Nested(&child, func(c *command.Call, w command.Watcher) error { return m.Launch(c.Dir.Resolve(args[0]), c, w) })
		if err != nil && verb == "start" {
			return command.StatusOf(err)
		}
	default:
		m.t.Fatalf("unknown action %q", verb)
	}
	return nil
}

// A terminal keeps all that would be seen on a screen that never scrolls away.
type terminal struct {
	toType  []string // each is typed when Read would wait
	waiting []string
	raw     strings.Builder
	rows    [][]rune
	column  int
	// seen is the cursor's row, with "|" for the cursor, at each wait.
	seen []string
}

const screenColumns, screenRows = 80, 10

func (t *terminal) Size() (columns, rows int) { return screenColumns, screenRows }
func (t *terminal) Ready() bool               { return len(t.waiting) > 0 }

func (t *terminal) Read(p []byte) (int, error) {
	if len(t.waiting) == 0 {
		row := t.rows[len(t.rows)-1]
		t.seen = append(t.seen, string(row[:t.column])+"|"+string(row[t.column:]))
		if len(t.toType) == 0 {
			return 0, io.EOF
		}
		t.waiting, t.toType = t.toType[:1:1], t.toType[1:]
	}
	n := copy(p, t.waiting[0])
	if t.waiting[0] = t.waiting[0][n:]; t.waiting[0] == "" {
		t.waiting = t.waiting[1:]
	}
	return n, nil
}

var controlOrCharacter = regexp.MustCompile(`(?s)\x1b\[(\d*)([A-Za-z])|.`)

func (t *terminal) Write(p []byte) (int, error) {
	t.raw.Write(p)
	for _, match := range controlOrCharacter.FindAllStringSubmatch(string(p), -1) {
		row := &t.rows[len(t.rows)-1]
		count, _ := strconv.Atoi(match[1])
		switch {
		case match[0] == "\n":
			t.rows, t.column = append(t.rows, nil), 0
		case match[0] == "\r":
			t.column = 0
		case match[0] == "\b":
			t.column--
		case match[2] == "C":
			t.column += count
		case match[2] == "D":
			t.column -= count
		case match[2] == "K":
			*row = (*row)[:t.column]
		case match[2] == "J":
			t.rows, t.column = [][]rune{nil}, 0
		case match[2] == "":
			if t.column == len(*row) {
				*row = append(*row, 0)
			}
			(*row)[t.column] = []rune(match[0])[0]
			t.column++
		}
	}
	return len(p), nil
}

func (t *terminal) screen() string {
	var rows []string
	for _, row := range t.rows {
		rows = append(rows, string(row))
	}
	return strings.Join(rows, "\n")
}

// A fullStore refuses to store any data.
type fullStore struct{ vfs.Store }

type fullFile struct{ io.WriteCloser }

func (fullFile) Write([]byte) (int, error) { return 0, vfs.ErrFull }

func (s fullStore) Append(path string) (io.WriteCloser, error) {
	file, err := s.Store.Append(path)
	return fullFile{file}, err
}
