package qemu

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/ulikunitz/xz/lzma"
)

// GUIDs as firmware volumes store them.
const (
	lzmaSectionGUID = "\x98\x58\x4e\xee\x14\x39\x59\x42\x9d\x6e\xdc\x7b\xd7\x94\x03\xcf"
	shellFileGUID   = "\x83\xa5\x04\x7c\x3e\x9e\x1c\x4f\xad\x65\xe0\x52\x68\xd0\xb4\xd1"
)

// What lies between a GUID and the data: the rest of a section's header, and of a file's.
const (
	sectionHeaderRest = 4
	fileHeaderRest    = 8
	fileTypeIndex     = 2
	applicationFile   = 0x09
	peSection         = 0x10
)

// Shell returns the EDK2 Shell that is built into the firmware, as an EFI application.
func (f Firmware) Shell() ([]byte, error) {
	code, err := os.ReadFile(f.Code)
	if err != nil {
		return nil, err
	}
	var volume []byte
	if _, packed, _ := bytes.Cut(code, []byte(lzmaSectionGUID)); len(packed) > sectionHeaderRest {
		reader, err := lzma.NewReader(bytes.NewReader(packed[sectionHeaderRest:]))
		if err == nil {
			volume, err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Code, err)
		}
	}
	for _, file := range afterEach(volume, shellFileGUID) {
		if len(file) > fileHeaderRest && file[fileTypeIndex] == applicationFile {
			if image := findSection(file[fileHeaderRest:], peSection); image != nil {
				return image, nil
			}
		}
	}
	return nil, fmt.Errorf("%s holds no EDK2 Shell", f.Code)
}

func afterEach(data []byte, mark string) (tails [][]byte) {
	for {
		var found bool
		if _, data, found = bytes.Cut(data, []byte(mark)); !found {
			return tails
		}
		tails = append(tails, data)
	}
}

// findSection walks a file's sections. Each starts, at a multiple of 4, with three bytes of size and one of type.
func findSection(sections []byte, wanted byte) []byte {
	const headerSize = 4
	for len(sections) > headerSize {
		header := binary.LittleEndian.Uint32(sections)
		size, kind := int(header&0xffffff), byte(header>>24)
		if size < headerSize || size+headerSize > len(sections) {
			break
		}
		if kind == wanted {
			return sections[headerSize:size]
		}
		sections = sections[(size+3)&^3:]
	}
	return nil
}
