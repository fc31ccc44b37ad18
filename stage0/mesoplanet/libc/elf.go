package libc

import "encoding/binary"

type elfHeaders struct {
	File     elfFileHeader
	Segments [3]elfSegment
}

type elfFileHeader struct {
	Identity                        [16]byte
	Type, Machine                   uint16
	Version                         uint32
	Entry, SegmentsOffset, _        uint64
	_                               uint32
	Size, SegmentSize, SegmentCount uint16
	_                               [3]uint16
}

type elfSegment struct {
	Type, Flags                                   uint32
	Offset, Address, _, FileSize, Size, Alignment uint64
}

const (
	// elfIdentity says 64 bits, little-endian, version 1.
	elfIdentity   = "\x7fELF\x02\x01\x01"
	elfExecutable = 2
	elfAMD64      = 62

	segmentLoad  = 1
	segmentStack = 0x6474e551

	segmentExecutable = 1
	segmentWritable   = 2
	segmentReadable   = 4
)

func (p *program) elf() []byte {
	load := func(flags, address uint32, contents []byte) elfSegment {
		return elfSegment{
			Type: segmentLoad, Flags: flags | segmentReadable, Alignment: pageSize,
			Offset: uint64(address - linuxBase), Address: uint64(address),
			FileSize: uint64(len(contents)), Size: uint64(len(contents)),
		}
	}
	h := elfHeaders{Segments: [...]elfSegment{
		load(segmentExecutable, p.start, p.code),
		load(segmentWritable, p.dataStart(), p.data),
		{Type: segmentStack, Flags: segmentReadable | segmentWritable},
	}}
	size := binary.Size(h.File)
	h.File = elfFileHeader{
		Type: elfExecutable, Machine: elfAMD64, Version: 1, Entry: uint64(p.start),
		Size: uint16(size), SegmentsOffset: uint64(size),
		SegmentSize: uint16(binary.Size(h.Segments[0])), SegmentCount: uint16(len(h.Segments)),
	}
	copy(h.File.Identity[:], elfIdentity)
	file := appendPadded(nil, encode(h), pageSize)
	return append(appendPadded(file, p.code, pageSize), p.data...)
}
