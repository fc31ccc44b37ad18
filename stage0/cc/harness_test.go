package cc

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/cc/amd64"
	"efiloader/stage0/hex"
	"efiloader/stage0/m1"
	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

// compile runs M2-Planet for amd64 on a file a.c.
func compile(text string, flags ...string) commandtest.Result {
	return commandtest.Run(M2Planet, memfs.New(map[string]string{"a.c": text}), append([]string{"-A", "amd64", "a.c"}, flags...)...)
}

func mustRun(t testing.TB, cmd *command.Command, dir vfs.Dir, args ...string) {
	t.Helper()
	if result := commandtest.Run(cmd, dir, args...); result.Status != 0 {
		t.Fatalf("%s failed:\n%s", cmd.Name, result.Stderr)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// startup calls main and exits with its result. put writes a word to standard output.
const startup = `
:_start
	mov_rbp,rsp
	call %FUNCTION_main
	mov_rdi,rax
	mov_rax, %60
	syscall
:FUNCTION_put
	lea_rsi,[rbp+DWORD] %-8
	mov_rdi, %1
	mov_rdx, %8
	mov_rax, %1
	syscall
	ret
`

// elfHeader maps the whole file at 0x600000, readable, writable and executable.
const elfHeader = `
:ELF_base
7F454C46 02 01 01 00 0000000000000000 0200 3E00 01000000 &_start 00000000
4000000000000000 0000000000000000 00000000 4000 3800 0100 0000 0000 0000
01000000 07000000 0000000000000000 &ELF_base 00000000 &ELF_base 00000000
%ELF_end>ELF_base 00000000 %ELF_end>ELF_base 00000000 0010000000000000
`

// definitions has the GNU assembler encode the generator's instructions, whose
// names are Intel syntax with underscores, and those of startup.
var definitions = sync.OnceValues(func() (string, error) {
	names := append(amd64.Instructions(), "mov_rbp,rsp", "mov_rdi,rax", "mov_rdi,", "mov_rdx,", "lea_rsi,[rbp+DWORD]", "syscall")
	listing := ".intel_syntax noprefix\n"
	operandBytes := make([]int, len(names))
	for i, name := range names {
		line := strings.ReplaceAll(strings.ReplaceAll(name, "_", " "), "+DWORD", "+0x1000")
		switch {
		case name == "NULL":
			line = ".quad 0"
		case name == "call" || name[0] == 'j':
			line += " .+0x1000"
		case strings.HasSuffix(name, ","):
			line += "0x1000"
		}
		operandBytes[i] = 4 * strings.Count(line, "0x1000")
		listing += fmt.Sprintf(".section .i%d\n%s\n", i, line)
	}
	dir, err := os.MkdirTemp("", "cc-test")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	as := exec.Command("as", "-o", filepath.Join(dir, "i.o"))
	as.Stdin = strings.NewReader(listing)
	if out, err := as.CombinedOutput(); err != nil {
		return "", fmt.Errorf("as: %w\n%s", err, out)
	}
	object, err := elf.Open(filepath.Join(dir, "i.o"))
	if err != nil {
		return "", err
	}
	defer object.Close()
	var text strings.Builder
	for i, name := range names {
		code, err := object.Section(fmt.Sprintf(".i%d", i)).Data()
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "DEFINE %s %X\n", name, code[:len(code)-operandBytes[i]])
	}
	return text.String(), nil
})

// withStartup returns a directory whose a.M1 is the assembly text made whole.
func withStartup(t testing.TB, assembly string) vfs.Dir {
	t.Helper()
	defined, err := definitions()
	if err != nil {
		t.Fatal(err)
	}
	return memfs.New(map[string]string{"a.M1": defined + startup + assembly, "elf.hex2": elfHeader})
}

// runAssembly links M2-Planet's output, and runs it on Linux.
func runAssembly(t testing.TB, assembly string) (status int, stdout []byte) {
	t.Helper()
	dir := withStartup(t, assembly)
	mustRun(t, m1.M1, dir, "-A", "amd64", "--little-endian", "-f", "a.M1", "-o", "a.hex2")
	mustRun(t, hex.Hex2, dir, "-A", "amd64", "--little-endian", "-B", "0x600000", "-f", "elf.hex2", "-f", "a.hex2", "-o", "a")
	return runImage(t, dir)
}

func runImage(t testing.TB, dir vfs.Dir) (status int, stdout []byte) {
	t.Helper()
	image, err := dir.ReadFile("a")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, image, 0o700); err != nil {
		t.Fatal(err)
	}
	return execute(t, path)
}

// runWithGCC builds the same program as C. There too an int has 64 bits, and structs have no padding.
func runWithGCC(t testing.TB, text string) (status int, stdout []byte) {
	t.Helper()
	const prelude = `
typedef signed char int8_t; typedef unsigned char uint8_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned uint32_t; typedef unsigned long uint64_t; typedef long (*FUNCTION)();
long write();
void put(long word) { write(1, &word, 8L); }
#define int long
#pragma pack(1)
`
	path := filepath.Join(t.TempDir(), "a")
	gcc := exec.Command("gcc", "-std=gnu11", "-w", "-fwrapv", "-x", "c", "-", "-o", path)
	gcc.Stdin = strings.NewReader(prelude + text)
	if out, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	return execute(t, path)
}

func execute(t testing.TB, path string) (status int, stdout []byte) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	stdout, err := exec.CommandContext(ctx, path).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), stdout
	}
	if err != nil {
		t.Fatal(err)
	}
	return 0, stdout
}
