package loader

import (
	"slices"

	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// A memoryBank gets pages for served children. It keeps those that come back
// for the next child, since some firmware spends 3 ms on every MiB it frees.
type memoryBank struct {
	spare    []*uefi.Pages
	headroom uintptr
	giveWay  func()
}

// take returns data pages below 4 GiB, which M0 needs, or nil.
func (b *memoryBank) take(size uintptr) *uefi.Pages {
	for {
		best := -1
		for i, pages := range b.spare {
			if size <= pages.Size && pages.Size <= 2*size && (best < 0 || pages.Size < b.spare[best].Size) {
				best = i
			}
		}
		if best < 0 {
			return b.allocate(efi.LoaderData, size, uefi.Below4GiB)
		}
		pages := b.spare[best]
		b.spare = slices.Delete(b.spare, best, best+1)
		if pages.SetExpendable(false) {
			return pages
		}
		pages.Free()
	}
}

// allocate gives up the spare pages, and then the cache, before it returns nil.
func (b *memoryBank) allocate(kind efi.MemoryType, size, limit uintptr) *uefi.Pages {
	for _, makeRoom := range []func(){func() {}, b.release, b.giveWay} {
		makeRoom()
		if free, err := uefi.FreeMemory(); err != nil || free < size || free-size < b.headroom {
			continue
		}
		if pages, err := uefi.AllocatePages(kind, size, limit); err == nil {
			return pages
		}
	}
	return nil
}

func (b *memoryBank) give(pages *uefi.Pages) {
	const maxSpare = 256
	if len(b.spare) == maxSpare {
		b.spare[0].Free()
		b.spare = slices.Delete(b.spare, 0, 1)
	}
	pages.SetExpendable(true)
	b.spare = append(b.spare, pages)
}

// release returns the spare pages to the firmware.
func (b *memoryBank) release() {
	for _, pages := range b.spare {
		pages.Free()
	}
	b.spare = nil
}
