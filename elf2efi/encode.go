package elf2efi

import (
	"cmp"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
)

// Types of base relocation. An entry holds one above an offset in a 4 KiB page.
const (
	relocationPadding = 0 << 12
	relocation32      = 3 << 12
	relocation64      = 10 << 12
)

// encode writes the image. Its base is 0, so a pointer's value becomes an RVA.
func (l *layout) encode(pointers []pointer) ([]byte, error) {
	byAddress := func(a, b pointer) int { return cmp.Compare(a.address, b.address) }
	slices.SortFunc(pointers, byAddress)
	pointers = slices.Compact(pointers)
	for i := 1; i < len(pointers); i++ {
		if pointers[i].address-pointers[i-1].address < l.wordSize() {
			return nil, fmt.Errorf("the relocations at %#x and %#x overlap", pointers[i-1].address, pointers[i].address)
		}
	}
	relocations := l.baseRelocations(pointers)

	var sections []pe.SectionHeader32
	for _, region := range l.regions {
		sections = append(sections, region.header())
	}
	last, size := l.regions[len(l.regions)-1], uint32(len(relocations))
	sections = append(sections, sectionHeader(".reloc", pe.IMAGE_SCN_CNT_INITIALIZED_DATA|pe.IMAGE_SCN_MEM_DISCARDABLE, last.rva+last.size, size, size))
	fileSize := headersSize(len(sections))
	for i := range sections {
		if sections[i].SizeOfRawData > 0 {
			sections[i].PointerToRawData = fileSize
			fileSize += sections[i].SizeOfRawData
		}
	}

	file := imageFile{make([]byte, fileSize), sections}
	for _, section := range l.loaded {
		file.write(l.rva(section.Addr), l.contents(section))
	}
	word := make([]byte, l.wordSize())
	for _, p := range pointers {
		if !p.fixed {
			p.value -= l.base
		}
		l.putWord(word, p.value)
		file.write(l.rva(p.address), word)
	}
	file.write(last.rva+last.size, relocations)

	headers := l.headers(sections)
	headers.put(file.data)
	headers.file.TimeDateStamp = crc32.ChecksumIEEE(file.data)
	headers.put(file.data)
	headers.optional.CheckSum = checksum(file.data)
	headers.put(file.data)
	return file.data, nil
}

// baseRelocations encodes the table. It is never empty, since some firmware
// takes an image without one for an image that cannot move.
func (l *layout) baseRelocations(pointers []pointer) []byte {
	kind := uint16(relocation32)
	if l.is64() {
		kind = relocation64
	}
	var table []byte
	var entries []uint16
	page := l.regions[0].rva
	endBlock := func() {
		for len(entries) == 0 || len(entries)%2 != 0 {
			entries = append(entries, relocationPadding)
		}
		table = binary.LittleEndian.AppendUint32(table, page)
		table = binary.LittleEndian.AppendUint32(table, uint32(8+2*len(entries)))
		table, _ = binary.Append(table, binary.LittleEndian, entries)
		entries = entries[:0]
	}
	for _, p := range pointers {
		if p.fixed {
			continue
		}
		rva := l.rva(p.address)
		if len(entries) > 0 && rva-page >= pageSize {
			endBlock()
		}
		page = rva &^ (pageSize - 1)
		entries = append(entries, kind|uint16(rva-page))
	}
	endBlock()
	return table
}

type imageFile struct {
	data     []byte
	sections []pe.SectionHeader32
}

// write stores data for an RVA, in as many sections as it spans.
func (f imageFile) write(rva uint32, data []byte) {
	for i := 0; len(data) > 0; i++ {
		if s := &f.sections[i]; rva-s.VirtualAddress < s.SizeOfRawData {
			n := copy(f.data[s.PointerToRawData:][rva-s.VirtualAddress:s.SizeOfRawData], data)
			rva, data = rva+uint32(n), data[n:]
		}
	}
}

// checksum is PE's: the ones' complement sum of 16-bit words, plus the length.
func checksum(data []byte) uint32 {
	var sum uint64
	for rest := data; len(rest) >= 4; rest = rest[4:] {
		sum += uint64(binary.LittleEndian.Uint32(rest))
	}
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	return uint32(sum) + uint32(len(data))
}
