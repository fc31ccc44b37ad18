package elf2efi

import (
	"debug/pe"
	"encoding/binary"
)

const (
	magicPE32     = 0x10b
	magicPE32Plus = 0x20b
)

// A stub is the MS-DOS header, and the signature that it points to.
type stub struct {
	Magic     [2]byte
	_         [58]byte
	Offset    uint32
	Signature [4]byte
}

type headers struct {
	is64     bool
	file     pe.FileHeader
	optional pe.OptionalHeader64
	sections []pe.SectionHeader32
}

func headersSize(sections int) uint32 {
	size := binary.Size(stub{}) + binary.Size(pe.FileHeader{}) + binary.Size(pe.OptionalHeader64{}) + sections*binary.Size(pe.SectionHeader32{})
	return roundUp(uint32(size), fileAlignment)
}

// headers describes an image whose last section holds the base relocations.
func (l *layout) headers(sections []pe.SectionHeader32) *headers {
	relocations := sections[len(sections)-1]
	h := &headers{
		is64:     l.is64(),
		sections: sections,
		file: pe.FileHeader{
			Machine:          l.arch.machine,
			NumberOfSections: uint16(len(sections)),
			Characteristics:  pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE | pe.IMAGE_FILE_DEBUG_STRIPPED,
		},
		optional: pe.OptionalHeader64{
			Magic:               magicPE32Plus,
			AddressOfEntryPoint: l.rva(l.Entry),
			SectionAlignment:    uint32(l.page),
			FileAlignment:       fileAlignment,
			SizeOfImage:         roundUp(relocations.VirtualAddress+relocations.VirtualSize, uint32(l.page)),
			SizeOfHeaders:       headersSize(len(sections)),
			Subsystem:           uint16(l.subsystem),
			DllCharacteristics:  pe.IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE,
		},
	}
	o := &h.optional
	o.NumberOfRvaAndSizes = uint32(len(o.DataDirectory))
	o.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC] = pe.DataDirectory{VirtualAddress: relocations.VirtualAddress, Size: relocations.VirtualSize}
	if !l.needsExecutableStack() {
		o.DllCharacteristics |= pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT
	}
	if !h.is64 {
		h.file.Characteristics |= pe.IMAGE_FILE_32BIT_MACHINE
	}
	for _, section := range sections {
		switch {
		case section.Characteristics&pe.IMAGE_SCN_CNT_CODE != 0:
			if o.BaseOfCode == 0 {
				o.BaseOfCode = section.VirtualAddress
			}
			o.SizeOfCode += section.SizeOfRawData
		default:
			o.SizeOfInitializedData += section.SizeOfRawData
			o.SizeOfUninitializedData += section.VirtualSize - min(section.SizeOfRawData, section.VirtualSize)
		}
	}
	return h
}

func (h *headers) put(file []byte) {
	optional := encoded(h.optional)
	if !h.is64 {
		optional = encoded(narrow(h.optional))
	}
	h.file.SizeOfOptionalHeader = uint16(len(optional))
	start := stub{Magic: [2]byte{'M', 'Z'}, Signature: [4]byte{'P', 'E'}}
	start.Offset = uint32(binary.Size(start) - len(start.Signature))
	for _, part := range [][]byte{encoded(start), encoded(h.file), optional, encoded(h.sections)} {
		file = file[copy(file, part):]
	}
}

// encoded cannot fail, since every header has a fixed size.
func encoded[Header any](header Header) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, header)
	return data
}

func narrow(o pe.OptionalHeader64) pe.OptionalHeader32 {
	return pe.OptionalHeader32{
		Magic:                   magicPE32,
		SizeOfCode:              o.SizeOfCode,
		SizeOfInitializedData:   o.SizeOfInitializedData,
		SizeOfUninitializedData: o.SizeOfUninitializedData,
		AddressOfEntryPoint:     o.AddressOfEntryPoint,
		BaseOfCode:              o.BaseOfCode,
		SectionAlignment:        o.SectionAlignment,
		FileAlignment:           o.FileAlignment,
		SizeOfImage:             o.SizeOfImage,
		SizeOfHeaders:           o.SizeOfHeaders,
		CheckSum:                o.CheckSum,
		Subsystem:               o.Subsystem,
		DllCharacteristics:      o.DllCharacteristics,
		NumberOfRvaAndSizes:     o.NumberOfRvaAndSizes,
		DataDirectory:           o.DataDirectory,
	}
}
