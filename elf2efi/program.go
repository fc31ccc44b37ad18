package elf2efi

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
)

// Section types that debug/elf does not name.
const shtRELR elf.SectionType = 19

// A program is an ELF file whose headers have been checked.
type program struct {
	*elf.File
	raw    []byte
	arch   *architecture
	loaded []*elf.Section // what goes into the image, by address
}

// A pointer is a word of the program that changes with the load address.
type pointer struct {
	address uint64
	value   uint64
	fixed   bool // the value must be stored, but is the same at any load address
}

var errTruncated = errors.New("the ELF file is truncated")

func load(raw []byte) (*program, error) {
	if !bytes.HasPrefix(raw, []byte(elf.ELFMAG)) {
		return nil, errors.New("not an ELF file")
	}
	file, err := elf.NewFile(bytes.NewReader(raw))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errTruncated
	} else if err != nil {
		return nil, fmt.Errorf("the ELF file is truncated or damaged: %w", err)
	}
	p := &program{File: file, raw: raw, arch: architectureOf(file.Machine)}
	switch {
	case p.arch == nil || p.arch.class != file.Class || file.Data != elf.ELFDATA2LSB:
		return nil, fmt.Errorf("cannot convert %v (%v, %v): only i386, x86-64, ARM and AArch64, little-endian", file.Machine, file.Class, file.Data)
	case file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN:
		return nil, fmt.Errorf("not a linked program, but %v", file.Type)
	}
	if err := p.selectSections(); err != nil {
		return nil, err
	}
	if libraries, _ := file.ImportedLibraries(); len(libraries) > 0 {
		return nil, fmt.Errorf("needs the shared library %s, which firmware lacks: link with -nostdlib", libraries[0])
	}
	if section := p.sectionAt(file.Entry); section == nil || section.Flags&elf.SHF_EXECINSTR == 0 {
		return nil, fmt.Errorf("the entry point %#x is not in the code: name it with ld -e", file.Entry)
	}
	return p, nil
}

func (p *program) selectSections() error {
	size, stored := uint64(len(p.raw)), uint64(0)
	for _, section := range p.Sections {
		if section.Type != elf.SHT_NOBITS && section.Type != elf.SHT_NULL {
			if section.Offset > size || section.FileSize > size-section.Offset {
				return errTruncated
			}
			if stored += section.FileSize; stored > size {
				return errors.New("sections overlap in the file")
			}
		}
		if isLoaded(section) {
			p.loaded = append(p.loaded, section)
		}
	}
	if len(p.loaded) == 0 {
		return errors.New("has no sections to load")
	}
	slices.SortStableFunc(p.loaded, func(a, b *elf.Section) int { return cmp.Compare(a.Addr, b.Addr) })
	for i, section := range p.loaded {
		if section.Size > MaxImageSize || end(section) < section.Addr || end(section)-p.start() > MaxImageSize {
			return fmt.Errorf("section %s ends more than %d MiB after the program's start", section.Name, MaxImageSize>>20)
		}
		if i > 0 && section.Addr < end(p.loaded[i-1]) {
			return fmt.Errorf("sections %s and %s overlap", p.loaded[i-1].Name, section.Name)
		}
	}
	return nil
}

// isLoaded leaves out what only a dynamic linker or an operating system reads.
func isLoaded(section *elf.Section) bool {
	switch section.Type {
	case elf.SHT_NULL, elf.SHT_NOTE, elf.SHT_REL, elf.SHT_RELA, shtRELR, elf.SHT_DYNAMIC, elf.SHT_DYNSYM, elf.SHT_STRTAB,
		elf.SHT_HASH, elf.SHT_GNU_HASH, elf.SHT_GNU_VERSYM, elf.SHT_GNU_VERDEF, elf.SHT_GNU_VERNEED:
		return false
	}
	return section.Flags&(elf.SHF_ALLOC|elf.SHF_TLS|elf.SHF_COMPRESSED) == elf.SHF_ALLOC && section.Size > 0 && section.Name != ".interp"
}

func end(section *elf.Section) uint64 { return section.Addr + section.Size }

func (p *program) start() uint64 { return p.loaded[0].Addr }
func (p *program) end() uint64   { return end(p.loaded[len(p.loaded)-1]) }

// spans reports whether an address lies in the program or just past its end.
func (p *program) spans(address uint64) bool { return p.start() <= address && address <= p.end() }

func (p *program) sectionAt(address uint64) *elf.Section {
	i := sort.Search(len(p.loaded), func(i int) bool { return end(p.loaded[i]) > address })
	if i == len(p.loaded) || p.loaded[i].Addr > address {
		return nil
	}
	return p.loaded[i]
}

// contents is empty for bss.
func (p *program) contents(section *elf.Section) []byte {
	if section.Type == elf.SHT_NOBITS {
		return nil
	}
	return p.raw[section.Offset:][:section.FileSize]
}

// wordAt returns the pointer-sized value that the file holds for an address.
func (p *program) wordAt(address uint64) (uint64, error) {
	if section := p.sectionAt(address); section != nil {
		if data, offset := p.contents(section), address-section.Addr; offset+p.wordSize() <= uint64(len(data)) {
			return p.word(data[offset:]), nil
		}
	}
	return 0, errors.New("it is outside the program's initialised data")
}

func (p *program) is64() bool { return p.Class == elf.ELFCLASS64 }

func (p *program) wordSize() uint64 {
	if p.is64() {
		return 8
	}
	return 4
}

func (p *program) word(data []byte) uint64 {
	if p.is64() {
		return binary.LittleEndian.Uint64(data)
	}
	return uint64(binary.LittleEndian.Uint32(data))
}

func (p *program) putWord(data []byte, value uint64) {
	if p.is64() {
		binary.LittleEndian.PutUint64(data, value)
	} else {
		binary.LittleEndian.PutUint32(data, uint32(value))
	}
}

func (p *program) needsExecutableStack() bool {
	return slices.ContainsFunc(p.Progs, func(segment *elf.Prog) bool {
		return segment.Type == elf.PT_GNU_STACK && segment.Flags&elf.PF_X != 0
	})
}
