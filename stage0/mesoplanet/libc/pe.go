package libc

import "encoding/binary"

// The headers are spelled out here, since debug/pe would add a DWARF reader
// and a decompressor to the firmware image.
type peHeaders struct {
	DOSMagic  [2]byte
	_         [58]byte
	PEOffset  uint32
	Signature [4]byte

	Machine, SectionCount         uint16
	_                             [3]uint32
	OptionalSize, Characteristics uint16

	Optional peOptionalHeader
	Sections [3]peSection
}

type peOptionalHeader struct {
	Magic, _                        uint16
	CodeSize, DataSize, _           uint32
	Entry, CodeBase                 uint32
	ImageBase                       uint64
	SectionAlignment, FileAlignment uint32
	_                               [4]uint32
	ImageSize, HeadersSize, _       uint32
	Subsystem, DLLCharacteristics   uint16
	_                               [4]uint64
	_, DirectoryCount               uint32
	Directories                     [16]struct{ Address, Size uint32 }
}

type peSection struct {
	Name                                [8]byte
	Size, Address, FileSize, FileOffset uint32
	_                                   [3]uint32
	Characteristics                     uint32
}

const (
	dosHeaderSize       = 64
	peFileAlignment     = 512
	machineAMD64        = 0x8664
	executableAnywhere  = 0x0022
	magicPE32Plus       = 0x20b
	efiApplication      = 10
	movableAndNX        = 0x0140
	relocationDirectory = 5
	relocation64        = 10 << 12

	sectionCode        = 0x00000020
	sectionData        = 0x00000040
	sectionDiscardable = 0x02000000
	sectionExecutable  = 0x20000000
	sectionReadable    = 0x40000000
	sectionWritable    = 0x80000000
)

func (p *program) pe() []byte {
	h := peHeaders{
		DOSMagic:        [2]byte{'M', 'Z'},
		PEOffset:        dosHeaderSize,
		Signature:       [4]byte{'P', 'E'},
		Machine:         machineAMD64,
		Characteristics: executableAnywhere,
	}
	headersSize := roundUp(binary.Size(h), peFileAlignment)
	file, address := make([]byte, headersSize), p.start
	add := func(name string, characteristics uint32, contents []byte) *peSection {
		s := &h.Sections[h.SectionCount]
		*s = peSection{
			Size:            uint32(len(contents)),
			Address:         address,
			FileSize:        roundUp(len(contents), peFileAlignment),
			FileOffset:      uint32(len(file)),
			Characteristics: characteristics | sectionReadable,
		}
		copy(s.Name[:], name)
		h.SectionCount++
		file = appendPadded(file, contents, peFileAlignment)
		address += roundUp(len(contents), pageSize)
		return s
	}
	code := add(".text", sectionCode|sectionExecutable, p.code)
	data := add(".data", sectionData|sectionWritable, p.data)
	relocations := add(".reloc", sectionData|sectionDiscardable, p.relocations())

	h.Optional = peOptionalHeader{
		Magic:              magicPE32Plus,
		CodeSize:           code.FileSize,
		DataSize:           data.FileSize + relocations.FileSize,
		Entry:              p.start,
		CodeBase:           code.Address,
		SectionAlignment:   pageSize,
		FileAlignment:      peFileAlignment,
		ImageSize:          address,
		HeadersSize:        headersSize,
		Subsystem:          efiApplication,
		DLLCharacteristics: movableAndNX,
		DirectoryCount:     uint32(len(h.Optional.Directories)),
	}
	h.OptionalSize = uint16(binary.Size(h.Optional))
	directory := &h.Optional.Directories[relocationDirectory]
	directory.Address, directory.Size = relocations.Address, relocations.Size
	copy(file, encode(h))
	return file
}

// relocations has a block for each page with pointers. The library's own
// arrays see to it that there is one.
func (p *program) relocations() (table []byte) {
	for rest := p.pointers; len(rest) > 0; {
		page := rest[0] &^ (pageSize - 1)
		var entries []byte
		for ; len(rest) > 0 && rest[0]-page < pageSize; rest = rest[1:] {
			entries = binary.LittleEndian.AppendUint16(entries, relocation64|uint16(rest[0]-page))
		}
		block := appendPadded(make([]byte, 8), entries, 4)
		copy(block, encode([2]uint32{page, uint32(len(block))}))
		table = append(table, block...)
	}
	return table
}
