package uefi

import (
	"cmp"
	"slices"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// Pages are memory from the firmware. Unlike Go's, it has a physical address,
// and so can be kept by the firmware or given to a device.
type Pages struct {
	Address, Size uintptr
	cleanup       *runtime.Cleanup
}

// Limits for [AllocatePages]. Some disk drivers and programs cannot use memory above 4 GiB.
const (
	Below4GiB = 1<<32 - 1
	Anywhere  = ^uintptr(0)
)

// AllocatePages takes at least size bytes, not zeroed, that end at or below limit.
func AllocatePages(kind efi.MemoryType, size, limit uintptr) (*Pages, error) {
	count := efi.Pages(max(size, 1))
	address := limit
	status := runtime.Call(boot().AllocatePages, uintptr(efi.AllocateMaxAddress), uintptr(kind), count, uintptr(unsafe.Pointer(&address)))
	if err := check("AllocatePages", status); err != nil {
		return nil, err
	}
	return &Pages{address, count * efi.PageSize, runtime.AtExit(boot().FreePages, address, count)}, nil
}

// Bytes is the memory itself.
func (p *Pages) Bytes() []byte { return efi.SliceAt[byte](p.Address, p.Size) }

// Free gives the pages back.
func (p *Pages) Free() { p.cleanup.Run() }

// SetExpendable says whether the pages may be freed unasked, when Go's heap
// could not grow otherwise. It reports whether they are still held.
func (p *Pages) SetExpendable(expendable bool) bool { return p.cleanup.SetExpendable(expendable) }

// Keep copies data to pages of its own.
func Keep(data []byte) (*Pages, error) {
	pages, err := AllocatePages(efi.LoaderData, uintptr(len(data)), Below4GiB)
	if err == nil {
		clear(pages.Bytes()[copy(pages.Bytes(), data):])
	}
	return pages, err
}

func freePool(address uintptr) { runtime.Call(boot().FreePool, address) }

// MemoryMap lists the machine's memory by address.
func MemoryMap() ([]efi.MemoryDescriptor, error) {
	var size, key, stride uintptr
	var version uint32
	for {
		// Go's own memory will not do: touching it for the first time changes the map.
		buffer, err := AllocatePages(efi.LoaderData, size+4*efi.PageSize, Anywhere)
		if err != nil {
			return nil, err
		}
		defer buffer.Free()
		size = buffer.Size
		status := runtime.Call(boot().GetMemoryMap, uintptr(unsafe.Pointer(&size)), buffer.Address,
			uintptr(unsafe.Pointer(&key)), uintptr(unsafe.Pointer(&stride)), uintptr(unsafe.Pointer(&version)))
		if status == efi.BufferTooSmall {
			continue
		}
		if err := check("GetMemoryMap", status); err != nil {
			return nil, err
		}
		ranges := make([]efi.MemoryDescriptor, size/stride)
		for i := range ranges {
			ranges[i] = *efi.At[efi.MemoryDescriptor](buffer.Address + uintptr(i)*stride)
		}
		slices.SortFunc(ranges, func(a, b efi.MemoryDescriptor) int { return cmp.Compare(a.PhysicalStart, b.PhysicalStart) })
		return ranges, nil
	}
}

// FreeMemory is the number of bytes that the firmware has left.
func FreeMemory() (uintptr, error) {
	ranges, err := MemoryMap()
	var free uintptr
	for _, r := range ranges {
		if r.Type == efi.ConventionalMemory {
			free += r.NumberOfPages * efi.PageSize
		}
	}
	return free, err
}
