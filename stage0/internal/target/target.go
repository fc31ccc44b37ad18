// Package target holds what M1, hex2 and blood-elf must agree on: the
// architectures, and how a number is written as digits.
package target

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"efiloader/internal/diag"
	"efiloader/internal/options"
)

// An Architecture is a machine, or several that the tools treat alike.
type Architecture uint8

// The architectures. Knight is the default of the originals.
const (
	Knight Architecture = iota
	X86
	ARMv7
	AArch64
	PPC64LE
	RISCV
)

// ArchitectureNames lists the values of --architecture.
const ArchitectureNames = "knight-native, knight-posix, x86, amd64, armv7l, aarch64, ppc64le, riscv32, riscv64"

func (a *Architecture) set(name string) error {
	switch name {
	case "knight-native", "knight-posix":
		*a = Knight
	case "x86", "amd64":
		*a = X86
	case "armv7l":
		*a = ARMv7
	case "aarch64":
		*a = AArch64
	case "ppc64le":
		*a = PPC64LE
	case "riscv32", "riscv64":
		*a = RISCV
	default:
		return fmt.Errorf("unknown architecture %s (not one of %s)%s", diag.Quote(name), ArchitectureNames,
			diag.DidYouMean(name, strings.SplitSeq(ArchitectureNames, ", ")))
	}
	return nil
}

// Option returns the row for --architecture.
func (a *Architecture) Option() options.Option { return options.Value(a.set, "-A", "--architecture") }

// A Radix is the way in which a byte is written.
type Radix uint8

// A byte is two hex, three octal or eight binary digits.
const (
	Hex Radix = iota
	Octal
	Binary
)

// Bits is the number of bits in one digit.
func (r Radix) Bits() int { return int("\x04\x03\x01"[r]) }

// Digits is the number of digits in one byte.
func (r Radix) Digits() int { return int("\x02\x03\x08"[r]) }

func (r Radix) String() string { return [...]string{"hex", "octal", "binary"}[r] }

// AppendByte appends the digits of b, in upper case.
func (r Radix) AppendByte(text []byte, b byte) []byte { return r.appendGroup(text, uint(b)) }

func (r Radix) appendGroup(text []byte, group uint) []byte {
	const digits = "0123456789ABCDEF"
	if r == Hex {
		return append(text, digits[group>>4&15], digits[group&15])
	}
	for shift := (r.Digits() - 1) * r.Bits(); shift >= 0; shift -= r.Bits() {
		text = append(text, digits[group>>shift&(1<<r.Bits()-1)])
	}
	return text
}

// A ByteOrder is the order of the bytes of a field.
type ByteOrder uint8

// The originals take an unstated order for big-endian, on every architecture.
const (
	UnstatedOrder ByteOrder = iota
	BigEndian
	LittleEndian
)

// Put fills field, of at most 4 bytes, with the low bytes of value.
func (o ByteOrder) Put(field []byte, value uint32) {
	if len(field) == 4 && o == LittleEndian {
		binary.LittleEndian.PutUint32(field, value)
		return
	}
	for i := range field {
		field[i] = byte(value >> (8 * i))
	}
	if o != LittleEndian {
		slices.Reverse(field)
	}
}

// A Format is the way in which a number is written.
type Format struct {
	Radix Radix
	Order ByteOrder
}

// FormatUsage describes the options of [Format.Options].
const FormatUsage = `
  --little-endian, --big-endian  byte order of numbers
  -O, --octal; -b, --binary      bytes as octal or binary digits, not hex`

// Options returns the rows that choose a format.
func (f *Format) Options() []options.Option {
	return []options.Option{
		options.Set(&f.Order, BigEndian, "--big-endian"),
		options.Set(&f.Order, LittleEndian, "--little-endian"),
		options.Set(&f.Radix, Octal, "-O", "--octal"),
		options.Set(&f.Radix, Binary, "-b", "--binary"),
	}
}

// AppendNumber appends the low size bytes of value as digits.
func (f Format) AppendNumber(text []byte, value int32, size int) []byte {
	// In octal the originals put 9 bits in a group, and hex2 keeps 8 of them.
	// That spelling is kept for the small negative words that survive it.
	var ninthBit uint
	if f.Radix == Octal && size == 4 && -256 <= value && value < 0 {
		ninthBit = 1 << 8
	}
	var field [4]byte
	f.Order.Put(field[:size], uint32(value))
	for _, b := range field[:size] {
		text = f.Radix.appendGroup(text, uint(b)|ninthBit)
	}
	return text
}
