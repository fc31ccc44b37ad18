package shell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"efiloader/command"
	"efiloader/shell/interp"
	"efiloader/stage0"
)

const (
	up, down, right, left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	home, end, del        = "\x1b[H", "\x1b[F", "\x1b[3~"
	backspace, escape     = "\x7f", "\x1b"
	ctrlC, ctrlD, ctrlK   = "\x03", "\x04", "\x0b"
	ctrlR, ctrlU, ctrlW   = "\x12", "\x15", "\x17"
	ctrlY                 = "\x19"
	rootPrompt            = "efiloader /> "
)

func TestKeys(t *testing.T) {
	const history = "echo one\recho two\rpwd\r"
	for _, test := range []struct {
		keys []string
		want string
	}{
		{[]string{"ac", left, "é"}, "aé|c"},
		{[]string{"abc", home, del, right, end, backspace}, "b|"},
		{[]string{"one two  ", ctrlW}, "one |"},
		{[]string{"one two", left, left, ctrlK, home, ctrlY}, "wo|one t"},
		{[]string{"one two", left, ctrlU}, "|o"},
		{[]string{"one", escape}, "|"},
		{[]string{"one", ctrlC}, "|"},
		{[]string{"ab", home, ctrlD, "\x1b[15~"}, "|b"},
		{[]string{"\xc3", "\xa9"}, "é|"},
		{[]string{history, up, up}, "echo two|"},
		{[]string{history, "draft", up, up, up, up, down, down, down, down}, "draft|"},
		{[]string{history, ctrlR, "ECHO", ctrlR, left}, "echo on|e"},
		{[]string{history, "x", ctrlR, "two", escape}, "x|"},
		{[]string{"hexd\t"}, "hexdump |"},
		{[]string{"if sha\t"}, "if sha256sum |"},
		{[]string{"help res\t"}, "help resume |"},
		{[]string{"pwd; bu\t"}, "pwd; build.kaem |"},
		{[]string{"cat \\ef\t\t"}, `cat \EFI\BOOT\|`},
		{[]string{"cat ef\tb\t\t"}, "cat EFI/BOOT/note|"},
		{[]string{"cd b\t"}, "cd bin/|"},
		{[]string{"cat my\t"}, `cat my\ file |`},
		{[]string{`cat "my f` + "\t"}, `cat my\ file |`},
		{[]string{"echo >my\t"}, `echo >my\ file |`},
		{[]string{"PATH=bi\t\rto\t"}, "tool.efi |"},
		{[]string{"LONG=1\recho a${L\t"}, "echo a${LONG}|"},
		{[]string{"cat my x", left, left, "\t"}, `cat my\ file | x`},
		{[]string{"cat zz\t"}, "cat zz|"},
	} {
		m := newMachine(t, files{"EFI/BOOT/note1": "", "EFI/BOOT/NOTE2": "", "my file": "", "build.kaem": "", "bin/tool.efi": ""}).typing(test.keys...)
		m.run()
		if got := m.terminal.seen[len(test.keys)]; !strings.EqualFold(got, rootPrompt+test.want) {
			t.Errorf("%q leaves %q, want %q", test.keys, got, rootPrompt+test.want)
		}
	}
}

// Whatever is typed, the row on the screen is a window on the line, around the cursor.
func TestLongLinesScroll(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var line []rune
		var keys, want []string
		cursor := 0
		for i, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"text", "text", left, right, home, end, backspace}), 1, 30).Draw(r, "keys") {
			switch key {
			case "text":
				key = strings.Repeat(string(rune('a'+i%26)), 17) + "é"
				line, cursor = slices.Insert(line, cursor, []rune(key)...), cursor+18
			case left:
				cursor = max(cursor-1, 0)
			case right:
				cursor = min(cursor+1, len(line))
			case home:
				cursor = 0
			case end:
				cursor = len(line)
			case backspace:
				line, cursor = slices.Delete(line, max(cursor-1, 0), cursor), max(cursor-1, 0)
			}
			keys, want = append(keys, key), append(want, rootPrompt+string(line[:cursor])+"|"+string(line[cursor:]))
		}
		m := newMachine(t, nil).typing(append(keys, ctrlC)...)
		m.run()
		for i, row := range m.terminal.seen[1 : len(keys)+1] {
			visible := strings.TrimPrefix(row, "<")
			isWhole := strings.HasSuffix(want[i], visible) || len([]rune(row)) == screenColumns
			if !strings.Contains(want[i], visible) || !isWhole || len([]rune(row)) > screenColumns {
				r.Fatalf("after key %d the row is %q, and the line %q", i, row, want[i])
			}
		}
	})
}

func TestPrompt(t *testing.T) {
	m := newMachine(t, files{"d/a": "no line end", "d/b": ""}).typing(
		"cd d\\\r", "cat a\r", "cat \t\t", ctrlC,
		"if match a a\r", "echo \"two\r", "lines\" \\\r", "more\r", "fi\r",
		"if match a a\r", ctrlC, "sl\r", "cat > new\r", "typed\r", ctrlD, ctrlR, "cat a", "\r", "exit 4\r")
	m.expect(m.run(), 4, `efiloader 1.0. "help"`, "efiloader /d> cat a\nno line end\nefiloader /d> cat \na  b\n",
		"\n> more\n> fi\ntwo\nlines more\n", "> ^C\n", `sl: no such program; did you mean "ls"?`, "/d> cat a\nno line end\n")
	m.holds("d/new", "typed\n")
	m.refute("PASSED", "FAILED", "resume")
}

func TestPipedCommands(t *testing.T) {
	const input = "A=1\r\nnope\nif match a a\n\techo\t${A}\nfi\nmatch a b"
	m := newMachine(t, nil)
	m.Stdin = strings.NewReader(input)
	if status := m.run(); status != 1 || m.shown() != "nope: no such program\n1\nmatch: failed with status 1\n" {
		t.Errorf("got %v and:\n%s", status, m.shown())
	}

	m = newMachine(t, files{"kaem.run": "a.efi", "a.efi": "MZ work 1"}).typing()
	m.Vars, m.Standalone, m.terminal.waiting = []string{"TERM=dumb"}, true, []string{input, "\nhelp\n" + ctrlD + "echo unread\n"}
	m.expect(m.run(), 0, "PASSED", rootPrompt+"A=1\n"+rootPrompt+"nope\n", "> fi\n1\n", "sha256sum")
	if m.refute("unread"); strings.ContainsAny(m.terminal.raw.String(), "\r\x1b") {
		t.Errorf("control codes in %q", m.terminal.raw.String())
	}
}

func TestPaging(t *testing.T) {
	var text string
	for i := range 40 {
		text += fmt.Sprintf("line %d.\n", i+1)
	}
	volume := files{"long": text, "s.kaem": "cat long"}
	m := newMachine(t, volume).typing("cat long\r", " ", "\r", "q")
	m.expect(m.run(), 0, "line 9.\nline 10.", "line 19.\n"+rootPrompt)
	if m.refute("next page"); !strings.Contains(m.terminal.seen[1], "next page") {
		t.Errorf("the pager shows %q", m.terminal.seen[1])
	}
	for _, keys := range [][]string{{"cat long\r", "a"}, {"s.kaem\r"}} {
		m = newMachine(t, volume).typing(keys...)
		m.expect(m.run(), 0, text)
	}
}

func TestInterrupt(t *testing.T) {
	for _, image := range []string{"press ^C", "press ESC", "press ^C; work 5; print late"} {
		m := newMachine(t, files{
			"kaem.run": "set +e\nkaem --non-strict -f k\necho late", "k": "./a.efi\n./b.efi\necho late\n",
			"a.efi": "MZ press echo_kept; " + image, "b.efi": "MZ print late",
		}).typing("\r")
		m.Standalone = true
		m.expect(m.run(), 1, ".efi: interrupted", "efiloader: FAILED: interrupted", "echo kept\nkept\n")
		m.refute("late\n")
	}
}

func TestLongPortsShowStatusAndStop(t *testing.T) {
	m := newMachine(t, files{"big": strings.Repeat("x", 4<<20)}).typing()
	m.Now = func() time.Time {
		if m.clock = m.clock.Add(time.Second / 4); strings.Contains(m.shown(), "[0:02] sha256sum big") {
			m.terminal.waiting = []string{ctrlC}
		}
		return m.clock
	}
	m.expect(m.run("-c", "sha256sum big"), 1, "sha256sum: big: interrupted", "FAILED: interrupted")
}

func TestHeldKey(t *testing.T) {
	for standalone, want := range map[bool][]string{true: {"A key was held", rootPrompt + "resume\nbooted\nefiloader: PASSED"}, false: {"booted\n"}} {
		m := newMachine(t, files{"kaem.run": "echo booted"}).typing("resume\r")
		m.Standalone, m.terminal.waiting = standalone, []string{"xxx"}
		m.expect(m.run(), 0, want...)
	}
}

func TestPromptOption(t *testing.T) {
	volume := files{"kaem.run": "echo booted", "s": "V=1\ncat f"}
	m := newMachine(t, volume).typing("echo typed\r")
	m.expect(m.run("--prompt"), 0, "\ntyped\n")
	m.refute("booted")

	m = newMachine(t, volume).typing("echo mended ${V} > f\r", "resume\r")
	m.expect(m.run("--prompt", "s"), 0, "FAILED", "mended 1\nefiloader: PASSED")
}

func TestHistoryFile(t *testing.T) {
	const name = "EFI/BOOT/efiloader.history"
	m := newMachine(t, files{"EFI/BOOT/x": ""}).typing("pwd\r")
	m.run()
	m.holds(name, "(none)")

	m = newMachine(t, files{name: "echo old\r\n"}).typing(up, "er\r")
	m.expect(m.run(), 0, "\nolder\n")
	m.holds(name, "echo old\necho older\n")
}

func TestResume(t *testing.T) {
	volume := files{
		"kaem.run":   "a.efi\nif efiloader --ports -c \"match a a\"; then\nefiloader --ports d/mid > out\nfi\necho end ${V:-unset}",
		"d/mid":      "cd d\nbin/kaem.efi -f inner\necho mid",
		"d/inner":    "V=wrong\necho first\nif match a b\nelse\nbin/catm.efi copy ${V}\necho second\nfi\n../b.efi\n",
		"a.efi":      "MZ print once",
		"b.efi":      "MZ need flag",
		"d/right":    "text",
		"d/kaem.efi": "MZ exit 9",
	}
	m := newMachine(t, volume).typing("echo ${V}\r", "V=right\r", "cd /\r", "resume\r", "echo > flag\r", "resume\r", "resume\r", "pwd\r")
	m.Standalone = true
	m.expect(m.run(), 0, "once\n", "inner:5: bin/catm.efi: wrong", "from d/mid:2", "FAILED", `"resume" carries on from inner:5`,
		"efiloader /d> echo ${V}\nwrong\n", "inner:8: ../b.efi: failed", "from kaem.run:3", "FAILED",
		"/d> resume\nend unset\nefiloader: PASSED in 0.00 s: 3 images started, 5 commands", "no script has failed")
	m.holds("d/copy", "text")
	m.holds("out", "first\nsecond\nmid\n")

	m = newMachine(t, volume).typing("pwd\r", "exit\r")
	m.Standalone = true
	m.expect(m.run(), 1)
}

func TestResumeReadsTheMendedScript(t *testing.T) {
	const script = "echo one\nif match a a\necoh two\nfi\necho three\n"
	for _, test := range []struct {
		mended, want string
		status       command.Status
	}{
		{"echo one\nif match a a\necho two\nfi\necho three\n", "two\nthree\n", 0},
		{"echo longer one\nif match a a\necho two\nfi\necho three\n", "two\nthree\n", 0},
		{"echo one\nif match a a\nfi\necho three\n", "three\n", 0},
		{"echo\necho\nif match a a\necoh two\nfi\n", "s.kaem:4: ecoh", 1},
		{"echo\necho\nif match a a\necho two\nfi\necho three\n", "s.kaem:3: cannot resume: s.kaem has changed too much", 1},
		{"echo one\nif match a a\necho \"two\nfi\n", "s.kaem:3: cannot resume: s.kaem:3:6: this quote", 1},
	} {
		m := newMachine(t, files{"s.kaem": script, "mended": test.mended}).typing("s.kaem\r", "mv mended s.kaem\r", "resume\r")
		m.expect(m.run(), test.status, "one\n", "> resume\n"+test.want)
	}

	m := newMachine(t, files{"kaem.run": "echo \"one", "mended": "echo one"}).typing("mv mended kaem.run\r", "resume\r")
	m.Standalone = true
	m.expect(m.run(), 0, "never closed", "> resume\none\nefiloader: PASSED")
}

func TestHelpCoversEveryCommand(t *testing.T) {
	names := []string{"extra", "ls", "resume", "efiloader"}
	for _, cmd := range interp.Builtins() {
		names = append(names, cmd.Name)
	}
	for _, port := range stage0.Ports() {
		names = append(names, port.Name)
	}
	for _, name := range names {
		m := newMachine(t, nil)
		m.Commands = []*command.Command{{Name: "extra", Summary: "do more", Example: "extra x"}}
		m.expect(m.run("-c", "help; help "+name), 0, "\n  "+name+" ", "\nusage: "+name, "\nexample: "+name)
	}
	m := newMachine(t, nil)
	m.expect(m.run("-c", "help resmue"), 1, `did you mean "resume"?`)
}

// FuzzPrompt types anything at all, and so reaches the keys, the editor and the interpreter.
func FuzzPrompt(f *testing.F) {
	f.Add("A=1; alias b=\"echo ${A}\"\rif b $@ >> f\rs.kaem\rfi\rresume\r" + up + ctrlR + "a\t\t" + ctrlW + "cat d\\\t\r")
	f.Fuzz(func(t *testing.T, keys string) {
		if keys == "" || len(keys) > 300 {
			return
		}
		m := newMachine(t, files{"s.kaem": "cd d\nx", "d/é #": "a"})
		m.Terminal, m.Ports = &blindTerminal{strings.NewReader(keys)}, nil
		m.run()
	})
}

type blindTerminal struct{ *strings.Reader }

func (*blindTerminal) Write(p []byte) (int, error) { return len(p), nil }
func (*blindTerminal) Ready() bool                 { return false }
func (*blindTerminal) Size() (columns, rows int)   { return 30, 5 }
