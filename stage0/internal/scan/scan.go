// Package scan finds the ends of words and comments, eight bytes at a time.
// The runs are short, so this beats a call to the vector code in package
// bytes, which is also slow under emulation.
package scan

import (
	"encoding/binary"
	"math/bits"
)

const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte
)

// below sets the high bit of the first byte of word that is under limit, and
// of no earlier byte.
func below(word, limit uint64) uint64 { return (word - limit*everyByte) &^ word & highBits }

// IsSpace reports whether c is a blank or a line end.
func IsSpace(c byte) bool { return c <= ' ' && 1<<c&uint64(1<<' '|1<<'\t'|1<<'\n'|1<<'\r') != 0 }

// WordEnd returns the offset of the first blank or line end from i on, or len(text).
func WordEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if found := below(binary.LittleEndian.Uint64(text[i:i+8]), ' '+1); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for i < len(text) && !IsSpace(text[i]) {
		i++
	}
	return i
}

// LabelEnd is [WordEnd] for the name of a label, which ">" ends too.
func LabelEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		if found := below(word, ' '+1) | below(word^'>'*everyByte, 1); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for i < len(text) && !IsSpace(text[i]) && text[i] != '>' {
		i++
	}
	return i
}

// LineEnd returns the offset of the first LF or CR from i on, or len(text).
func LineEnd(text []byte, i int) int {
	for ; i < len(text); i++ {
		for ; i+8 <= len(text); i += 8 {
			if found := below(binary.LittleEndian.Uint64(text[i:i+8]), '\r'+1); found != 0 {
				i += bits.TrailingZeros64(found) / 8
				break
			}
		}
		if i == len(text) || text[i] == '\n' || text[i] == '\r' {
			break
		}
	}
	return i
}

// LoneCR is the cause of refusing what [TextFollowsCR] finds.
const LoneCR = "a CR without LF is inside this comment, so the original would skip the text after it; end lines with LF or CRLF"

// TextFollowsCR reports whether more than space lies between the line end at i
// and the next LF. Some tools end a comment only at LF, and would lose that text.
func TextFollowsCR(text []byte, i int) bool {
	for ; i < len(text) && text[i] != '\n'; i++ {
		if !IsSpace(text[i]) {
			return true
		}
	}
	return false
}
