package kaem

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"efiloader/command"
	"efiloader/shell/interp"
	"efiloader/vfs/memfs"
)

// An outcome is what a script did. Its programs print nothing, since Debian's
// kaem does not keep its own output in order with theirs.
type outcome struct {
	Stdout string
	Calls  string // of "note", which records its arguments and the variable V
	Status command.Status
}

func runPort(port *command.Command, script string, args ...string) (result outcome, stderr string) {
	var out, errs strings.Builder
	err := port.Run(&command.Call{
		Args: append([]string{port.Name}, args...), Vars: []string{"PATH=bin"}, Stdout: &out, Stderr: &errs,
		Dir: memfs.New(map[string]string{"kaem.run": script, "kaem.amd64": script, "bin/x": "", "here": ""}),
		Start: func(call *command.Call) error {
			switch call.Args[0] {
			case "note", "./here", `d\note`:
				value, _ := call.Lookup("V")
				result.Calls += "[" + strings.Join(call.Args[1:], "][") + "]" + value + "\n"
				return nil
			case "vars":
				result.Calls += strings.Join(call.Vars, " ") + " searching " + call.SearchPath + "\n"
				return nil
			case "pass":
				return nil
			case "fail":
				return &interp.ExitError{Name: "fail", Cause: command.Status(3)}
			}
			return fmt.Errorf("%s: %w", call.Args[0], interp.ErrNoProgram)
		},
	})
	command.Report(&errs, port.Name, err)
	result.Stdout, result.Status = out.String(), command.StatusOf(err)
	return result, errs.String()
}

// debian returns a function that runs Debian's kaem with the same programs.
func debian(t *testing.T) func(script string, args ...string) outcome {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "bin"), 0o755); err != nil {
		t.Fatal(err)
	}
	write("bin/note", "#!/bin/sh\n{ printf '[%s]' \"$@\"; printf '%s\\n' \"$V\"; } >> calls\n")
	write("bin/pass", "#!/bin/sh\n")
	write("bin/fail", "#!/bin/sh\nexit 3\n")
	return func(script string, args ...string) outcome {
		write("kaem.run", script)
		write("calls", "")
		kaem := exec.Command("kaem", append([]string{"--strict"}, args...)...)
		kaem.Dir, kaem.Env = dir, []string{"PATH=bin"}
		stdout, err := kaem.Output()
		if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed {
			t.Fatal(err)
		}
		calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
		return outcome{string(stdout), string(calls), command.Status(kaem.ProcessState.ExitCode())}
	}
}

func TestKaem(t *testing.T) {
	original := debian(t)
	for _, test := range []struct {
		script, args string
		want         outcome
		stderr       string
		differs      string // why Debian's is no oracle
	}{
		{script: "echo a  \"b  c\"d#e\necho;echo x\n", want: outcome{Stdout: "a b  c d\n\nx\n"}},
		{script: `note d\bin\new a\ b \\ 'x' > | * &` + "\n", want: outcome{Calls: "[dbin\new][a b][\\]['x'][>][|][*][&]\n"}},
		{script: "V=\"a b\"\nnote ${V} x${V}y ${U} ${U:-d} ${V:-d}\n", want: outcome{Calls: "[a b][xa by][][d][a b]a b\n"}},
		{script: "S=\" \"\nnote a ${S} b\n", want: outcome{Calls: "[a][b]\n"}},
		{script: "note a \\\n\tb\n", want: outcome{Calls: "[a][b]\n"}},
		{script: "V=1\nalias N=\"note ${V} b\"\nV=2\nN N\nalias\n", want: outcome{Stdout: "N=note 1 b\n", Calls: "[1][b][note][1][b]2\n"}},
		{script: "note $@ x$@\n", args: "-- a b", want: outcome{Calls: "[-- a b][-- a b]\n"}},
		{script: "V=1 note\nnote\n", want: outcome{Calls: "[]1\n"}, stderr: "kaem.run:1:1: warning: kaem ignores what follows an assignment"},
		{script: "if pass; then note a\nnote b\nelse\nnote c\nfi\n", want: outcome{Calls: "[b]\n"}, stderr: `ignores what follows "then"`},
		{
			script: "V=1\nif pass\necho t\nelse\necho ${V}\nfi\nif fail\necho t\nelse\necho f\nfi\n", args: "-v",
			want: outcome{Stdout: " +> V=1 \n +> if pass \n +> echo t \nt\n +> else \n +> echo 1 \n +> fi \n +> if fail \nf\n"},
		},
		{script: "set -ex\npass\n", want: outcome{Stdout: " +> set -ex\n +> pass \n"}},
		{script: "fi\nelse\nthen\necho a\n", want: outcome{Stdout: "a\n"}},
		{script: "fail\nnote\n", want: outcome{Status: 1}, stderr: "Subprocess error 3\nkaem: kaem.run:1: fail: failed with status 3"},
		{script: "\nnope\n", want: outcome{Status: 1}, stderr: "kaem.run:2: nope: no such program"},
		{script: "if nope\nfi\n", want: outcome{Status: 1}, stderr: "no such program"},
		{script: "exit\n", want: outcome{Status: 1}, stderr: "exit: no such program"},
		{script: "exec fail\nnote\n", want: outcome{Status: 3}},
		{script: "exec pass\nnote\n"},
		{script: "cd nope\nnote\n", want: outcome{Status: 1}, stderr: "cd: nope"},
		{script: "set -q\n", want: outcome{Status: 1}, stderr: "unknown option 'q'"},
		{script: "note\nif fail\necho $x\nfi\n", want: outcome{Calls: "[]\n", Status: 1}, stderr: "kaem.run:3:6"},
		{script: "if pass\nnote\n", want: outcome{Calls: "[]\n", Status: 1}, stderr: `has no "fi"`},
		{script: "fail\nnope\ncd nope\nif nope\nnote\nfi\n", args: "--non-strict", want: outcome{Calls: "[]\n"}, stderr: "kaem.run:2: nope", differs: "its flags"},
		{script: "set +e\nfail\n", args: "--non-strict", want: outcome{Status: 1}, differs: "its flags"},
		{script: "note\necho a\n", args: "--fuzz --non-strict", want: outcome{Stdout: "a\n"}, differs: "its flags"},
		{script: "pass\n", args: "--show-exit-codes", stderr: "pass normal termination, exit status = 0", differs: "its flags"},
		{args: "kaem.run", want: outcome{Status: 1}, stderr: "write --file kaem.run", differs: "its message"},
		{args: "-f kaem.rum", want: outcome{Status: 1}, stderr: `kaem.rum: no such script; did you mean "kaem.run"?`},
		{args: "-V", want: outcome{Stdout: "kaem version 1.7.0\n"}, differs: "its version"},
		{script: "B=\nA=1\nB=2\nunset PATH\nvars\n", want: outcome{Calls: "SHELL=kaem B=2 A=1 searching bin\n"}, differs: "its variables"},
		{script: "PATH=x\nvars\n", args: "-i", want: outcome{Calls: "SHELL=kaem PATH=x searching x\n"}, differs: "its variables"},
		{script: "note x  \nnote \"y\" # c\nnote z \"\"\nnote last", want: outcome{Calls: "[x]\n[y]\n[z]\n[last]\n"}, differs: "it skips these"},
		{script: "\uFEFFnote a\r\nnote b \\\r\nc d\r\n# e", want: outcome{Calls: "[a]\n[b][c][d]\n"}, differs: "it scrambles these"},
		{script: "V=a\nnote ${V}${U:-d}\n", want: outcome{Calls: "[ad]a\n"}, differs: "it loses the first"},
		{script: "if fail\nif pass\nfi\nnote a\nelse\nnote b\nfi\n", want: outcome{Calls: "[b]\n"}, differs: "it does not nest"},
		{script: "echo " + strings.Repeat("y", 5000) + "\n", want: outcome{Stdout: strings.Repeat("y", 5000) + "\n"}, differs: "its limits"},
	} {
		got, stderr := runPort(Kaem, test.script, strings.Fields(test.args)...)
		if diff := cmp.Diff(test.want, got); diff != "" || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%.80q %s (-want +got):\n%s\nstderr %q, want %q", test.script, test.args, diff, stderr, test.stderr)
		}
		if test.differs == "" {
			if diff := cmp.Diff(test.want, original(test.script, strings.Fields(test.args)...)); diff != "" {
				t.Errorf("%q %s (-want +Debian's):\n%s", test.script, test.args, diff)
			}
		}
	}
}

func TestGeneratedScriptsAgreeWithDebian(t *testing.T) {
	original := debian(t)
	word := rapid.SampledFrom([]string{
		"a", "-f", "x/y.c", `"q r"`, `p"q"r`, "${V}", "${W}", "x${V}y${W}", `"${V} z"`, "${U:-d}", `a\ b`, `\\`, `\n`, `\q`, "N", "'", ">", "$@", "\\\n  k",
	})
	simple := rapid.Custom(func(t *rapid.T) string {
		head := rapid.SampledFrom([]string{"echo a", "echo b", "note a", "V=v", "W=w${V}", `V="1 2"`, `alias N="echo n"`, "N a", "pass a"}).Draw(t, "head")
		if strings.Contains(head, "=") {
			return head + "\n"
		}
		words := append([]string{head}, rapid.SliceOfN(word, 0, 4).Draw(t, "words")...)
		return strings.Join(words, " ") + rapid.SampledFrom([]string{" e\n", " e;", " e# c\n", "\te\n\n"}).Draw(t, "end")
	})
	block := rapid.Map(rapid.SliceOfN(simple, 0, 3), func(commands []string) string { return strings.Join(commands, "") })
	branch := rapid.Custom(func(t *rapid.T) string {
		return "if " + rapid.SampledFrom([]string{"pass", "fail"}).Draw(t, "test") + "; then\n" + block.Draw(t, "then") + "else\n" + block.Draw(t, "else") + "fi\n"
	})
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.OneOf(block, branch), 1, 5).Draw(t, "parts"), "") +
			rapid.SampledFrom([]string{"", "fail\necho no\n"}).Draw(t, "last")
		args := rapid.SampledFrom([][]string{{}, {"-v"}, {"-v", "--", "p", "q"}}).Draw(t, "args")
		got, _ := runPort(Kaem, script, args...)
		if diff := cmp.Diff(original(script, args...), got); diff != "" {
			t.Fatalf("%s\n(-Debian's +ours):\n%s", script, diff)
		}
	})
}

func TestOptional(t *testing.T) {
	got, stderr := runPort(Optional, "# c\nd\\note a\\new ${V};x # c\r\n  here\nV=1\nnote")
	want := outcome{Stdout: " +> d\\note a\\new ${V};x\n +> here\n +> V=1\n", Calls: "[a\\new][${V};x]\n[]\n", Status: 1}
	if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(stderr, "kaem.amd64:4: V=1: no such program") {
		t.Errorf("(-want +got):\n%s\nstderr: %s", diff, stderr)
	}
	if got, stderr := runPort(Optional, "fail\n", "kaem.run"); got.Status != 3 || !strings.HasPrefix(stderr, "Subprocess error") {
		t.Errorf("got %v and %q, want the child's status and the original's words", got.Status, stderr)
	}
}

func BenchmarkKaem(b *testing.B) {
	script := strings.Repeat("# A comment\nDIR=../${ARCH:-amd64}/bin\n${DIR}/M1 --architecture amd64 \\\n\t-f \"a b.M1\" -o out\necho ${DIR} done\n", 1000)
	call := &command.Call{
		Args: []string{"kaem", "-v"}, Dir: memfs.New(map[string]string{"kaem.run": script}),
		Stdout: io.Discard, Start: func(*command.Call) error { return nil },
	}
	b.SetBytes(int64(len(script)))
	for b.Loop() {
		if err := Kaem.Run(call); err != nil {
			b.Fatal(err)
		}
	}
}
