package loader

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"efiloader/command"
	"efiloader/runtime/efi"
)

// The loader's work in firmware is tested in OVMF, by package test.

func image(machine, subsystem uint16, alignment uint32) []byte {
	file := make([]byte, 256)
	copy(file, "MZ")
	file[0x3c] = 0x40
	copy(file[0x40:], "PE\x00\x00")
	binary.LittleEndian.PutUint16(file[0x40+4:], machine)
	binary.LittleEndian.PutUint32(file[0x40+24+32:], alignment)
	binary.LittleEndian.PutUint16(file[0x40+24+68:], subsystem)
	return file
}

func TestReadHeader(t *testing.T) {
	for _, c := range []struct {
		file   []byte
		want   string
		stage0 bool
	}{
		{image(0x8664, 10, 1), "", true},
		{image(0x8664, 10, 4096), "", false},
		{image(0x8664, 11, 1), "", false},
		{image(0xaa64, 10, 4096), "another processor", false},
		{image(0x8664, 3, 4096), "another system", false},
		{image(0x8664, 10, 1)[:100], "cut short", false},
		{[]byte("MZ"), "cut short", false},
		{[]byte("\x7fELF"), "ELF", false},
		{[]byte("echo"), "no PE image", false},
		{nil, "empty", false},
	} {
		header, err := readHeader(c.file)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) || err == nil && header.isStage0() != c.stage0 {
			t.Errorf("%.8q: got %v, stage0 %v; want %q, %v", c.file, err, header.isStage0(), c.want, c.stage0)
		}
	}
}

func FuzzReadHeader(f *testing.F) {
	f.Add(image(0x8664, 10, 1))
	f.Fuzz(func(t *testing.T, file []byte) {
		if header, err := readHeader(file); err == nil && header.Machine != machineAMD64 {
			t.Fatalf("accepted machine %#x", header.Machine)
		}
	})
}

func TestEveryStatusButZeroFails(t *testing.T) {
	for _, status := range []efi.Status{0, 1, 1 << 32, efi.NotFound, ^efi.Status(0)} {
		if got := command.StatusOf(resultOf(status)); got != command.Status(status) {
			t.Errorf("status %#x became %#x", uintptr(status), uint64(got))
		}
	}
	if !errors.Is(resultOf(efi.NotFound), efi.NotFound) {
		t.Error("a firmware status cannot be matched")
	}
}

func TestCaptureGivesPlainBytes(t *testing.T) {
	for _, c := range []struct {
		bytewise   bool
		text, want string
	}{
		{true, "a\n\rb\n\r", "a\nb\n"},
		{false, "a\r\n\r\nb", "a\n\nb"},
		{false, "1%\r2%\r", "1%\r2%\r"},
		{true, "\u00c3\uffa9", "é"},
		{false, "é", "é"},
	} {
		var got strings.Builder
		console := capture{bytewise: c.bytewise}
		for _, unit := range utf16.Encode([]rune(c.text)) {
			console.print(&got, []uint16{unit})
		}
		if err := console.end(); err != nil || got.String() != c.want {
			t.Errorf("%q gave %q, %v; want %q", c.text, got.String(), err, c.want)
		}
	}
}
