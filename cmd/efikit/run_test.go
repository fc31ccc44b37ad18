package main

import (
	"os"
	"strings"
	"testing"

	"efiloader/internal/vmtest"
)

func TestRunDemo(t *testing.T) {
	output := newUser(t, nil).expect(0, `^\[1/.*The demo passed.*PASSED`, "run")
	if strings.ContainsAny(output, "\x1b\r~") {
		t.Errorf("escapes, carriage returns or markers in a pipe: %q", output)
	}
}

func TestRunAndRunAgain(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/kaem.run": "echo first > made.txt\n"})
	u.expect(0, "PASSED", "run", "tree", "--out", "tree/out")
	u.expectFile("tree/out/made.txt", "first\n")
	u.expectFile("tree/made.txt", "(missing)")

	write(t, u.dir, vmtest.Files{"tree/kaem.run": "echo second > other.txt\nmatch a b\n"})
	u.expect(1, "kaem.run:2.*FAILED", "run", "tree", "--out", "tree/out", "--memory", "256", "--no-kvm")
	u.expectFile("tree/out/other.txt", "second\n")
	u.expectFile("tree/out/made.txt", "(missing)")
	u.expectFile("tree/out/out/made.txt", "(missing)")
}

func TestRunTypesPipedInput(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/empty": ""})
	const line = "more than the firmware queues, line after line"
	u.input = strings.Repeat("echo "+line+" >> lines.txt\r\n", 20) + "echo last >> lines.txt"
	u.expect(0, "", "run", "tree", "--out", "out")
	u.expectFile("out/lines.txt", strings.Repeat(line+"\n", 20)+"last\n")
}

func TestBuildAndRunAnotherLoader(t *testing.T) {
	u := newUser(t, vmtest.Files{"go.mod": "module example.org/hello\n\ngo 1.26.0\n", "main.go": `package main

import ("fmt"; "os")

var greeting string

func main() { fmt.Printf("%s %q", greeting, os.Args[1:]); os.Exit(7) }
`})
	u.expect(0, "^$", "build", "-o", "hello.efi", "-X", "main.greeting=hello", "--tamago", os.Getenv("TAMAGO"))
	u.expect(1, `^hello \["a b" "" "vga=ask" "100%" "\\""\].*status 0x\w*7\n$`, "run", "--loader", "hello.efi", "--", "a b", "", "vga=ask", "100%", `"`)
	u.expect(1, "absent", "build", "./absent", "-o", "absent.efi")
}

func TestRunTrouble(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/a": "mine", "mine/notes": "mine", "damaged.efi": "MZ and no more"})
	u.expect(2, "no such file", "run", "absent")
	u.expect(2, "not a directory", "run", "tree/a")
	u.expect(2, "go after --", "run", "tree", "script")
	u.expect(2, "unknown flag: --ports", "run", "tree", "--ports")
	u.expect(2, "at least", "run", "--memory", "8")
	u.expect(2, "absent.fd", "run", "--firmware", "absent.fd")
	u.expect(2, "not an EFI application", "run", "--loader", "tree/a")
	u.expect(2, "mine/notes would be lost", "run", "tree", "--out", "mine")
	u.expect(2, "never changes", "run", "tree", "--out", "tree/.")
	u.expect(2, "never changes", "run", "tree", "--out", ".")
	u.expect(2, "QEMU failed.*no-such-cpu", "run", "--cpu", "no-such-cpu")
	u.expect(2, "timed out after 200ms", "run", "tree", "--timeout", "200ms", "--out", "out")
	u.expectFile("out/a", "mine")
	u.expect(2, "(?i)unsupported|load error|not a", "run", "--loader", "damaged.efi")
}
