package target

import "math"

// NumberSyntax tells a user what [ParseNumber] takes.
const NumberSyntax = "write 10, -10, 0xA, 012 (octal) or 0b1010"

// ParseNumber reads a number of M1 or hex2. The start picks the radix (0x,
// 0b, 0 or none), one minus sign may follow that, and "_" is ignored. Past 56
// bits only the low 32 and the fact that the value is huge are kept.
func ParseNumber(text []byte) (value int64, ok bool) {
	radix := int64(10)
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
func ParseDigits(text []byte, radix int64) (value int64, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	for _, c := range text {
		if c == '_' {
			continue
		}
		digit := int64(c - '0')
		if digit > 9 {
			digit = int64((c|0x20)-'a') + 10
		}
		if digit >= radix {
			return 0, false
		}
		const huge = 1 << 56
		if value = value*radix + digit; value >= huge {
			value = huge | value&math.MaxUint32
		}
		ok = true
	}
	if negative {
		value = -value
	}
	return value, ok
}

// Fits reports whether size bytes hold value, as either a signed or an unsigned number.
func Fits(value int64, size int) bool { return -1<<(8*size-1) <= value && value < 1<<(8*size) }
