//go:build tamago

package runtime

// System code: the back end for the TamaGo compiler.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	// TamaGo's addresses have 32 bits.
	addressLimit = 1<<32 - 1

	smallestHeap = 24 << 20
	largestHeap  = 1 << 30
)

var heapStart, heapSize uintptr

// prepareBackEnd takes the heap, which ends with the stack. It can never grow,
// and is lost to children, so it gets a third of the largest free block.
func prepareBackEnd() (stack uintptr) {
	if LoadedImage().ImageBase+LoadedImage().ImageSize > addressLimit {
		fatal("an image built by TamaGo cannot run above 4 GiB", efi.Unsupported)
	}
	heapSize = efi.Pages(min(max(largestFreeBlock()/3, smallestHeap), largestHeap)) * efi.PageSize
	heapStart = holdUntilExit(mustAllocate(efi.LoaderData, heapSize, addressLimit), heapSize)
	return heapStart + heapSize - efi.PageSize
}

// largestFreeBlock is 0 if the firmware gives no map.
func largestFreeBlock() (largest uintptr) {
	const room = 128 << 10
	var key, stride, version uintptr
	buffer, size := mustAllocate(efi.LoaderData, room, anyAddress), uintptr(room)
	status := callFirmware(bootServices().GetMemoryMap, uintptr(unsafe.Pointer(&size)), buffer,
		uintptr(unsafe.Pointer(&key)), uintptr(unsafe.Pointer(&stride)), uintptr(unsafe.Pointer(&version)))
	for offset := uintptr(0); offset < size && !status.Failed(); offset += stride {
		if r := efi.At[efi.MemoryDescriptor](buffer + offset); r.Type == efi.ConventionalMemory && r.PhysicalStart < addressLimit {
			largest = max(largest, min(r.NumberOfPages*efi.PageSize, addressLimit-r.PhysicalStart))
		}
	}
	freePages(buffer, room)
	return largest
}

func releaseBackEnd() {}

func backHeap(uintptr) bool { return false }

func handleSystemCall(f *frame) { f.rax = sharedSystemCall(f.rax, f.rdi, f.rsi, f.rdx) }

// raisePanic makes the faulting instruction seem to have called sigpanic.
func raisePanic(f *frame, vector uintptr) {
	if f.rsp-heapStart >= heapSize-bootStackSize || vector != vectorPageFault && vector != vectorProtection {
		fatalTrap(f, vector)
	}
	f.rsp -= wordSize
	*efi.At[uintptr](f.rsp), f.rip = f.rip, sigpanicEntry()
}

func sigpanicEntry() uintptr
