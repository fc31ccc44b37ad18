package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command"
	"efiloader/internal/vmtest"
	"efiloader/shell"
	"efiloader/stage0"
	"efiloader/stage0/mesoplanet"
	"efiloader/vfs/memfs"
)

func cSource(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "c", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// compileC builds a program with the ports. A warning fails the test, since it
// says that the program means something else to M2-Planet than to gcc.
func compileC(t *testing.T, name, system string) string {
	t.Helper()
	var printed strings.Builder
	dir, source := memfs.New(map[string]string{filepath.Base(name): cSource(t, name)}), filepath.Base(name)
	err := shell.RunTool(shell.Config{
		Args: []string{"--os", system, source}, Vars: []string{"PATH=/"},
		Dir: dir, Stdout: &printed, Stderr: &printed, Ports: stage0.Ports(),
	}, mesoplanet.Command)
	command.Report(&printed, name, err)
	program, err := dir.ReadFile("a.out")
	if err != nil || printed.Len() > 0 {
		t.Fatalf("compiling %s: %v\n%s", name, err, &printed)
	}
	return string(program)
}

// runOnLinux returns what a program prints, given what the firmware gives it too.
func runOnLinux(t *testing.T, program string) string {
	t.Helper()
	run := exec.Command(program, "one", "two  words")
	run.Dir, run.Env = t.TempDir(), []string{"GREETING=hi there"}
	printed, err := run.CombinedOutput()
	if err != nil || len(printed) == 0 {
		t.Fatalf("%s: %v\n%s", program, err, printed)
	}
	return string(printed)
}

// printedByGCC returns, by name, what gcc's build of each test program prints.
func printedByGCC(t *testing.T) map[string]string {
	t.Helper()
	sources, _ := filepath.Glob("testdata/c/*.c")
	if len(sources) == 0 {
		t.Fatal("no C programs")
	}
	printed := map[string]string{}
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".c")
		program := filepath.Join(t.TempDir(), name)
		gcc := exec.Command("gcc", "-w", "-fno-builtin", name+".c", "-o", program)
		gcc.Dir = filepath.Dir(source)
		if output, err := gcc.CombinedOutput(); err != nil {
			t.Fatalf("gcc %s: %v\n%s", source, err, output)
		}
		printed[name] = runOnLinux(t, program)
	}
	return printed
}

func TestCProgramsPrintWhatGCCsDo(t *testing.T) {
	t.Parallel()
	want := printedByGCC(t)

	t.Run("Linux", func(t *testing.T) {
		for name := range want {
			program := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(program, []byte(compileC(t, name+".c", "Linux")), 0o700); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want[name], runOnLinux(t, program)); diff != "" {
				t.Errorf("%s (-gcc +ours):\n%s", name, diff)
			}
		}
	})

	t.Run("firmware", func(t *testing.T) {
		files := vmtest.Files{"all.kaem": "GREETING=\"hi there\"\ncd src\n"}
		for name := range want {
			files["src/"+name+".c"] = cSource(t, name+".c")
			files["all.kaem"] += fmt.Sprintf("M2-Mesoplanet -f %[1]s.c -o %[1]s.efi\n./%[1]s.efi one \"two  words\" > %[1]s.txt\n", name)
		}
		r := vmtest.Run(t, vmtest.Config{Files: files, Args: []string{"all.kaem"}})
		if r.Status != 0 {
			t.Fatalf("status %#x:\n%s", r.Status, r.Output)
		}
		for name := range want {
			if diff := cmp.Diff(want[name], r.File("src/"+name+".txt")); diff != "" {
				t.Errorf("%s (-gcc +ours):\n%s", name, diff)
			}
			if r.File("src/"+name+".efi") != compileC(t, name+".c", "UEFI") {
				t.Errorf("%s.efi differs between the firmware and the host", name)
			}
		}
		if got := r.File("src/left-open.txt"); got != "flushed at exit\n" {
			t.Errorf("the file that was left open holds %q", got)
		}
	})
}

func TestCProgramsUnderTheEDK2Shell(t *testing.T) {
	t.Parallel()
	files := vmtest.Files{"process.efi": compileC(t, "process.c", "UEFI")}
	for _, name := range []string{"echo", "parent", "ask"} {
		files[name+".efi"] = compileC(t, "uefi/"+name+".c", "UEFI")
	}
	s := vmtest.Shell(t, vmtest.Config{Files: files, Second: vmtest.Files{"work/": ""}}, strings.Join([]string{
		`set -v GREETING hello`,
		`process.efi one "two  words"`,
		`parent.efi`,
		`fs1:`,
		`cd work`,
		`fs0:\ask.efi`,
		`echo status %lasterror%`,
		`reset -s`,
	}, "\n"))

	s.Expect("<one>\n<two  words>\n1 hello 1\nGREETING=hello\nregistered second\nregistered while exiting\nregistered first\n")
	s.Expect("vendor EDK II\n" +
		"<echo><one><two  words><ab cd><>\nstatus 5\n" +
		"<no><terminator>\nstatus 2\n" +
		"<cut><sho>\nstatus 2\n" +
		strings.Repeat("<>\nstatus 1\n", 23))
	s.Expect("lost pages: 0\n")
	s.Expect("in /work, two numbers? ")
	s.Type("6 8\b7\rsome text\r\x04")
	s.Expect("ask.c:17: assertion failed: a == b\n")
	s.Expect("status 0x86")
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	if got := s.Second.File("work/answers.txt"); got != "42\nsome text\n" {
		t.Errorf("answers.txt on the Shell's current volume holds %q", got)
	}
}
