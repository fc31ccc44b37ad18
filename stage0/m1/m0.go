package m1

import (
	"bytes"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/target"
)

// translateM0 writes a token a line. A definition acts on what follows it.
func (a *assembler) translateM0(l *lexer) (err error) {
	l.isM0 = true
	for err == nil {
		switch l.next() {
		case endOfFile:
			return nil
		case fault:
			return l.err
		case rawString:
			a.out = append(a.out, l.contents()...)
		case byteString:
			err = a.appendString(l, "")
		case word:
			token := l.token()
			if string(token) == defineKeyword {
				var name, value []byte
				if name, value, err = l.definition(); err == nil {
					a.define(name, value)
				}
				continue
			}
			if id, ok := a.macros.Find(token); ok {
				a.out = append(a.out, a.values[id]...)
			} else {
				err = a.wordM0(l)
			}
		}
		if a.out = append(a.out, '\n'); len(a.out) >= flushSize && err == nil {
			err = a.flush(l)
		}
	}
	return err
}

// wordM0 translates a word that is no macro. M0 takes any first character for
// the sigil of a number, and passes on all that it does not understand.
func (a *assembler) wordM0(l *lexer) error {
	token := l.token()
	sigil, digits := token[0], token[1:]
	value, ok := parseM0Number(digits)
	switch startsWithZero := len(digits) > 0 && digits[0] == '0'; {
	case startsWithZero && !ok:
		return l.errorf("malformed number %s; M0 takes 10, -10 or 0xA, with upper-case digits", diag.Quote(token))
	case value == 0 && !startsWithZero:
		a.out = append(a.out, token...)
	case sigil == '%':
		a.appendNumber(l, value, 4)
	case sigil == '@':
		a.appendNumber(l, value, 2)
	default:
		start := len(a.out)
		a.appendNumber(l, value, 1)
		if written := a.out[start:]; sigil != '!' && !bytes.Equal(written, token) {
			a.warnf(l, "M0 reads %s as a number with the sigil %c, and writes the one byte %s", diag.Quote(token), sigil, written)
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
