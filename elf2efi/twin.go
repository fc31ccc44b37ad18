package elf2efi

import (
	"errors"
	"fmt"
	"math/bits"
)

// compare finds the program's pointers as its differences from a second link.
func (p *program) compare(rawTwin []byte) ([]pointer, error) {
	twin, err := load(rawTwin)
	if err != nil {
		return nil, fmt.Errorf("the twin: %w", err)
	}
	shift := twin.start() - p.start()
	switch {
	case !p.is64():
		return nil, errors.New("only a 64-bit program can be converted with a twin")
	case twin.Machine != p.Machine || len(twin.loaded) != len(p.loaded) || twin.Entry-p.Entry != shift:
		return nil, errors.New("the twin is another program")
	case shift == 0 || shift%pageSize != 0:
		return nil, errors.New("the twin must be linked a whole number of pages away")
	}
	// The bytes of an address below the shift's lowest bit are the same in both.
	sameBytes := bits.TrailingZeros64(shift) / 8
	var pointers []pointer
	for i, section := range p.loaded {
		other := twin.loaded[i]
		if other.Addr-section.Addr != shift || other.Size != section.Size || other.Type != section.Type {
			return nil, fmt.Errorf("the twin lays out section %s differently", section.Name)
		}
		ours, theirs := p.contents(section), twin.contents(other)
		for offset := 0; offset < len(ours); offset++ {
			if ours[offset] == theirs[offset] {
				continue
			}
			first := offset - sameBytes
			if first < 0 || first+8 > len(ours) || p.word(theirs[first:])-p.word(ours[first:]) != shift || !p.isNear(p.word(ours[first:])) {
				return nil, fmt.Errorf("the twin differs at %#x, in section %s, by something other than a 64-bit address", section.Addr+uint64(offset), section.Name)
			}
			pointers = append(pointers, pointer{address: section.Addr + uint64(first), value: p.word(ours[first:])})
			offset = first + 7
		}
	}
	return pointers, nil
}

// isNear tells a 64-bit address from a 32-bit one with other bytes after it.
// It allows for the ELF headers, which a linker maps before the first section.
func (p *program) isNear(address uint64) bool { return p.spans(address) || p.spans(address+pageSize) }
