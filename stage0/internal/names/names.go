// Package names numbers the distinct labels or macros of a program.
//
// A built-in map would do, but looking names up is most of an assembler's
// work: this table makes no call or allocation for a name, and holds nothing
// that the collector has to scan.
package names

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// An ID stands for a name. IDs count up from 0 in order of first appearance.
type ID uint32

// A Table is a set of names, which it copies. The zero value is empty.
type Table struct {
	slots []slot   // open addressing; the length is a power of two
	text  []byte   // all the names, end to end
	ends  []uint32 // in text, by ID, after a leading 0
}

type slot struct {
	hash uint32 // 0 in an empty slot
	id   ID
}

const firstSlots = 1024

// Expect makes room in an empty table for a number of names and their total size.
func (t *Table) Expect(count, size int) {
	t.text = make([]byte, 0, size)
	t.grow(1 << bits.Len(uint(count+count/2)))
}

// Len is the number of names.
func (t *Table) Len() int { return max(len(t.ends)-1, 0) }

// Name returns the name that has an ID.
func (t *Table) Name(id ID) []byte { return t.text[t.ends[id]:t.ends[id+1]] }

// Find returns the ID of a name, if it has one.
func (t *Table) Find(name []byte) (ID, bool) {
	if t.slots == nil {
		return 0, false
	}
	place, _ := t.probe(name)
	return place.id, place.hash != 0
}

// Add returns the ID of a name, and whether this call gave it.
func (t *Table) Add(name []byte) (id ID, added bool) {
	if 4*len(t.ends) >= 3*len(t.slots) {
		t.grow(2 * len(t.slots))
	}
	place, hash := t.probe(name)
	if place.hash != 0 {
		return place.id, false
	}
	*place = slot{hash, ID(t.Len())}
	t.text = append(Reserve(t.text, len(name)+wordSize), name...)
	t.ends = append(t.ends, uint32(len(t.text)))
	return place.id, true
}

// Strings yields the names that keep accepts, or all if keep is nil.
func (t *Table) Strings(keep func(ID) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := string(t.text)
		for id := range ID(t.Len()) {
			if (keep == nil || keep(id)) && !yield(text[t.ends[id]:t.ends[id+1]]) {
				return
			}
		}
	}
}

// probe returns the slot that holds name, or the empty one where it belongs.
// It makes no calls, which are dear under emulation.
func (t *Table) probe(name []byte) (place *slot, hash uint32) {
	if cap(name) < wordSize {
		var padded [wordSize]byte
		name = padded[:copy(padded[:], name)]
	}
	sum, last := uint64(len(name))*multiplier, lastWord(name)
	for i := 0; i+wordSize < len(name); i += wordSize {
		sum = mix(sum ^ word(name, i))
	}
	hash = uint32(mix(sum^last)>>32) | 1<<31
search:
	for i := hash; ; i++ {
		place = &t.slots[i&uint32(len(t.slots)-1)]
		if place.hash == 0 {
			return place, hash
		}
		if place.hash != hash {
			continue
		}
		held := t.Name(place.id)
		if len(held) != len(name) || lastWord(held) != last {
			continue
		}
		for i := 0; i+wordSize < len(name); i += wordSize {
			if word(held, i) != word(name, i) {
				continue search
			}
		}
		return place, hash
	}
}

const (
	wordSize   = 8
	multiplier = 0x9E3779B97F4A7C15
)

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, multiplier)
	return high ^ low
}

func word(name []byte, i int) uint64 { return binary.LittleEndian.Uint64(name[i : i+wordSize]) }

// lastWord returns the last 8 bytes of name, or all of a shorter one, whose
// capacity must still be 8.
func lastWord(name []byte) uint64 {
	if len(name) >= wordSize {
		return word(name, len(name)-wordSize)
	}
	return word(name, 0) & (1<<(8*len(name)&63) - 1)
}

func (t *Table) grow(slots int) {
	old := t.slots
	t.slots = make([]slot, max(slots, firstSlots))
	t.ends = slices.Grow(t.ends, len(t.slots)*3/4-len(t.ends))
	if old == nil {
		t.ends = append(t.ends, 0)
	}
	mask := uint32(len(t.slots) - 1)
	for _, moved := range old {
		if moved.hash == 0 {
			continue
		}
		i := moved.hash
		for t.slots[i&mask].hash != 0 {
			i++
		}
		t.slots[i&mask] = moved
	}
}

// Reserve makes room for n more elements. It doubles, where append would add
// a quarter and so copy a large slice five times over.
func Reserve[E any](s []E, n int) []E {
	if cap(s)-len(s) >= n {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}
