package uefi

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// A DevicePath leads to a device or a file. It holds the nodes without the end marker.
type DevicePath []byte

const nodeHeaderSize = unsafe.Sizeof(efi.DevicePathNode{})

// DevicePathAt copies a device path out of the firmware's memory.
func DevicePathAt(address uintptr) DevicePath {
	var size uintptr
	for address != 0 {
		node := efi.At[efi.DevicePathNode](address + size)
		if node.Type == efi.EndDevicePath || uintptr(node.Length) < nodeHeaderSize {
			break
		}
		size += uintptr(node.Length)
	}
	return slices.Clone(efi.SliceAt[byte](address, size))
}

// DevicePathOf returns the path of a device.
func DevicePathOf(device efi.Handle) (DevicePath, error) {
	first, err := Protocol[efi.DevicePathNode](device, &efi.DevicePathGUID)
	return DevicePathAt(uintptr(unsafe.Pointer(first))), err
}

func (p DevicePath) withNode(kind, subType uint8, data []byte) DevicePath {
	header := binary.LittleEndian.AppendUint16([]byte{kind, subType}, uint16(int(nodeHeaderSize)+len(data)))
	return slices.Concat(p, header, data)
}

func (p DevicePath) terminated() []byte { return p.withNode(efi.EndDevicePath, efi.EndEntirePath, nil) }

// File returns the path of a file, named as in io/fs, on the volume p.
func (p DevicePath) File(name string) DevicePath {
	return p.withNode(efi.MediaDevicePath, efi.MediaFilePath, Bytes(firmwarePath(name)))
}

// FileName returns the file that p leads to, named as in io/fs, if there is one.
func (p DevicePath) FileName() string {
	var elements []string
	for len(p) > 0 {
		node := (*efi.DevicePathNode)(unsafe.Pointer(&p[0]))
		if node.Type == efi.MediaDevicePath && node.SubType == efi.MediaFilePath {
			name := Decode(Units(p[nodeHeaderSize:node.Length]))
			elements = append(elements, strings.FieldsFunc(name, func(r rune) bool { return r == '\\' || r == '/' })...)
		}
		p = p[node.Length:]
	}
	return strings.Join(elements, "/")
}

// String spells the path as the firmware does, or in hex if it cannot.
func (p DevicePath) String() string {
	handles, _ := Handles(&efi.DevicePathToTextGUID)
	for _, handle := range handles {
		if speller, err := Protocol[efi.DevicePathToText](handle, &efi.DevicePathToTextGUID); err == nil {
			text := uintptr(runtime.Call(speller.ConvertDevicePathToText, uintptr(unsafe.Pointer(&p.terminated()[0])), 1, 1))
			defer freePool(text)
			return Decode(efi.StringAt(text))
		}
	}
	return hex.EncodeToString(p)
}
