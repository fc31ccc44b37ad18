package m1

import (
	"bytes"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/target"
)

// translateM0 writes a token a line. A definition acts on what follows it.
func (a *assembler) translateM0() (err error) {
	for err == nil {
		switch a.next() {
		case endOfFile:
			return a.err
		case rawString:
			a.out = append(a.out, a.contents()...)
		case byteString:
			err = a.appendString()
		case keyword:
			err = a.define()
			continue
		case word:
			if macro, ok := a.macros.Find(a.token()); ok {
				a.appendValue(macro)
			} else {
				err = a.wordM0()
			}
		}
		if a.out = append(a.out, '\n'); len(a.out) >= flushSize && err == nil {
			err = a.flush()
		}
	}
	return err
}

// wordM0 translates a word that is no macro. M0 takes any first character for
// the sigil of a number, and passes on all that it does not understand.
func (a *assembler) wordM0() error {
	token := a.token()
	sigil, digits := token[0], token[1:]
	value, ok := parseM0Number(digits)
	switch startsWithZero := len(digits) > 0 && digits[0] == '0'; {
	case startsWithZero && !ok:
		return a.errorf("malformed number %s; M0 takes 10, -10 or 0xA, with upper-case digits", diag.Quote(token))
	case value == 0 && !startsWithZero:
		a.out = append(a.out, token...)
	case sigil == '%':
		a.appendNumber(value, 4)
	case sigil == '@':
		a.appendNumber(value, 2)
	default:
		start := len(a.out)
		a.appendNumber(value, 1)
		if written := a.out[start:]; sigil != '!' && !bytes.Equal(written, token) {
			a.warnf("M0 reads %s as a number with the sigil %c, and writes the one byte %s", diag.Quote(token), sigil, written)
		}
	}
	return nil
}

func parseM0Number(text []byte) (value int64, ok bool) {
	radix, alphabet := uint64(10), "-0123456789"
	if len(text) > 1 && text[1] == 'x' {
		radix, alphabet, text = 16, "0123456789ABCDEF", text[2:]
	}
	if value, ok = target.ParseDigits(text, radix); !ok || len(bytes.TrimLeft(text, alphabet)) > 0 {
		return 0, false
	}
	return value, true
}
