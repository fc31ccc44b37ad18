package runtime

// System code: single pages that are unmapped so that touching them faults.
// The firmware's own tables are changed, in place, so that what it does to
// them meanwhile is kept.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

type pageGuard struct {
	address uintptr
	entry   uintptr // the address of its entry; 0 if the page was not mapped anyway
	open    bool

	// The large pages that were split to reach it, by level.
	splits [4]struct {
		place uintptr
		large pageEntry
	}
}

var (
	// Go relies on a fault to notice a nil dereference, but firmware maps page zero.
	pageZero         pageGuard
	pageZeroHeldOpen bool

	// A child that recurses without end must not run into our tables.
	stackEnd pageGuard
)

// guardPageZero closes the page again after other code has had it opened.
func guardPageZero() {
	if pageZero.open && !pageZeroHeldOpen {
		pageZero.setOpen(false)
	}
}

func (g *pageGuard) install() {
	place := pageEntry(readCR3()).entryFor(g.address, PagingLevels())
	for level := PagingLevels(); level > 1 && place.present(); level-- {
		if *place&pageLarge != 0 {
			g.split(place, level)
		}
		place = place.entryFor(g.address, level-1)
	}
	if place.present() {
		g.entry, g.open = uintptr(unsafe.Pointer(place)), true
		g.setOpen(false)
	}
}

// piece is entry i of the table that maps the same as a large page.
func piece(large pageEntry, level, i int) pageEntry {
	if level == 2 {
		large &^= pageLarge
	}
	return large + pageEntry(uintptr(i)*entrySpan(level-1))
}

func (g *pageGuard) split(place *pageEntry, level int) {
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
	g.splits[level].place, g.splits[level].large = uintptr(unsafe.Pointer(place)), *place
	storeProtected(place, pageEntry(address)|pagePresent|pageWritable)
	writeCR3(readCR3())
}

func (g *pageGuard) setOpen(open bool) (changed bool) {
	if g.entry == 0 || g.open == open {
		return false
	}
	g.open = open
	entry := efi.At[pageEntry](g.entry)
	if open {
		storeProtected(entry, *entry|pagePresent)
	} else {
		storeProtected(entry, *entry&^pagePresent)
	}
	invalidatePage(g.address)
	return true
}

// remove joins the large pages again, unless their pieces have come to differ.
func (g *pageGuard) remove() {
	g.setOpen(true)
	for level, split := range g.splits {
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
