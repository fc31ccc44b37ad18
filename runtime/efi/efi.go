// Package efi mirrors the tables and protocols of the UEFI specification for
// amd64. It calls nothing: package uefi wraps these layouts safely.
//
// Names are the specification's, without the EFI_ prefix and in Go's casing.
package efi

import "unsafe"

// PageSize is the unit of AllocatePages.
const PageSize = 4096

type (
	// A Handle names an image or a device.
	Handle uintptr
	// An Event can be signalled and waited for.
	Event uintptr
	// A Func is the address of code that follows the Microsoft calling convention.
	Func uintptr
)

// A GUID names a protocol, a table or a set of variables.
type GUID struct {
	Data1        uint32
	Data2, Data3 uint16
	Data4        [8]byte
}

func (g GUID) String() string {
	const digits = "0123456789abcdef"
	raw := append([]byte{
		byte(g.Data1 >> 24), byte(g.Data1 >> 16), byte(g.Data1 >> 8), byte(g.Data1),
		byte(g.Data2 >> 8), byte(g.Data2), byte(g.Data3 >> 8), byte(g.Data3),
	}, g.Data4[:]...)
	var text []byte
	for i, b := range raw {
		if i == 4 || i == 6 || i == 8 || i == 10 {
			text = append(text, '-')
		}
		text = append(text, digits[b>>4], digits[b&15])
	}
	return string(text)
}

// At views memory that Go does not manage as a T.
// Address 0 gives nil.
func At[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// SliceAt views memory that Go does not manage as count values of T.
func SliceAt[T any](address, count uintptr) []T { return unsafe.Slice(At[T](address), count) }

// StringAt views a string that ends with NUL, without the NUL. Address 0 is
// the empty string.
func StringAt(address uintptr) []uint16 {
	var length uintptr
	for address != 0 && *At[uint16](address + 2*length) != 0 {
		length++
	}
	return SliceAt[uint16](address, length)
}

// Pages is the number of pages that hold size bytes.
func Pages(size uintptr) uintptr { return size/PageSize + min(size%PageSize, 1) }
