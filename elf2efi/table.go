package elf2efi

import (
	"debug/elf"
	"iter"
	"math/bits"
)

// A relocation is an entry of a REL or RELA section.
type relocation struct {
	address   uint64
	kind      uint32
	symbol    uint32
	addend    uint64
	hasAddend bool // else the addend is the word at the address
}

// entries decodes a REL or RELA section.
func (p *program) entries(table *elf.Section) iter.Seq[relocation] {
	return func(yield func(relocation) bool) {
		r := relocation{hasAddend: table.Type == elf.SHT_RELA}
		word := p.wordSize()
		size := 2 * word
		if r.hasAddend {
			size += word
		}
		for data := p.contents(table); uint64(len(data)) >= size; data = data[size:] {
			r.address = p.word(data)
			if info := p.word(data[word:]); p.is64() {
				r.kind, r.symbol = elf.R_TYPE64(info), elf.R_SYM64(info)
			} else {
				r.kind, r.symbol = elf.R_TYPE32(uint32(info)), elf.R_SYM32(uint32(info))
			}
			if r.hasAddend {
				r.addend = p.word(data[2*word:])
			}
			if !yield(r) {
				return
			}
		}
	}
}

// packedAddresses decodes a RELR section. An even word is an address; an odd
// one is a bitmap of the words that follow what came before.
func (p *program) packedAddresses(table *elf.Section) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		word := p.wordSize()
		var next uint64
		for data := p.contents(table); uint64(len(data)) >= word; data = data[word:] {
			entry := p.word(data)
			bitmap, covered := entry>>1, 8*word-1
			if entry&1 == 0 {
				next, bitmap, covered = entry, 1, 1
			}
			for ; bitmap != 0; bitmap &= bitmap - 1 {
				if !yield(next + uint64(bits.TrailingZeros64(bitmap))*word) {
					return
				}
			}
			next += covered * word
		}
	}
}
