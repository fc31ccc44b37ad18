package hex

import (
	"efiloader/internal/diag"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/source"
	"efiloader/stage0/internal/target"
)

// A reference is a place in the image that waits for a label's address.
type reference struct {
	at     source.Position
	offset uint32 // in the image
	label  names.ID
	sigil  byte
	form   form
}

type form uint8

const (
	plain     form = iota
	aligned        // after "^"
	fromBase       // label>base
	immediate      // bits of the RISC-V instruction that follows
)

func fieldSize(sigil byte) int {
	switch sigil {
	case '!':
		return 1
	case '@', '$':
		return 2
	case '~':
		return 3
	}
	return 4
}

func (l *linker) resolve() error {
	for i := range l.references {
		r := &l.references[i]
		if l.offsets[r.label] == undefined {
			return l.undefinedLabel(r.label, r.at+1)
		}
		if r.form == fromBase && l.offsets[l.bases[0]] == undefined {
			return l.undefinedLabel(l.bases[0], r.at+2+source.Position(len(l.labels.Name(r.label))))
		}
		var err error
		if r.form == immediate {
			err = l.fillImmediate(r)
		} else {
			err = l.fillField(r)
		}
		if err != nil {
			return err
		}
		if r.form == fromBase {
			l.bases = l.bases[1:]
		}
	}
	l.applyMasks()
	return nil
}

func (l *linker) undefinedLabel(label names.ID, at source.Position) error {
	name := string(l.labels.Name(label))
	defined := l.labels.Strings(func(id names.ID) bool { return l.offsets[id] != undefined })
	return l.in.Errorf(at, "undefined label %s%s", diag.Quote(name), diag.DidYouMean(name, defined))
}

func (l *linker) fillField(r *reference) error {
	size := fieldSize(r.sigil)
	end := r.offset + uint32(size)
	value := l.address(l.offsets[r.label])
	switch {
	case r.form == aligned && l.architecture == target.ARMv7 && value&3 != 0:
		return l.in.Errorf(r.at, "label %s is at %#x, but after ^ it must be at a multiple of 4", l.quote(r), uint32(value))
	case r.sigil == '$' || r.sigil == '&':
		l.sawAddress = true
	case r.form == fromBase:
		value -= l.address(l.offsets[l.bases[0]])
	default:
		value = l.displacement(value, l.address(end), r.form == aligned)
	}
	if size < 4 {
		if err := l.checkRange(r, value, size); err != nil {
			return err
		}
	}
	l.Order.Put(l.image[r.offset:end], uint32(value))
	return nil
}

// displacement is how the architecture gets from the address after a field to a label.
func (l *linker) displacement(label, after int32, aligned bool) int32 {
	fromWord := label - after&^3
	switch l.architecture {
	case target.ARMv7:
		if aligned {
			return fromWord>>2 - 2
		}
		return fromWord - 8
	case target.AArch64:
		if aligned {
			return fromWord >> 2
		}
		return fromWord - 8
	case target.PPC64LE:
		if aligned {
			return fromWord | 1
		}
		return fromWord
	}
	return label - after
}

// checkRange refuses a value that its field would cut. hex2-0 cuts it, so there it only warns.
func (l *linker) checkRange(r *reference, value int32, size int) error {
	kind, lowest, highest := "distance", int32(-1)<<(8*size-1), int32(1)<<(8*size-1)-1
	if r.sigil == '$' {
		kind, lowest, highest = "address", 0, 0xFFFF
		if l.language == hex2Zero {
			value -= hex2ZeroBase // Cutting off the fixed base is the purpose of "$" there.
		}
	}
	if lowest <= value && value <= highest {
		return nil
	}
	const format = "the %s of label %s is %d, but %c holds %d to %d"
	if l.language == hex2Zero {
		l.in.Warnf(r.at, format, kind, l.quote(r), value, r.sigil, lowest, highest)
		return nil
	}
	return l.in.Errorf(r.at, format, kind, l.quote(r), value, r.sigil, lowest, highest)
}

func (l *linker) quote(r *reference) string { return diag.Quote(l.labels.Name(r.label)) }
