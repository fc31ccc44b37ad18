package disk

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"unicode/utf16"
)

// The layouts are those of the UEFI specification, chapter 5.

const gptSignature = "EFI PART"

type guid [16]byte

// C12A7328-F81F-11D2-BA4B-00A0C93EC93B, with its first three fields little-endian.
var systemPartitionType = guid{0x28, 0x73, 0x2a, 0xc1, 0x1f, 0xf8, 0xd2, 0x11, 0xba, 0x4b, 0x00, 0xa0, 0xc9, 0x3e, 0xc9, 0x3b}

type protectiveMBR struct {
	_             [446]byte
	_             byte
	FirstCHS      [3]byte
	Type          byte
	LastCHS       [3]byte
	First, Length uint32
	_             [48]byte
	Signature     uint16
}

type gptHeader struct {
	Signature               [8]byte
	Revision, Size, CRC     uint32
	_                       uint32
	Self, Other             uint64
	FirstUsable, LastUsable uint64
	Disk                    guid
	Table                   uint64
	Entries, EntrySize      uint32
	TableCRC                uint32
}

type gptEntry struct {
	Type, Unique guid
	First, Last  uint64
	Attributes   uint64
	Name         [36]uint16
}

type gptTable [128]gptEntry

// writeGPT describes one EFI system partition. Its GUIDs come from the 32 bytes of seed.
func writeGPT(disk io.WriterAt, volumeSize int64, seed []byte) error {
	last := uint64(volumeSize+2*volumeOffset)/sectorSize - 1
	var entries gptTable
	entries[0] = gptEntry{
		Type:   systemPartitionType,
		Unique: guidFrom(seed[16:]),
		First:  volumeOffset / sectorSize,
		Last:   uint64(volumeOffset+volumeSize)/sectorSize - 1,
	}
	copy(entries[0].Name[:], utf16.Encode([]rune("EFI system partition")))
	table := encode(entries)
	tableSectors := uint64(len(table)) / sectorSize

	header := func(self, other, tableAt uint64) []byte {
		h := gptHeader{
			Signature: [8]byte([]byte(gptSignature)), Revision: 1 << 16, Size: uint32(binary.Size(gptHeader{})),
			Self: self, Other: other, FirstUsable: 2 + tableSectors, LastUsable: last - 1 - tableSectors,
			Disk:  guidFrom(seed),
			Table: tableAt, Entries: uint32(len(entries)), EntrySize: uint32(binary.Size(gptEntry{})), TableCRC: crc32.ChecksumIEEE(table),
		}
		h.CRC = crc32.ChecksumIEEE(encode(h))
		return encode(h)
	}
	mbr := protectiveMBR{FirstCHS: [3]byte{0, 2, 0}, Type: 0xee, LastCHS: [3]byte{0xff, 0xff, 0xff}, First: 1, Length: uint32(last), Signature: 0xaa55}
	for sector, data := range map[uint64][]byte{
		0:                   encode(mbr),
		1:                   header(1, last, 2),
		2:                   table,
		last - tableSectors: table,
		last:                header(last, 1, last-tableSectors),
	} {
		if _, err := disk.WriteAt(data, int64(sector)*sectorSize); err != nil {
			return err
		}
	}
	return nil
}

// guidFrom sets the version and variant bits of a random GUID.
func guidFrom(seed []byte) guid {
	g := guid(seed)
	g[7] = g[7]&0x0f | 0x40
	g[8] = g[8]&0x3f | 0x80
	return g
}

func encode[Layout protectiveMBR | gptHeader | gptTable](layout Layout) []byte {
	var data bytes.Buffer
	binary.Write(&data, binary.LittleEndian, layout)
	return data.Bytes()
}
