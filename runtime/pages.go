package runtime

// System code: memory from the firmware.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

const anyAddress = ^uintptr(0)

// tryAllocate returns 0 if there are no such pages at or below limit.
func tryAllocate(kind efi.MemoryType, size, limit uintptr) uintptr {
	how := efi.AllocateMaxAddress
	if limit == anyAddress {
		how = efi.AllocateAnyPages
	}
	address := limit
	if callFirmware(bootServices().AllocatePages, uintptr(how), uintptr(kind), efi.Pages(size), uintptr(unsafe.Pointer(&address))).Failed() {
		return 0
	}
	return address
}

func mustAllocate(kind efi.MemoryType, size, limit uintptr) uintptr {
	for {
		if address := tryAllocate(kind, size, limit); address != 0 {
			return address
		}
		if !spendOne() {
			fatal("out of memory: the firmware has no pages left", efi.OutOfResources)
		}
	}
}

func allocateZeroed(size uintptr) uintptr {
	address := mustAllocate(efi.LoaderData, size, anyAddress)
	clear(efi.SliceAt[byte](address, size))
	return address
}

func freePages(address, size uintptr) {
	callFirmware(bootServices().FreePages, address, efi.Pages(size))
}

// The blocks that the start-up takes.
var (
	heldBlocks [12]struct{ address, size uintptr }
	heldCount  int
)

func holdUntilExit(address, size uintptr) uintptr {
	heldBlocks[heldCount].address, heldBlocks[heldCount].size = address, size
	heldCount++
	return address
}

// allocateUntilExit returns memory that is not zeroed.
func allocateUntilExit(size uintptr) uintptr {
	return holdUntilExit(mustAllocate(efi.LoaderData, size, anyAddress), size)
}

func freeHeldBlocks() {
	for _, block := range heldBlocks[:heldCount] {
		freePages(block.address, block.size)
	}
}
