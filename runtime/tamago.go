//go:build tamago

package runtime

// System code: the back end for the TamaGo compiler.

import "efiloader/runtime/efi"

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
	largest := uintptr(3 * largestHeap)
	for ; largest > smallestHeap; largest -= largest / 8 {
		if address := tryAllocate(efi.LoaderData, largest, addressLimit); address != 0 {
			freePages(address, largest)
			break
		}
	}
	heapSize = efi.Pages(max(largest/3, smallestHeap)) * efi.PageSize
	heapStart = holdUntilExit(mustAllocate(efi.LoaderData, heapSize, addressLimit), heapSize)
	return heapStart + heapSize - efi.PageSize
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
