package elf2efi

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var errInexpressible = errors.New("a PE image cannot express it (compile with -fpie and link with -pie; firmware has no thread-local storage and no ifuncs)")

// A relocator collects a program's pointers from its relocations.
type relocator struct {
	*program
	symbols  []elf.Symbol // without the null symbol
	pointers []pointer
	inGOT    map[uint64]bool // addresses that the linker has put in the global offset table
}

// relocations finds the pointers of a program. A position-independent one
// lists them all for the dynamic linker, even if it was also linked with -q.
func (p *program) relocations() ([]pointer, error) {
	r := &relocator{program: p, inGOT: map[uint64]bool{}}
	var dynamic, kept []*elf.Section
	for _, table := range p.Sections {
		switch {
		case table.Type != elf.SHT_REL && table.Type != elf.SHT_RELA && table.Type != shtRELR:
		case table.Flags&elf.SHF_ALLOC != 0:
			dynamic = append(dynamic, table)
		case p.Type == elf.ET_EXEC && int(table.Info) < len(p.Sections) && isLoaded(p.Sections[table.Info]):
			kept = append(kept, table)
		}
	}
	if p.Type == elf.ET_EXEC && kept == nil && p.mayHoldAddress() {
		return nil, errors.New("has a fixed address and no relocations: link with -pie or -q, and do not strip it afterwards")
	}
	if err := r.read(dynamic, p.DynamicSymbols, r.applyDynamic); err != nil {
		return nil, err
	}
	if err := r.read(kept, p.Symbols, r.applyKept); err != nil {
		return nil, err
	}
	r.addGOT()
	return r.pointers, nil
}

// mayHoldAddress is false only for a program that needs no relocations, for
// which ld -q leaves no trace. ARM code spells addresses in halves.
func (p *program) mayHoldAddress() bool {
	return p.Machine == elf.EM_ARM || slices.ContainsFunc(p.loaded, func(section *elf.Section) bool {
		for data := p.contents(section); len(data) >= 4; data = data[1:] {
			if uint64(binary.LittleEndian.Uint32(data)-uint32(p.start())) <= p.end()-p.start() {
				return true
			}
		}
		return false
	})
}

func (r *relocator) read(tables []*elf.Section, symbols func() ([]elf.Symbol, error), apply func(relocation, *elf.Symbol) error) (err error) {
	if tables == nil {
		return nil
	}
	if r.symbols, err = symbols(); err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return fmt.Errorf("reading the symbols: %w", err)
	}
	null := &elf.Symbol{Section: elf.SHN_ABS}
	for _, table := range tables {
		if table.Type == shtRELR {
			for address := range r.packedAddresses(table) {
				if err := r.addStored(address); err != nil {
					return fmt.Errorf("packed relocation at %#x: %w", address, err)
				}
			}
			continue
		}
		r.pointers = slices.Grow(r.pointers, int(table.FileSize/(3*r.wordSize())))
		for entry := range r.entries(table) {
			symbol := null
			if int(entry.symbol) > len(r.symbols) {
				return fmt.Errorf("relocation %s at %#x: there is no symbol %d", r.arch.nameOf(entry.kind), entry.address, entry.symbol)
			} else if entry.symbol > 0 {
				symbol = &r.symbols[entry.symbol-1]
			}
			if err := apply(entry, symbol); err != nil {
				return fmt.Errorf("relocation %s against %s at %#x: %w", r.arch.nameOf(entry.kind), r.symbolName(symbol), entry.address, err)
			}
		}
	}
	return nil
}

func (r *relocator) symbolName(symbol *elf.Symbol) string {
	switch {
	case symbol.Name != "":
		return symbol.Name
	case int(symbol.Section) < len(r.Sections):
		return r.Sections[symbol.Section].Name
	}
	return "no symbol"
}

// moves reports whether a symbol's address follows the image's.
func moves(symbol *elf.Symbol) bool {
	return symbol.Section != elf.SHN_ABS && symbol.Section != elf.SHN_UNDEF
}

func checkResolved(symbol *elf.Symbol) error {
	if symbol.Section == elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_WEAK {
		return errors.New("the symbol is undefined")
	}
	if elf.ST_TYPE(symbol.Info) == elf.STT_GNU_IFUNC {
		return errInexpressible
	}
	return nil
}

// applyDynamic does what a dynamic linker would.
func (r *relocator) applyDynamic(entry relocation, symbol *elf.Symbol) error {
	effect := r.arch.effectOf(entry.kind)
	switch effect {
	case none:
		return nil
	case inexpressible, distance, viaGOT:
		return errInexpressible
	}
	stored, err := r.wordAt(entry.address)
	if err != nil {
		return err
	}
	if !entry.hasAddend && effect != gotSlot {
		entry.addend = stored
	}
	if effect == based {
		r.pointers = append(r.pointers, pointer{address: entry.address, value: entry.addend})
		return nil
	}
	r.pointers = append(r.pointers, pointer{entry.address, symbol.Value + entry.addend, !moves(symbol)})
	return checkResolved(symbol)
}

// applyKept reads a relocation that the linker has already applied.
func (r *relocator) applyKept(entry relocation, symbol *elf.Symbol) error {
	switch r.arch.effectOf(entry.kind) {
	case none:
		return nil
	case distance:
		if entry.symbol != 0 && symbol.Section == elf.SHN_ABS && !r.spans(symbol.Value) {
			return errors.New("the distance to a fixed address changes when the image moves")
		}
	case absolute:
		if moves(symbol) {
			if err := r.addStored(entry.address); err != nil {
				return err
			}
		}
	case viaGOT:
		if moves(symbol) {
			r.inGOT[symbol.Value] = true
		}
		if r.lacksBaseRegister(entry.address) {
			return r.addStored(entry.address)
		}
	default:
		return errInexpressible
	}
	return checkResolved(symbol)
}

// lacksBaseRegister reports whether an i386 operand is the address of a slot,
// rather than its distance from a register that points to the table.
func (r *relocator) lacksBaseRegister(operand uint64) bool {
	const modeAndBase, displacementOnly = 0xc7, 0x05
	modRM, err := r.wordAt(operand - 1)
	return r.Machine == elf.EM_386 && err == nil && modRM&modeAndBase == displacementOnly
}

func (r *relocator) addStored(address uint64) error {
	value, err := r.wordAt(address)
	r.pointers = append(r.pointers, pointer{address: address, value: value})
	return err
}

// addGOT adds the slots that the linker filled, for which it keeps no relocations.
func (r *relocator) addGOT() {
	for _, section := range r.loaded {
		if !strings.HasPrefix(section.Name, ".got") {
			continue
		}
		data := r.contents(section)
		for offset := uint64(0); offset+r.wordSize() <= uint64(len(data)); offset += r.wordSize() {
			if value := r.word(data[offset:]); r.inGOT[value] {
				r.pointers = append(r.pointers, pointer{address: section.Addr + offset, value: value})
			}
		}
	}
}
