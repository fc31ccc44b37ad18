// Package literal reads the numbers and escapes of M2-Planet's dialect.
package literal

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Narrow cuts a constant to the 32 signed bits that the dialect has for one:
// any higher bit makes it negative.
func Narrow(value int64) int64 {
	if value>>31 != 0 {
		return value | math.MinInt32
	}
	return value
}

// Number returns the dialect's value of a word, which is 0 for anything but
// digits and underscores after an optional 0x, 0b or 0.
func Number[Text string | []byte](text Text) int64 {
	radix, start := int64(10), 0
	if len(text) > 1 && text[0] == '0' {
		switch text[1] {
		case 'x':
			radix, start = 16, 2
		case 'b':
			radix, start = 2, 2
		default:
			radix, start = 8, 1
		}
	}
	var value int64
	for i := start; i < len(text); i++ {
		if text[i] == '_' {
			continue
		}
		digit := digitValue(text[i])
		if digit >= radix {
			return 0
		}
		value = value*radix + digit
	}
	return Narrow(value)
}

// NumberInC returns the value that C gives to a word, if it is a number there.
func NumberInC(text string) (value int64, ok bool) {
	unsigned, err := strconv.ParseUint(strings.TrimRight(text, "uUlL"), 0, 64)
	return int64(unsigned), err == nil
}

const notDigit = 99

func digitValue(c byte) int64 {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return int64(c - '0')
	case 'a' <= lower && lower <= 'f':
		return int64(lower-'a') + 10
	}
	return notDigit
}

// Character decodes the character or escape that text starts with, and returns
// its length. Only a hexadecimal escape can give more than 127.
func Character(text []byte) (value int64, length int, err error) {
	if text[0] != '\\' {
		return int64(int8(text[0])), 1, nil
	}
	if len(text) == 1 {
		return 0, 0, errors.New("a backslash needs a character after it")
	}
	const letters, meanings = `abtnvfre"'\?`, "\a\b\t\n\v\f\r\x1b\"'\\?"
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return int64(meanings[i]), 2, nil
	}
	if text[1] == 'x' {
		if len(text) < 4 || digitValue(text[2]) == notDigit || digitValue(text[3]) == notDigit {
			return 0, 0, errors.New(`\x needs two hexadecimal digits in this dialect`)
		}
		return digitValue(text[2])<<4 | digitValue(text[3]), 4, nil
	}
	for length = 1; length < min(len(text), 4) && digitValue(text[length]) < 8; length++ {
		value = value<<3 | digitValue(text[length])
	}
	if length == 1 {
		return 0, 0, fmt.Errorf("a backslash before %q is not an escape", text[1])
	}
	return int64(int8(value)), length, nil
}
