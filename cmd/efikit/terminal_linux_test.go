package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"efiloader/internal/vmtest"
)

func openTerminal(t *testing.T) (person, terminal *os.File) {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(t, err)
	person = os.NewFile(uintptr(fd), "ptmx")
	t.Cleanup(func() { person.Close() })
	check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	t.Cleanup(func() { terminal.Close() })
	check(t, person.SetDeadline(time.Now().Add(vmtest.DefaultTimeout)))
	return person, terminal
}

func TestRunOnATerminal(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/empty": ""})
	person, terminal := openTerminal(t)
	cmd := u.command("run", "tree")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	check(t, cmd.Start())
	screen := bufio.NewReader(person)
	await := func(text string) {
		for seen := ""; !strings.HasSuffix(seen, text); {
			r, _, err := screen.ReadRune()
			if seen += string(r); err != nil {
				t.Fatalf("waiting for %q: %v, after %q", text, err, seen)
			}
		}
	}
	await("> ")
	person.WriteString("echo ${TERM}x\x7f!\r")
	await("vt100!")
	person.WriteString("\x1d")
	await("stopped with Ctrl-]")
	cmd.Wait()
	modes, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	check(t, err)
	if status := cmd.ProcessState.ExitCode(); status != 2 || modes.Lflag&unix.ECHO == 0 {
		t.Errorf("status %d, want 2; the terminal's local modes are %#x", status, modes.Lflag)
	}
}

func TestQEMUDiesWithEfikit(t *testing.T) {
	u := newUser(t, vmtest.Files{"spin.efi": vmtest.C(t, "efi_status efi_main(void) { for (;;); }")})
	cmd := u.command("run", "--no-kvm", "--loader", "spin.efi")
	check(t, cmd.Start())
	poll := func(what string, done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("QEMU did not " + what)
			}
		}
	}
	var state string
	isQEMU := func() bool {
		text, _ := os.ReadFile(state)
		return strings.Contains(string(text), "(qemu-system") && !strings.Contains(string(text), ") Z")
	}
	poll("start", func() bool {
		states, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, state = range states {
			text, _ := os.ReadFile(state)
			if fields := strings.Fields(string(text)); len(fields) > 3 && fields[3] == fmt.Sprint(cmd.Process.Pid) && isQEMU() {
				return true
			}
		}
		return false
	})
	check(t, cmd.Process.Kill())
	cmd.Wait()
	poll("end", func() bool { return !isQEMU() })
}
