//go:build !tamago

package runtime

// System code: Go's address space.
//
// Go reserves far more addresses than it touches, so it gets a window of
// 512 GiB whose pages are taken from the firmware on first use. The window
// lies in the upper half, which an identity map can never need, even if the
// firmware has filled the entries. It hangs from a copy of the top-level table,
// which may be write-protected; all tables below that are shared.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	// A granule is the unit in which the window is backed.
	granuleSize     = 256 << 10
	pagesPerGranule = granuleSize / efi.PageSize
	windowLevel     = 3
	upperHalf       = 0xffff << 48
)

var (
	firmwareCR3            uintptr
	windowRoot             pageEntry
	windowStart, windowEnd uintptr
	windowUsed             uintptr // the end of what Go has reserved
)

func mapHeapWindow() {
	// Below 4 GiB, where code that starts other processors expects it.
	copyTable := func(from pageEntry) pageEntry {
		address := holdUntilExit(mustAllocate(efi.LoaderData, efi.PageSize, 1<<32-1), efi.PageSize)
		*efi.At[pageTable](address) = pageTable{}
		if from != 0 {
			*efi.At[pageTable](address) = *from.table()
		}
		return pageEntry(address) | pagePresent | pageWritable | pageOfGo
	}
	root := copyTable(pageEntry(readCR3()))
	table := root.table()
	if PagingLevels() == 5 {
		last := &table[entriesPerTable-1]
		if *last&pageOfGo == 0 {
			*last = 0
		}
		*last = copyTable(*last)
		table = last.table()
	}
	// The windows of Go parents stay, since their callbacks run on our tables.
	// The last entry is left out: addresses there look like Linux's error numbers.
	for slot := entriesPerTable/2 + 1; slot < entriesPerTable-1; slot++ {
		if table[slot]&pageOfGo == 0 {
			windowRoot = newPageTable()
			table[slot] = windowRoot | pageOfGo
			windowStart = upperHalf | uintptr(slot)*entrySpan(windowLevel+1)
			windowUsed, windowEnd = windowStart, windowStart+entrySpan(windowLevel+1)
			firmwareCR3 = readCR3()
			writeCR3(root.address() | firmwareCR3%efi.PageSize)
			return
		}
	}
	fatal("too many nested Go images", efi.OutOfResources)
}

func newPageTable() pageEntry {
	return pageEntry(allocateZeroed(efi.PageSize)) | pagePresent | pageWritable
}

// reserveHeap is mmap, for anonymous memory.
func reserveHeap(address, size, flags uintptr) uintptr {
	const fixed, anonymous = 0x10, 0x20
	switch {
	case flags&anonymous == 0:
		return errNoDevice.result()
	case flags&fixed != 0:
		return address
	case address != 0 && address != windowUsed, size > windowEnd-windowUsed:
		// Go tries its next hint, and at last takes any address.
		return errNoMemory.result()
	}
	address = windowUsed
	windowUsed += efi.Pages(size) * efi.PageSize
	return address
}

// granuleEntries returns the entries that map a granule. Unless tables may be
// created, it returns none where there is no table.
func granuleEntries(granule uintptr, create bool) []pageEntry {
	table := windowRoot
	for level := windowLevel; level > 1; level-- {
		entry := table.entryFor(granule, level)
		if !entry.present() {
			if !create {
				return nil
			}
			*entry = newPageTable()
		}
		table = *entry
	}
	return unsafe.Slice(table.entryFor(granule, 1), pagesPerGranule)
}

// backHeap resolves a page fault, if it is the first touch of a granule.
func backHeap(address uintptr) bool {
	if address < windowStart || address >= windowUsed {
		return false
	}
	entries := granuleEntries(address&^(granuleSize-1), true)
	if entries[0].present() {
		return false
	}
	memory := allocateZeroed(granuleSize)
	for i := range entries {
		entries[i] = pageEntry(memory+uintptr(i)*efi.PageSize) | pagePresent | pageWritable | pageAccessed | pageDirty
	}
	return true
}

// discardHeap makes a range read as zeros, and frees the granules that it covers.
func discardHeap(start, size uintptr) {
	end, unmapped := start+size, false
	for granule := start &^ (granuleSize - 1); granule < end; granule += granuleSize {
		entries := granuleEntries(granule, false)
		if entries == nil || !entries[0].present() {
			continue
		}
		if from, to := max(granule, start), min(granule+granuleSize, end); to-from < granuleSize {
			clear(efi.SliceAt[byte](from, to-from))
			continue
		}
		freePages(entries[0].address(), granuleSize)
		clear(entries)
		unmapped = true
	}
	if unmapped {
		writeCR3(readCR3())
	}
}

func unmapHeapWindow() {
	if firmwareCR3 != 0 {
		writeCR3(firmwareCR3)
		freeTable(windowRoot, windowLevel)
	}
}

func freeTable(table pageEntry, level int) {
	for i, entry := range table.table() {
		switch {
		case !entry.present():
		case level > 1:
			freeTable(entry, level-1)
		case i%pagesPerGranule == 0:
			freePages(entry.address(), granuleSize)
		}
	}
	freePages(table.address(), efi.PageSize)
}
