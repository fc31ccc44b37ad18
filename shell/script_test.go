package shell_test

import (
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/shell"
)

func TestScripts(t *testing.T) {
	for _, test := range []struct {
		name, script, want string
		status             command.Status
	}{
		{"arguments", `d\args.efi $@ "<$@>" ${2} ${3:-none}`, `["d\\args.efi" "a b" "c" "<a b c>" "c" "none"] in / with []`, 0},
		{"variables and directory", "A=1\nB=2\nunset A\ncd D\n./args", `["./args"] in /D with ["B=2"]`, 0},
		{"bare name in the directory", "cd d; args.efi; args", `["args.efi"] in /d with []` + "\n" + `["args"] in /d with []`, 0},
		{"PATH before a port", "PATH=fs1:\\x:nowhere:d\nhex0\nunset PATH\nhex0 /empty /out", "the image", 0},
		{"nested if", "if match a a; then if match a b; then echo 1; else echo 2; fi; else if echo 3; then echo 4; fi; fi; echo 5", "2\n5", 0},
		{"a test is silent", "if fail.efi; then echo yes; else echo no; fi", "no", 0},
		{"a test says why", "if cat nope; then echo yes; fi", "s.kaem:1: cat: nope: file does not exist", 0},
		{"lenient", "set +e\nfail.efi\nnope\nset -e\nfail.efi\necho no", "s.kaem:3: nope: no such program\ns.kaem:5: fail.efi: failed with status 7\n  command: fail.efi", 7},
		{"trace", "set -x\nif match a b; then echo 1; else echo 2; fi\nset +x\necho 3", " +> if match a b\n +> echo 2\n2\n +> set +x\n3", 0},
		{"exit", "echo a\nif match a a; then exit; fi\necho b", "a", 0},
		{"exit with a status", "set +e\nexit 3\necho b", "s.kaem:2: exit: failed with status 3\n  command: exit 3", 3},
		{"exec", "exec echo a\necho b", "a", 0},
		{"redirection", "echo a > f\nd/hex0.efi >> f\necho b >> g\ncat f g > f\ncat f", "a\nthe image\nb", 0},
		{"redirection of a script", "A=1\nsub.kaem x > f\necho ${A}\ncat f", "1\nsub x 1", 0},
		{"redirection of a slip", "set +e\necho kept > f\ncat nope > f\nnope > f\ncat f", "s.kaem:3: cat: nope: file does not exist\ns.kaem:4: nope: no such program\nkept", 0},
		{"redirection of a silent failure", "set +e\necho old > f\nfail.efi > f\ncat f\necho end", "end", 0},
		{"warnings come first, and once", "echo a\necho |", "s.kaem:2:6: warning: \"|\" is an ordinary argument here; quote it if that is meant\n    echo |\n         ^\na\n|", 0},
		{"redirection to a bad name", "d/hex0.efi > a?", "s.kaem:1: a?: FAT cannot hold this name: it contains '?'\n  command: d/hex0.efi", 1},
		{"itself", "A=1\nEFI\\BOOT\\BOOTX64.efi sub.kaem x\nefiloader -c \"echo y\"", "sub x 1\ny", 0},
		{"syntax first", "echo a\necho $A", "s.kaem:2:6: \"$A\" is no expansion; write ${NAME} or $@, and \\$ for the sign itself\n    echo $A\n         ^", 1},
		{"missing program", "\nd/arg.efi a", "s.kaem:2: d/arg.efi: no such program; did you mean \"args.efi\"?\n  command: d/arg.efi a", 1},
		{"mistyped command", "hexdmup", "s.kaem:1: hexdmup: no such program; did you mean \"hexdump\"?\n  command: hexdmup", 1},
		{"missing script", "efiloader nope", "s.kaem:1: efiloader: nope: no such script\n  command: efiloader nope", 1},
		{"no image", "./empty", "s.kaem:1: ./empty: no PE image\n  command: ./empty", 1},
		{"assignment and more", "A=1 fail.efi", "s.kaem:1: nothing may follow an assignment; quote a value that has spaces, or put the command on a line of its own\n  command: A=1 fail.efi", 1},
		{
			"nested failure", "\nkaem -f outer",
			"Subprocess error 7\ninner:2: ./fail.efi: failed with status 7\n  command: ./fail.efi x\n  from outer:1: kaem-optional inner\n  from s.kaem:2: kaem -f outer", 1,
		},
		{"failure below an image", "parent.efi", "s.kaem:1: parent.efi: failed with status 7\n  command: parent.efi", 7},
		{"time", "time slow.efi\ntime echo a", "slow.efi took 2.000 s\na\necho took 0.000 s", 0},
		{"env", "B=1\nA=\nenv", "B=1\nA=", 0},
		{"ls", "ls -1 d\nls d/args.efi", "args.efi\nhex0.efi\n                          7  d/args.efi", 0},
		{"mv", "mkdir e\nmv empty inner e\nmv e/inner e/Inner\nmv e f\nls -1 f", "Inner\nempty", 0},
		{"mv into itself", "mv d D/e", "s.kaem:1: mv: d cannot be moved into itself\n  command: mv d D/e", 1},
		{"cmp", "cmp inner inner\nif cmp inner outer; fi\nif cmp empty outer; fi", "inner and outer differ at offset 0 (0x0), line 1: 0x0A against 0x6B\n" +
			"empty and outer differ at offset 0 (0x0), line 1: the end against 0x6B", 0},
		{"hexdump", "hexdump -s 0x1 -n 18 outer", "00000001  61 65 6d 2d 6f 70 74 69  6f 6e 61 6c 20 69 6e 6e  |aem-optional inn|\n" +
			"00000011  65 72                                             |er|", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := newMachine(t, files{
				"s.kaem": test.script, "sub.kaem": "echo sub $@ ${A}\nA=2\ncd d", "outer": "kaem-optional inner\n", "inner": "\n./fail.efi x", "empty": "",
				"d/args.efi": "MZ args", "d/hex0.efi": "MZ print the image", "fail.efi": "MZ exit 7", "parent.efi": "MZ start fail.efi y", "slow.efi": "MZ work 2",
			})
			status := m.run("s.kaem", "a b", "c")
			got, _, _ := strings.Cut(strings.ReplaceAll(m.shown(), " +> ./fail.efi x\n", ""), "\nefiloader: ")
			if got != test.want || status != test.status {
				t.Errorf("got %v and:\n%s\nwant %v and:\n%s", status, got, test.status, test.want)
			}
		})
	}
}

func TestArguments(t *testing.T) {
	for _, test := range []struct {
		volume files
		args   []string
		want   string
		status command.Status
	}{
		{files{"kaem.amd64": "echo first", "kaem.run": "echo second"}, nil, "first\nefiloader: PASSED in 0.00 s: 0 images started, 0 commands served by ports\n", 0},
		{files{"KAEM.RUN": "echo second"}, nil, "second\n", 0},
		{files{"EFI/BOOT/efiloader.args": "\uFEFF# mode\r\n--ports\r\nd\\s \"a b\"", "d/s": "x/hex0.efi --help > ${1}; ls -1"}, nil, "a b\n", 0},
		{files{"EFI/BOOT/efiloader.args": shell.FormatArgs([]string{"-c", `A=1; echo a\b "${A}" > f; cat f`})}, nil, "a\\b 1\n", 0},
		{files{"EFI/BOOT/efiloader.args": "-c \"echo file\""}, []string{"-c", "echo given"}, "given\n", 0},
		{files{"EFI/BOOT/efiloader.args": "-c \"echo"}, nil, "efiloader.args:1:4: this quote is never closed", 1},
		{files{"EFI/BOOT/efiloader.args": `-c "echo a\b"`}, nil, "efiloader.args:1:11: warning: inside quotes this backslash is dropped", 0},
		{nil, []string{"-c", "efiloader --prompt"}, "--prompt is only for the start", 1},
		{files{"-s": "echo $@"}, []string{"--", "-s", "--ports"}, "--ports\n", 0},
		{nil, []string{"--version"}, "efiloader 1.0\n", 0},
		{nil, []string{"--help"}, "--cross-check  run each", 0},
		{nil, []string{"nope"}, "nope: no such script\nefiloader: FAILED with status 1", 1},
		{nil, []string{"a.efi", "x"}, `write -c "a.efi x"`, 1},
		{nil, []string{"--port"}, `did you mean "--ports"?`, 1},
		{nil, []string{"--ports", "--cross-check"}, "exclude each other", 1},
		{nil, []string{"--log", "--ports"}, "--log needs a value", 1},
		{nil, []string{"--log", "no/log", "-c", "echo"}, "cannot start the log: no/log", 1},
		{nil, []string{"-c", "echo", "a"}, "in quotes", 1},
	} {
		m := newMachine(t, test.volume)
		m.expect(m.run(test.args...), test.status, test.want)
	}
}

func TestLimitsEndEvenLenientScripts(t *testing.T) {
	var manyCopies strings.Builder
	for _, name := range "abcdefghijklmnop" {
		manyCopies.WriteString(string(name) + "=${A}\n")
	}
	for script, want := range map[string]string{
		"if s.kaem; fi\ns.kaem\ns.kaem": "nested more than 200 deep",
		"loop.efi":                      "nested more than 200 deep",
		"A=a\n" + strings.Repeat("A=${A}${A}\n", 40):                       "expands to more than",
		"alias a=x\n" + strings.Repeat("alias a=x a a a a\n", 40):          "expands to more than",
		"A=a\n" + strings.Repeat("A=${A}${A}\n", 22) + manyCopies.String(): "limited to 32 MiB",
	} {
		m := newMachine(t, files{"s.kaem": "set +e\n" + script + "\necho reached", "loop.efi": "MZ try loop.efi; try loop.efi"})
		m.expect(m.run("s.kaem"), 1, want)
		if m.refute("reached"); len(m.shown()) > 4000 {
			t.Errorf("%s: the message has %d bytes", want, len(m.shown()))
		}
	}
}

func TestLog(t *testing.T) {
	m := newMachine(t, files{
		"log": "old", "s": "echo one\na.efi\nkaem -v -f t", "t": "./b.efi",
		"a.efi": "MZ mumble two", "b.efi": "MZ copy log before; print three; work 11; copy log during; exit 1",
	})
	m.expect(m.run("--log", "log", "s"), 1)
	m.holds("before", "one\n[0:00] s:2/3 a.efi\ntwo\n[0:00] s:3/3 kaem -v -f t\n +> ./b.efi \n[0:00] t:1/1 ./b.efi\n")
	inOrder(t, m.file("during"), "three\n[0:10] t:1/1 ./b.efi\n")
	inOrder(t, m.file("log"), m.file("during"), "t:1: ./b.efi: failed with status 1", "efiloader: FAILED")

	m = newMachine(t, files{"s": "efiloader --log inner t\necho after", "t": "echo inside"})
	m.expect(m.run("--log", "outer", "s"), 0)
	m.holds("inner", "inside\n")
	inOrder(t, m.file("outer"), "inside\nafter\n")
}

func TestLogNeverReplacesAScriptOrAProgram(t *testing.T) {
	volume := files{"build.kaem": "echo", "kaem.run": "echo", "s": "echo", "a.efi": "MZ", "kaem.log": "old"}
	for _, args := range [][]string{{"build.kaem"}, {"KAEM.RUN"}, {"a.efi"}, {"s", "./S"}} {
		m := newMachine(t, volume)
		m.expect(m.run(append([]string{"--log"}, args...)...), 1, "would replace a script or a program")
		for name, text := range volume {
			m.holds(name, text)
		}
	}
	m := newMachine(t, volume)
	m.expect(m.run("--log", "kaem.log"), 0)
	inOrder(t, m.file("kaem.log"), "PASSED")
}

func TestFullVolumeFailsTheCommand(t *testing.T) {
	for want, args := range map[string][]string{
		"s:2: f: the volume is full":                    {"s"},
		"cannot write the log: log: the volume is full": {"--log", "log", "s"},
	} {
		m := newMachine(t, files{"s": "set +e\na.efi >> f\necho reached", "a.efi": "MZ print a"})
		m.Dir.Store = fullStore{m.Dir.Store}
		m.expect(m.run(args...), 1, want)
		m.refute("reached")
	}
}

func TestStatusAndSummary(t *testing.T) {
	volume := files{
		"s": "a.efi\n\nb.efi " + strings.Repeat("-f x ", 40) + "-o out\nc.efi\n", "a.efi": "MZ work 1",
		"b.efi": "MZ work 3; print said; work 18; start a.efi", "c.efi": "MZ mumble open; work 2",
	}
	const summary = "Slowest steps:\n" +
		"   22.0 s  s:3/4 b.efi -f x -f x -f x - ... f x -f x -f x -f x -f x -f x -o out\n" +
		"   2.00 s  s:4/4 c.efi\n   1.00 s  s:1/4 a.efi\n" +
		"efiloader: PASSED in 25.0 s: 4 images started, 0 commands served by ports\n"

	m := newMachine(t, volume).typing()
	if m.run("s"); m.shown() != "said\nopen\n"+summary {
		t.Errorf("the screen is left with:\n%s", m.shown())
	}
	raw := m.terminal.raw.String()
	inOrder(t, raw, "\r[0:01] s:3/4 b.efi -f x", "\r[0:02] \r[0:03] ", "\r\x1b[Ksaid\n", "\r[0:21] \r[0:22] ", "s:3/4 a.efi")
	if len(raw) > 1000 {
		t.Errorf("%d bytes were written", len(raw))
	}

	m = newMachine(t, volume).typing()
	m.Vars = []string{"TERM=dumb"}
	m.expect(m.run("s"), 0, "said\n[0:10] s:3/4 b.efi", "out\n[0:20] s:3/4 b.efi", "out\nopen\n"+summary)
	if raw := m.terminal.raw.String(); strings.ContainsAny(raw, "\r\x1b") {
		t.Errorf("control codes in %q", raw)
	}
}
