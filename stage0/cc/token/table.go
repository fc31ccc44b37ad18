package token

import (
	"bytes"
	"hash/fnv"
)

// A Table gives each distinct spelling a small number. It holds no pointers
// for the collector to follow.
type Table struct {
	text    []byte
	entries []entry
	slots   []Sym // open addressing; None is an empty slot
}

type entry struct{ hash, start, end uint32 }

// The hash is 32-bit FNV-1a, which a scanner can work out as it goes.
const (
	HashSeed  uint32 = 2166136261
	HashPrime uint32 = 16777619
)

// Reset leaves a table with only the spellings of the Sym constants. A new one needs it too.
func (t *Table) Reset() {
	const expected = 4096
	if len(t.slots) != 2*expected {
		*t = Table{text: make([]byte, 0, 16*expected), entries: make([]entry, 0, expected), slots: make([]Sym, 2*expected)}
	}
	clear(t.slots)
	t.text, t.entries = t.text[:0], t.entries[:0]
	for spelling := range bytes.SplitSeq([]byte(predefined), []byte(" ")) {
		t.Intern(spelling)
	}
}

// Intern returns the number of a spelling.
func (t *Table) Intern(spelling []byte) Sym {
	hash := fnv.New32a()
	hash.Write(spelling)
	return t.InternHashed(spelling, hash.Sum32())
}

// InternHashed is Intern for a spelling whose hash is known.
func (t *Table) InternHashed(spelling []byte, hash uint32) Sym {
	mask := uint32(len(t.slots) - 1)
	slot := hash & mask
	for ; t.slots[slot] != None; slot = (slot + 1) & mask {
		sym := t.slots[slot]
		if e := &t.entries[sym]; e.hash == hash && string(t.text[e.start:e.end]) == string(spelling) {
			return sym
		}
	}
	sym := Sym(len(t.entries))
	t.entries = append(t.entries, entry{hash, uint32(len(t.text)), uint32(len(t.text) + len(spelling))})
	t.text = append(t.text, spelling...)
	t.slots[slot] = sym
	if 2*len(t.entries) > len(t.slots) {
		t.grow()
	}
	return sym
}

func (t *Table) grow() {
	t.slots = make([]Sym, 4*len(t.slots))
	mask := uint32(len(t.slots) - 1)
	for sym, e := range t.entries {
		slot := e.hash & mask
		for t.slots[slot] != None {
			slot = (slot + 1) & mask
		}
		t.slots[slot] = Sym(sym)
	}
}

// Text returns a spelling, which must not be changed.
func (t *Table) Text(sym Sym) []byte {
	e := &t.entries[sym]
	return t.text[e.start:e.end]
}

// Contents returns what stands between the quotes of a string or a character.
func (t *Table) Contents(sym Sym) []byte {
	e := &t.entries[sym]
	return t.text[e.start+1 : e.end-1]
}

// Len is one more than the highest Sym so far.
func (t *Table) Len() int { return len(t.entries) }
