package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"efiloader/internal/cbuild"
	"efiloader/internal/vmtest"
	"efiloader/stage0"
)

var (
	scratch   string
	buildOnce sync.Once
)

func TestMain(m *testing.M) {
	scratch, _ = os.MkdirTemp("", "efikit-test-")
	defer os.RemoveAll(scratch)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program builds efikit as make does, but leaves the checkout alone.
func program(t *testing.T) string {
	t.Helper()
	name := filepath.Join(scratch, "efikit")
	buildOnce.Do(func() {
		embedded, err := filepath.Abs("../../internal/embedded/images")
		check(t, err)
		overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{
			embedded + "/BOOTX64.efi":  scratch + "/loader",
			embedded + "/launcher.efi": scratch + "/launcher",
		}})
		check(t, err)
		write(t, scratch, vmtest.Files{"overlay": string(overlay), "loader": vmtest.Loader(t), "launcher": vmtest.Launcher(t)})
		if output, err := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-overlay", scratch+"/overlay", "-o", name).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	})
	return name
}

func write(t *testing.T, dir string, files vmtest.Files) {
	t.Helper()
	for name, contents := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o666))
	}
}

// A user works in a directory outside the checkout.
type user struct {
	*testing.T
	dir     string
	program string
	input   string
}

func newUser(t *testing.T, files vmtest.Files) user {
	t.Parallel()
	u := user{T: t, dir: t.TempDir(), program: program(t)}
	write(t, u.dir, files)
	return u
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), u.program, args...)
	cmd.Dir, cmd.Stdin = u.dir, strings.NewReader(u.input)
	return cmd
}

// expect runs efikit, and checks its status and that what it prints matches a pattern.
func (u user) expect(status int, pattern string, args ...string) string {
	u.Helper()
	cmd := u.command(args...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !regexp.MustCompile("(?s)"+pattern).Match(output) {
		u.Errorf("efikit %q: %v, want status %d and output like %q:\n%s", args, err, status, pattern, output)
	}
	return string(output)
}

// through returns the user of a link to efikit.
func (u user) through(name string) user {
	link := filepath.Join(u.TempDir(), name)
	check(u.T, os.Symlink(u.program, link))
	u.program = link
	return u
}

func (u user) read(name string) string {
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		return "(missing)"
	}
	return string(data)
}

func (u user) expectFile(name, want string) {
	u.Helper()
	if got := u.read(name); got != want {
		u.Errorf("%s holds %.100q, want %.100q", name, got, want)
	}
}

func TestHelpAndCompletion(t *testing.T) {
	u := newUser(t, nil)
	names := []string{"run", "image", "shell", "build", "elf2efi", "version", "completion"}
	for _, port := range stage0.Ports() {
		names = append(names, port.Name)
	}
	overview, completions := u.expect(0, "Commands:", "--help"), u.expect(0, "", "__complete", "")
	for _, name := range names {
		if !strings.Contains(overview, "  "+name+" ") || !strings.Contains(completions, name+"\t") {
			t.Errorf("%s is missing from the help or the completions", name)
		}
		u.expect(0, "Usage:\n  efikit "+name, "help", name)
	}
	u.expect(0, "^--memory\t", "__complete", "run", "--me")
	u.expect(0, "complete .* efikit", "completion", "bash")
	u.expect(0, `^efikit \d+\.\d+\.\d+\n$`, "version")
	u.expect(0, `^efikit \d+\.\d+\.\d+\n$`, "--version")
	u.expect(2, "unknown command.*Did you mean.*image", "imgae")
}

func TestPortsAndShell(t *testing.T) {
	u := newUser(t, vmtest.Files{"a.hex0": "68 69 # hi"})
	u.expect(0, "^$", "hex0", "a.hex0", "direct")
	u.through("hex0").expect(0, "^$", "a.hex0", "linked")
	u.expect(0, "", "shell", "-c", "hex0 a.hex0 scripted")
	for _, name := range []string{"direct", "linked", "scripted"} {
		u.expectFile(name, "hi")
	}
	u.expect(1, "^M1: .*absent", "M1", "-f", "absent")
	u.expect(1, "", "shell", "-c", "match a b")
	u.through("renamed").expect(0, "^efikit ", "version")
}

func TestConverter(t *testing.T) {
	elf, err := cbuild.ELF(cbuild.AMD64, "efi_status efi_main(void) { return 0; }", cbuild.PIE)
	check(t, err)
	u := newUser(t, vmtest.Files{"a.elf": string(elf), "short.elf": string(elf[:len(elf)-1]), "old": "kept"})
	u.expect(0, "^$", "elf2efi", "a.elf", "application")
	u.expect(0, "^$", "elf2efi", "--subsystem=11", "a.elf", "driver")
	u.through("elf2efi64").expect(0, "^$", "a.elf", "-s", "0xb", "linked")
	if u.expectFile("linked", u.read("driver")); u.read("driver") == u.read("application") {
		t.Error("--subsystem changes nothing")
	}
	u.through("elf2efi32").expect(0, "--subsystem", "-h")
	u.expect(2, "accepts 2", "elf2efi", "a.elf")
	u.expect(2, `invalid argument "ten"`, "elf2efi", "--subsystem=ten", "a.elf", "new")
	u.expect(1, "subsystem 0 is not", "elf2efi", "--subsystem=0", "a.elf", "new")
	u.expect(1, "input too", "elf2efi", "--twin", "old", "a.elf", "old")
	u.expect(1, "short.elf: .*truncated", "elf2efi", "short.elf", "new")
	u.expect(1, "old: not an ELF file", "elf2efi", "old", "new")
	u.expect(1, "truncated", "elf2efi", "short.elf", "old")
	u.expect(1, "input too", "elf2efi", "a.elf", "./a.elf")
	u.expectFile("new", "(missing)")
	u.expectFile("old", "kept")
}
