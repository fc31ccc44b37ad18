package uefi

import (
	"unicode/utf16"
	"unsafe"
)

// Encode returns text as the firmware's UTF-16, with a final NUL.
func Encode(text string) []uint16 { return utf16.Encode([]rune(text + "\x00")) }

// Decode returns the firmware's UTF-16 as text, up to any NUL.
func Decode(units []uint16) string {
	for i, unit := range units {
		if unit == 0 {
			units = units[:i]
			break
		}
	}
	return string(utf16.Decode(units))
}

// Bytes views UTF-16 as the bytes that the firmware stores.
func Bytes(units []uint16) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(units))), 2*len(units))
}

// Units views bytes as UTF-16.
func Units(data []byte) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/2)
}
