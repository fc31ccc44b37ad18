package loader

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"
)

// peHeader is the PE signature, the file header and the start of the PE32+
// optional header. Package debug/pe would bring in DWARF and zlib.
type peHeader struct {
	Signature        [4]byte
	Machine          uint16
	_                uint16
	TimeDateStamp    uint32
	_                [12]byte
	Magic            uint16
	_                [30]byte
	SectionAlignment uint32
	_                [20]byte
	SizeOfImage      uint32
	_                [8]byte
	Subsystem        uint16
}

const (
	peOffsetField = 0x3c
	machineAMD64  = 0x8664

	subsystemApplication   = 10
	subsystemRuntimeDriver = 12
)

// readHeader says in words why a file cannot be an image for this machine.
func readHeader(file []byte) (header peHeader, err error) {
	switch {
	case len(file) == 0:
		return header, errors.New("not an EFI program: the file is empty")
	case bytes.HasPrefix(file, []byte("\x7fELF")):
		return header, errors.New("not an EFI program: it is an ELF file, not a PE image")
	case !bytes.HasPrefix(file, []byte("MZ")):
		return header, errors.New("not an EFI program: it is no PE image")
	}
	offset := len(file)
	if len(file) >= peOffsetField+4 {
		offset = min(int(binary.LittleEndian.Uint32(file[peOffsetField:])), len(file))
	}
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&header)), unsafe.Sizeof(header))
	switch {
	case copy(raw, file[offset:]) < len(raw) || string(header.Signature[:]) != "PE\x00\x00":
		return header, errors.New("not an EFI program: its PE header is missing or cut short")
	case header.Machine != machineAMD64:
		return header, fmt.Errorf("the image is for another processor (PE machine %#x), not amd64", header.Machine)
	case header.Subsystem < subsystemApplication || header.Subsystem > subsystemRuntimeDriver:
		return header, fmt.Errorf("not an EFI program: it is a PE image for another system (subsystem %d)", header.Subsystem)
	}
	return header, nil
}

// isStage0 recognises the headers that stage0 writes: no linker aligns sections to one byte.
func (h peHeader) isStage0() bool {
	return h.SectionAlignment == 1 && h.Subsystem == subsystemApplication
}
