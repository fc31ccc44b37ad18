package elf2efi

import (
	"debug/elf"
	"debug/pe"
	"fmt"
	"math/bits"
)

const (
	pageSize      = 4096
	fileAlignment = 512

	// UEFI has runtime code on AArch64 ready for an OS with the largest pages.
	arm64RuntimePageSize = 64 << 10
)

// A use is what a page of the image holds.
type use uint8

const (
	readable use = 1 << iota
	writable
	executable
	initialised

	access = readable | writable | executable
)

func useOf(section *elf.Section) use {
	u := readable
	if section.Flags&elf.SHF_WRITE != 0 {
		u |= writable
	}
	if section.Flags&elf.SHF_EXECINSTR != 0 {
		u |= executable
	}
	if section.Type != elf.SHT_NOBITS {
		u |= initialised
	}
	return u
}

// A region is a run of pages that becomes one section of the image.
type region struct {
	use    use
	rva    uint32
	size   uint32 // in memory, up to the next region
	stored uint32 // in the file
}

// A layout places a program in an image. Distances within the program stay as
// they were linked, and the headers take the page before it.
type layout struct {
	*program
	subsystem Subsystem
	page      uint64
	base      uint64 // the ELF address of the headers
	regions   []region
}

func (p *program) layOut(subsystem Subsystem) (*layout, error) {
	l := &layout{program: p, subsystem: subsystem, page: pageSize}
	if p.Machine == elf.EM_AARCH64 && subsystem == RuntimeDriver {
		l.page = arm64RuntimePageSize
	}
	for _, section := range p.loaded {
		if section.Addralign > MaxAlignment || bits.OnesCount64(section.Addralign) > 1 {
			return nil, fmt.Errorf("section %s has an alignment of %d, not a power of two up to %d", section.Name, section.Addralign, MaxAlignment)
		}
		l.page = max(l.page, section.Addralign)
	}
	l.base = p.start()&^(l.page-1) - l.page

	pages := make([]use, (uint64(l.rva(p.end()))+l.page-1)/l.page)
	for _, section := range p.loaded {
		for i := (section.Addr - l.base) / l.page; i*l.page < end(section)-l.base; i++ {
			if pages[i] |= useOf(section); pages[i]&access == access {
				return nil, fmt.Errorf("section %s makes the page at %#x both writable and executable: align code and data to %d bytes, and do not link with -N", section.Name, l.base+i*l.page, l.page)
			}
		}
	}
	l.divide(pages)
	if len(l.regions) > MaxSections {
		return nil, fmt.Errorf("needs %d PE sections, and the limit is %d", len(l.regions), MaxSections)
	}
	return l, nil
}

func (l *layout) rva(address uint64) uint32 { return uint32(address - l.base) }

// divide starts a region where the access changes, and where data resumes
// after a gap, so that neither gaps nor bss take room in the file.
func (l *layout) divide(pages []use) {
	var current *region
	for i := 1; i < len(pages); i++ {
		u := pages[i]
		if current == nil || u != 0 && u&access != current.use&access || u&^pages[i-1]&initialised != 0 {
			l.regions = append(l.regions, region{use: u, rva: uint32(uint64(i) * l.page)})
			current = &l.regions[len(l.regions)-1]
		}
		current.size += uint32(l.page)
	}
	for _, section := range l.loaded {
		first, last := l.rva(section.Addr), l.rva(section.Addr)+uint32(len(l.contents(section)))
		for i := range l.regions {
			if r := &l.regions[i]; max(first, r.rva) < min(last, r.rva+r.size) {
				r.stored = min(last-r.rva, r.size)
			}
		}
	}
}

// header describes the region as a PE section, but for its place in the file.
func (r region) header() pe.SectionHeader32 {
	const data = pe.IMAGE_SCN_CNT_INITIALIZED_DATA
	name, flags := ".rdata", uint32(data)
	switch {
	case r.use&executable != 0:
		name, flags = ".text", pe.IMAGE_SCN_CNT_CODE|pe.IMAGE_SCN_MEM_EXECUTE
	case r.use&writable != 0 && r.stored == 0:
		name, flags = ".bss", pe.IMAGE_SCN_CNT_UNINITIALIZED_DATA|pe.IMAGE_SCN_MEM_WRITE
	case r.use&writable != 0:
		name, flags = ".data", data|pe.IMAGE_SCN_MEM_WRITE
	}
	return sectionHeader(name, flags, r.rva, r.size, r.stored)
}

func sectionHeader(name string, flags, rva, size, stored uint32) pe.SectionHeader32 {
	header := pe.SectionHeader32{
		VirtualAddress:  rva,
		VirtualSize:     size,
		SizeOfRawData:   roundUp(stored, fileAlignment),
		Characteristics: flags | pe.IMAGE_SCN_MEM_READ,
	}
	copy(header.Name[:], name)
	return header
}

func roundUp(n, unit uint32) uint32 { return (n + unit - 1) &^ (unit - 1) }
