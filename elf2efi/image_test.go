package elf2efi_test

import (
	"bytes"
	"debug/elf"
	"debug/pe"
	_ "embed"
	"encoding/binary"
	"slices"
	"testing"

	"efiloader/elf2efi"
	"efiloader/internal/cbuild"
)

//go:embed testdata/tables.c
var tables string

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func link(t testing.TB, target cbuild.Target, source string, flags ...string) []byte {
	t.Helper()
	return must(cbuild.ELF(target, source, flags...))(t)
}

func convert(t testing.TB, program []byte) []byte {
	t.Helper()
	return must(elf2efi.Convert(program, elf2efi.Options{}))(t)
}

// An image is a PE file as debug/pe reads it, with the fields of either class.
type image struct {
	*pe.File
	entry, alignment, size, checksum uint32
	subsystem, dllFlags              uint16
	relocations                      pe.DataDirectory
}

func parse(t testing.TB, data []byte) image {
	t.Helper()
	// debug/pe knows only Windows' number for ARM, which firmware refuses.
	machine := bytes.Index(data, []byte("PE\x00\x00")) + 4
	if binary.LittleEndian.Uint16(data[machine:]) == pe.IMAGE_FILE_MACHINE_THUMB {
		data = slices.Clone(data)
		binary.LittleEndian.PutUint16(data[machine:], pe.IMAGE_FILE_MACHINE_ARMNT)
	}
	file := must(pe.NewFile(bytes.NewReader(data)))(t)
	if h, ok := file.OptionalHeader.(*pe.OptionalHeader32); ok {
		return image{file, h.AddressOfEntryPoint, h.SectionAlignment, h.SizeOfImage, h.CheckSum, h.Subsystem, h.DllCharacteristics, h.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC]}
	}
	h := file.OptionalHeader.(*pe.OptionalHeader64)
	return image{file, h.AddressOfEntryPoint, h.SectionAlignment, h.SizeOfImage, h.CheckSum, h.Subsystem, h.DllCharacteristics, h.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC]}
}

// checkSections holds for every image, whatever the input.
func (i image) checkSections(t testing.TB) {
	t.Helper()
	const writableCode = pe.IMAGE_SCN_MEM_WRITE | pe.IMAGE_SCN_MEM_EXECUTE
	next := i.alignment
	for _, s := range i.Sections {
		if s.VirtualAddress != next || next%4096 != 0 || s.Offset%512 != 0 || s.Characteristics&writableCode == writableCode {
			t.Errorf("section %+v does not start at %#x, or is writable code", s.SectionHeader, next)
		}
		next += (s.VirtualSize + i.alignment - 1) / i.alignment * i.alignment
	}
	if next != i.size {
		t.Errorf("the sections end at %#x, and the image at %#x", next, i.size)
	}
}

// load returns the image's memory, as firmware would make it at base.
func (i image) load(t testing.TB, base uint64) []byte {
	t.Helper()
	memory := make([]byte, i.size)
	for _, section := range i.Sections {
		if section.Size > 0 {
			copy(memory[section.VirtualAddress:], must(section.Data())(t))
		}
	}
	order := binary.LittleEndian
	for table := memory[i.relocations.VirtualAddress:][:i.relocations.Size]; len(table) > 0; table = table[order.Uint32(table[4:]):] {
		for entry := range slices.Chunk(table[8:order.Uint32(table[4:])], 2) {
			place := memory[order.Uint32(table)+uint32(order.Uint16(entry)&0xfff):]
			switch kind := order.Uint16(entry) >> 12; kind {
			case 0:
			case 3:
				order.PutUint32(place, order.Uint32(place)+uint32(base))
			case 10:
				order.PutUint64(place, order.Uint64(place)+base)
			default:
				t.Fatalf("base relocation of type %d", kind)
			}
		}
	}
	return memory
}

func parseELF(t testing.TB, program []byte) *elf.File {
	t.Helper()
	return must(elf.NewFile(bytes.NewReader(program)))(t)
}
