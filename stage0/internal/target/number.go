package target

import (
	"math"
	"math/bits"
)

// NumberSyntax tells a user what [ParseNumber] takes.
const NumberSyntax = "write 10, -10, 0xA, 012 (octal) or 0b1010"

// ParseNumber reads a number of M1 or hex2. The start picks the radix (0x,
// 0b, 0 or none), one minus sign may follow that, and "_" is ignored.
// M2-Planet writes some negative numbers as unsigned 64-bit ones, so those
// wrap. A wider number gives a huge value with the same low 32 bits.
func ParseNumber(text []byte) (value int64, ok bool) {
	radix := uint64(10)
	if len(text) > 1 && text[0] == '0' {
		switch text[1] {
		case 'x':
			radix, text = 16, text[2:]
		case 'b':
			radix, text = 2, text[2:]
		case '-':
			radix, text = 8, text[1:]
		default:
			radix = 8
		}
	}
	return ParseDigits(text, radix)
}

// ParseDigits is [ParseNumber] for what follows the radix prefix.
func ParseDigits(text []byte, radix uint64) (value int64, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	var sum, overflow uint64
	for _, c := range text {
		if c == '_' {
			continue
		}
		digit := uint64(c - '0')
		if digit > 9 {
			digit = uint64((c|0x20)-'a') + 10
		}
		if digit >= radix {
			return 0, false
		}
		high, low := bits.Mul64(sum, radix)
		low, carry := bits.Add64(low, digit, 0)
		sum, overflow, ok = low, overflow|high|carry, true
	}
	if overflow != 0 {
		sum = 1<<62 | sum&math.MaxUint32
	}
	if negative {
		sum = -sum
	}
	return int64(sum), ok
}

// Fits reports whether size bytes hold value, as either a signed or an unsigned number.
func Fits(value int64, size int) bool { return -1<<(8*size-1) <= value && value < 1<<(8*size) }
