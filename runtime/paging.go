package runtime

// System code: the format of page tables.

import "efiloader/runtime/efi"

// A pageEntry is one entry of a page table, at any level.
type pageEntry uintptr

const (
	pagePresent  pageEntry = 1 << 0
	pageWritable pageEntry = 1 << 1
	pageAccessed pageEntry = 1 << 5
	pageDirty    pageEntry = 1 << 6
	pageLarge    pageEntry = 1 << 7
	pageOfGo     pageEntry = 1 << 9 // free for software: marks the heap of a Go image

	pageAddress pageEntry = 1<<52 - efi.PageSize
)

const (
	entriesPerTable = 512
	bitsPerLevel    = 9
)

type pageTable [entriesPerTable]pageEntry

func (e pageEntry) present() bool     { return e&pagePresent != 0 }
func (e pageEntry) address() uintptr  { return uintptr(e & pageAddress) }
func (e pageEntry) table() *pageTable { return efi.At[pageTable](e.address()) }

// entrySpan is the memory that one entry covers. Level 1 maps single pages.
func entrySpan(level int) uintptr { return efi.PageSize << (bitsPerLevel * (level - 1)) }

// PagingLevels is 4 or 5.
func PagingLevels() int {
	if readCR4()&cr4FiveLevels != 0 {
		return 5
	}
	return 4
}

// entryFor returns the entry for an address in the table, of the given level, that e points to.
func (e pageEntry) entryFor(address uintptr, level int) *pageEntry {
	return &e.table()[address/entrySpan(level)%entriesPerTable]
}
