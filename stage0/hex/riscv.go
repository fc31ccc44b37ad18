package hex

import (
	"cmp"
	"encoding/binary"
	"slices"

	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/source"
	"efiloader/stage0/internal/target"
)

// RISC-V scatters operands over an instruction. So a "." literal or a
// reference takes no room: it is a mask, XORed into the next four bytes that
// are written as digits.
type wordState struct {
	masks []mask
	gaps  []gap // in order, and never adjacent

	inLiteral     bool
	literalAt     source.Position
	literalOffset int
}

type mask struct{ offset, bits uint32 }

// A gap is a part of the image that masks pass over: addresses and padding.
type gap struct{ start, end uint32 }

func (w *wordState) addGap(start, end uint32) {
	if last := len(w.gaps) - 1; last >= 0 && w.gaps[last].end == start {
		w.gaps[last].end = end
	} else if start < end {
		w.gaps = append(w.gaps, gap{start, end})
	}
}

func (w *wordState) addMask(offset, bits uint32) {
	w.masks = append(names.Reserve(w.masks, 1), mask{offset, bits})
}

// beginLiteral lets the digits after a "." go to the image like any others.
func (l *linker) beginLiteral(at source.Position) {
	l.words.inLiteral, l.words.literalAt, l.words.literalOffset = true, at, len(l.image)
}

// endLiteral takes them out again, before anything depends on the address.
func (l *linker) endLiteral() error {
	w := &l.words
	if !w.inLiteral {
		return nil
	}
	w.inLiteral = false
	literal := l.image[w.literalOffset:]
	if len(literal) < 4 {
		return l.in.Errorf(w.literalAt, `"." needs 4 bytes of digits, but has %d`, len(literal))
	}
	bits := binary.BigEndian.Uint32(literal)
	if l.Order == target.LittleEndian {
		bits = binary.LittleEndian.Uint32(literal)
	}
	w.addMask(uint32(w.literalOffset), bits)
	l.image = append(l.image[:w.literalOffset], literal[4:]...)
	return nil
}

func (l *linker) fillImmediate(r *reference) error {
	distance := int32(l.offsets[r.label] - r.offset)
	var bits uint32
	var reach int32
	switch r.sigil {
	case '!':
		bits = target.ImmediateI(distance + 4) // It completes the auipc before it.
	case '~':
		bits = target.ImmediateU(distance)
	case '@':
		bits, reach = target.ImmediateB(distance), 1<<12
	case '$':
		bits, reach = target.ImmediateJ(distance), 1<<20
	}
	if reach != 0 && (distance < -reach || distance >= reach || distance&1 != 0) {
		return l.in.Errorf(r.at, "the distance of label %s is %d, but %c holds even numbers from %d to %d",
			l.quote(r), distance, r.sigil, -reach, reach-2)
	}
	l.words.addMask(r.offset, bits)
	return nil
}

func (l *linker) applyMasks() {
	for _, m := range l.words.masks {
		next, _ := slices.BinarySearchFunc(l.words.gaps, m.offset+1, func(g gap, offset uint32) int {
			return cmp.Compare(g.end, offset)
		})
		gaps := l.words.gaps[next:]
		for ; m.bits != 0; m.offset, m.bits = m.offset+1, m.bits>>8 {
			if len(gaps) > 0 && gaps[0].start <= m.offset {
				m.offset, gaps = gaps[0].end, gaps[1:]
			}
			if int(m.offset) < len(l.image) {
				l.image[m.offset] ^= byte(m.bits)
			}
		}
	}
}
