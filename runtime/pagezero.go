package runtime

// System code: Go relies on a fault to notice a nil dereference, but firmware
// maps page zero. The firmware's own tables are changed, in place, so that
// what it does to them meanwhile is kept.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

var (
	pageZeroEntry    uintptr // its address; 0 if the firmware has unmapped the page itself
	pageZeroOpen     bool
	pageZeroHeldOpen bool

	// The large pages that were split to reach it, by level.
	splitPages [4]struct {
		place uintptr
		large pageEntry
	}
)

func findPageZero() {
	place := &pageEntry(readCR3()).table()[0]
	for level := pagingLevels(); level > 1 && place.present(); level-- {
		if *place&pageLarge != 0 {
			splitPage(place, level)
		}
		place = &place.table()[0]
	}
	if place.present() {
		pageZeroEntry, pageZeroOpen = uintptr(unsafe.Pointer(place)), true
	}
}

// piece is entry i of the table that maps the same as a large page.
func piece(large pageEntry, level, i int) pageEntry {
	if level == 2 {
		large &^= pageLarge
	}
	return large + pageEntry(uintptr(i)*entrySpan(level-1))
}

func splitPage(place *pageEntry, level int) {
	// The firmware's kind of memory, since the table stays if the firmware comes to use it.
	address := mustAllocate(efi.BootServicesData, efi.PageSize, anyAddress)
	if *place&pageLarge == 0 { // Protecting the new page made the firmware split this one.
		freePages(address, efi.PageSize)
		return
	}
	table := efi.At[pageTable](address)
	for i := range table {
		table[i] = piece(*place, level, i)
	}
	splitPages[level].place, splitPages[level].large = uintptr(unsafe.Pointer(place)), *place
	storeProtected(place, pageEntry(address)|pagePresent|pageWritable)
	writeCR3(readCR3())
}

func setPageZero(open bool) (changed bool) {
	if pageZeroEntry == 0 || pageZeroOpen == open {
		return false
	}
	pageZeroOpen = open
	entry := efi.At[pageEntry](pageZeroEntry)
	if open {
		storeProtected(entry, *entry|pagePresent)
	} else {
		storeProtected(entry, *entry&^pagePresent)
	}
	invalidatePage(0)
	return true
}

func openPageZero() bool { return setPageZero(true) }
func closePageZero()     { setPageZero(false) }

// guardPageZero closes the page again after other code has had it opened.
func guardPageZero() {
	if pageZeroOpen && !pageZeroHeldOpen {
		closePageZero()
	}
}

func restorePageZero() {
	openPageZero()
	for level, split := range splitPages {
		if split.place == 0 {
			continue
		}
		place := efi.At[pageEntry](split.place)
		table := *place
		for i, entry := range table.table() {
			if (entry^piece(split.large, level, i))&^(pageAccessed|pageDirty) != 0 {
				return
			}
		}
		storeProtected(place, split.large)
		writeCR3(readCR3())
		freePages(table.address(), efi.PageSize)
	}
}
