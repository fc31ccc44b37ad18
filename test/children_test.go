package test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"efiloader/internal/vmtest"
)

func childSource(t *testing.T, name string) string {
	t.Helper()
	var source []byte
	for _, file := range []string{"common.h", name} {
		text, err := os.ReadFile("testdata/children/" + file)
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, text...)
	}
	return string(source)
}

// withChildren adds testdata/children/child.c twice: as s.efi, which is
// served, and as c.efi, which gets the real tables.
func withChildren(t *testing.T, files vmtest.Files) vmtest.Files {
	t.Helper()
	source := childSource(t, "child.c")
	files["s.efi"], files["c.efi"] = vmtest.Served(t, source), vmtest.C(t, source)
	return files
}

// A step is a command, and a regular expression for all that it prints.
type step struct{ command, want string }

// runSteps types each command at the prompt, which goes on after a failure.
func runSteps(t *testing.T, c vmtest.Config, steps []step) vmtest.Result {
	t.Helper()
	s := vmtest.Launch(t, c)
	s.Expect(rootPrompt)
	typeSteps(t, s, steps)
	s.Type("exit 0\r")
	return s.Result()
}

func typeSteps(t *testing.T, s *vmtest.Session, steps []step) {
	t.Helper()
	for _, step := range steps {
		s.Type(step.command + "\r")
		s.Expect("\n") // the echo
		if got := s.Expect(rootPrompt); !regexp.MustCompile(`^(?:` + step.want + `)\n?$`).MatchString(got) {
			t.Errorf("%s\nprinted %q\nwant    %s", step.command, got, step.want)
		}
	}
}

func wantFiles(t *testing.T, v *vmtest.Volume, files vmtest.Files) {
	t.Helper()
	for name, want := range files {
		if got := v.File(name); got != want {
			t.Errorf("%s has %d bytes, %.40q; want %d bytes, %.40q", name, len(got), got, len(want), want)
		}
	}
}

func wantClean(t *testing.T, v *vmtest.Volume) {
	t.Helper()
	if report, clean := v.Fsck(); !clean {
		t.Errorf("fsck.vfat says:\n%s", report)
	}
}

// filled is what the child's fill command writes.
func filled(blocks int) string {
	var text strings.Builder
	for i := range blocks {
		text.WriteString(strings.Repeat(string(rune('a'+i%26)), 64<<10))
	}
	return text.String()
}

func TestChildren(t *testing.T) {
	t.Parallel()
	files := withChildren(t, vmtest.Files{
		"short": "AB", "tail": "XXXXXXXXXXXX", "same": "itself", "dir/in": "from dir", "big": filled(20) + "end",
		"text.efi": "\x01\x02 no program", "empty.efi": "",
	})
	files["hex0.efi"], files["dir/c.efi"], files["cut.efi"] = files["s.efi"], files["c.efi"], files["c.efi"][:1100]
	r := runSteps(t, vmtest.Config{Files: files, Memory: 512, Second: vmtest.Files{"other": "on fs1"}}, []step{
		{`./s.efi args one "" two`, `\[one\]\[two\]`},
		{`./s.efi args "a b"`, `.*cannot receive the argument "a b".*`},
		{`./c.efi args one "a b" "q\"^"`, `\[one\]\[a b\]\[q"\^\]`},
		{`./s.efi origin`, `served tables`},
		{`dir/c.efi origin`, `real tables, from \\dir\\c.efi`},
		{`V=value; ./s.efi get V; ./c.efi get V`, "V=value\nV=value"},
		{`./s.efi set W 1; ./c.efi set W 2; ./s.efi get W; ./c.efi get W; efivar W`, "W is unset\nW is unset\n.*W: no such variable"},
		{`./s.efi zero; ./c.efi zero`, "0 is at page zero\n0 is at page zero"},

		{`./s.efi status 1`, `.*s\.efi.*status 1`},
		{`./c.efi status 1`, `.*c\.efi.*status 1`},
		{`./s.efi exit 14`, `.*s\.efi.*EFI_NOT_FOUND`},
		{`./text.efi`, `.*text\.efi.*no PE image.*`},
		{`./empty.efi`, `.*empty\.efi.*the file is empty.*`},
		{`./cut.efi`, `.*cut\.efi.*damaged or cut short.*`},

		{`./s.efi copy short tail; ./s.efi copy same same; ./s.efi copy big big2`, ``},
		{`./c.efi copy tail foreign; ./s.efi copy foreign back`, ``},
		{`./s.efi copy fs1:\other fs1:\copy`, ``},
		{`cd dir; ../s.efi copy in out; ../s.efi get cwd; ../s.efi spawn \s.efi copy out ..\up; cd ..`, `cwd=\\dir`},
		{`./hex0.efi copy absent out`, `.*hex0\.efi.*absent.*does not exist`},
		{`./s.efi fill a*b 1`, `.*a\*b.*FAT cannot hold.*`},
		{`./c.efi args to a file > captured; ./s.efi args more >> captured`, ``},

		{`./s.efi spawn s.efi spawn s.efi get V`, `V=value`},
		{`./s.efi spawn c.efi origin`, `real tables`},
		{`./s.efi spawn s.efi status 7`, `(?s).*status 7.*`},
		{`./s.efi spawn text.efi`, `(?s).*text\.efi.*no PE image.*`},

		{`./s.efi below 3; ./s.efi past 48; ./s.efi pool; ./s.efi below 3`, ``},
		{`./s.efi below 20`, `.*page fault.*far outside the 64 MiB.*`},
		{`./s.efi past 70`, `.*page fault.*far outside the 64 MiB.*`},
		{`./s.efi hog`, `(?s)got \d\d+ MiB\n.*out of memory.*`},
		{`./s.efi past 48; cmp big big2`, ``},
	})
	wantFiles(t, r.Volume, vmtest.Files{
		"tail": "AB", "same": "itself", "big2": files["big"], "foreign": "AB", "back": "AB",
		"dir/out": "from dir", "up": "from dir", "captured": "[to][a][file]\n[more]\n", "hog.bin": filled(160),
	})
	wantFiles(t, r.Second, vmtest.Files{"copy": "on fs1"})
	wantClean(t, r.Volume)
}

func TestCrashingChildren(t *testing.T) {
	t.Parallel()
	const inImage = ` at offset 0x[0-9a-f]+ of its image`
	steps := []step{{`./s.efi fill before 2`, ``}}
	for _, child := range []string{"s", "c"} {
		for how, want := range map[string]string{
			"opcode":     `invalid opcode` + inImage,
			"raised":     `invalid opcode` + inImage,
			"protection": `general protection fault` + inImage,
			"page":       `page fault on address 0x700000000000` + inImage,
			"divide":     `division error` + inImage,
			"stack":      `page fault on address 0x6ffffffffff8` + inImage,
			"recursion":  `page fault on address 0x\w+` + inImage,
		} {
			steps = append(steps, step{"./" + child + ".efi crash " + how, `.*` + child + `\.efi.*crashed: ` + want})
		}
	}
	steps = append(steps,
		step{`./s.efi crash pointer`, `.*passed a bad address to Open`},
		step{`./s.efi spawn s.efi crash opcode`, `(?s).*crashed: invalid opcode.*`},
		step{`./c.efi spawn c.efi crash divide`, `.*which crashed: division error` + inImage},
		step{`./s.efi fill after 1; ./c.efi args alive`, `\[alive\]`},
	)
	s := vmtest.Launch(t, vmtest.Config{Files: withChildren(t, vmtest.Files{})})
	s.Expect(rootPrompt)
	typeSteps(t, s, steps)
	for command, started := range map[string]string{"loop": "looping", "wait 1000": "waiting", "spawn s.efi loop": "looping"} {
		s.Type("./s.efi " + command + "\r")
		s.Expect(started)
		s.Type("\x03")
		s.Expect("interrupted")
	}
	s.Type("exit 0\r")
	wantFiles(t, s.Result().Volume, vmtest.Files{"before": filled(2), "after": filled(1)})
}

func TestScriptStartsTheApplicationAgain(t *testing.T) {
	t.Parallel()
	r := vmtest.Run(t, vmtest.Config{Files: withChildren(t, vmtest.Files{
		"kaem.amd64": "EFI\\BOOT\\BOOTX64.efi inner.kaem one\n./copy.efi inner.kaem two\n",
		"inner.kaem": "./s.efi fill made 1\necho inner ran\n",
		"copy.efi":   vmtest.Loader(t),
	})})
	if r.Status != 0 || strings.Count(r.Output, "inner ran\n") < 2 {
		t.Errorf("status %d, output:\n%s", r.Status, r.Output)
	}
	wantFiles(t, r.Volume, vmtest.Files{"made": filled(1)})
}

// A child may arm the watchdog, and the boot manager always does.
func TestWatchdogIsOff(t *testing.T) {
	t.Parallel()
	runSteps(t, vmtest.Config{Files: withChildren(t, vmtest.Files{})}, []step{{`./c.efi watchdog 2; ./s.efi wait 3`, `waiting`}})
}

// readTree returns the files below a directory. A directory has the text "/".
func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, tree := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		data := []byte("/")
		if err == nil && !entry.IsDir() {
			data, err = fs.ReadFile(tree, name)
		}
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
