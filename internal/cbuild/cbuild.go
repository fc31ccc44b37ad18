// Package cbuild compiles small C programs for UEFI with gcc, for tests and
// benchmarks. Each program follows efi.h, and defines efi_main.
package cbuild

import (
	"bytes"
	"debug/pe"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"efiloader/elf2efi"
)

//go:embed efi.h
var header string

// A Target is a compiler and the flags that UEFI needs of it.
type Target string

const (
	AMD64 Target = "x86_64-linux-gnu-gcc -mno-red-zone"
	I386  Target = "x86_64-linux-gnu-gcc -m32 -malign-double"
	ARM64 Target = "aarch64-linux-gnu-gcc -mstrict-align"
	ARM   Target = "arm-linux-gnueabihf-gcc -mgeneral-regs-only"
)

// PIE and KeepRelocations are the two ways to link a program that can be converted.
const (
	PIE             = "-static-pie"
	KeepRelocations = "-static -no-pie -Wl,-q"
)

// ELF compiles and links a program. Each of flags may hold several, apart by spaces.
func ELF(target Target, source string, flags ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "cbuild-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	words := strings.Fields(string(target) + " -O2 -Wall -fpie -ffreestanding -fshort-wchar -fno-stack-protector -fno-asynchronous-unwind-tables -nostdlib -Wl,-z,noexecstack -o program -x c - " + strings.Join(flags, " "))
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(header+"#line 1 \"program.c\"\n"+source)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", words[0], err, output)
	}
	return os.ReadFile(filepath.Join(dir, "program"))
}

// Application builds a program into an application for x86-64.
func Application(source string, flags ...string) ([]byte, error) {
	elf, err := ELF(AMD64, source, append([]string{PIE}, flags...)...)
	if err != nil {
		return nil, err
	}
	return elf2efi.Convert(elf, elf2efi.Options{})
}

// AsStage0 returns an image with the mark of stage0's, a section alignment of
// 1, by which the loader serves it from memory.
func AsStage0(image []byte) []byte {
	const signature = "PE\x00\x00"
	optionalHeader := bytes.Index(image, []byte(signature)) + len(signature) + binary.Size(pe.FileHeader{})
	image = slices.Clone(image)
	var fields pe.OptionalHeader64
	binary.Decode(image[optionalHeader:], binary.LittleEndian, &fields)
	fields.SectionAlignment, fields.FileAlignment, fields.DllCharacteristics, fields.CheckSum = 1, 1, 0, 0
	binary.Encode(image[optionalHeader:], binary.LittleEndian, fields)
	return image
}
