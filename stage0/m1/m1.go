package m1

import (
	"bytes"
	"fmt"
	"io"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/target"
)

// A separator is what M1 owes the output before its next token.
type separator byte

const (
	atStart   separator = 0 // line ends count only once there has been a token
	sameLine  separator = ' '
	lineBreak separator = '\n'
	paid      separator = 1 // the file before has ended its last line
)

func (a *assembler) assembleM1(w io.Writer, files []*diag.File) error {
	for _, file := range files {
		if err := a.collect(newLexer(file)); err != nil {
			return err
		}
	}
	if err := a.assemble(w, files, a.translateM1); err != nil {
		return err
	}
	if a.pending == atStart {
		return fmt.Errorf("%s: there is nothing to assemble", files[len(files)-1].Name)
	}
	return nil
}

// collect records a file's definitions ahead of all translation, since the
// last one of a name counts everywhere. Most files have none, or have them
// all at the top, so it stops where no more can follow.
func (a *assembler) collect(l *lexer) error {
	for last := lastKeyword(l.text); l.end <= last; {
		switch kind := l.next(); {
		case kind == fault:
			return l.err
		case kind == word && string(l.token()) == defineKeyword:
			name, value, err := l.definition()
			if err != nil {
				return err
			}
			a.define(name, value)
		}
	}
	return nil
}

// lastKeyword is bytes.LastIndex for DEFINE, but looks at only every sixth
// byte until it meets one of those letters.
func lastKeyword(text []byte) int {
	const size = len(defineKeyword)
	const letters uint64 = 1<<('D'-'@') | 1<<('E'-'@') | 1<<('F'-'@') | 1<<('I'-'@') | 1<<('N'-'@')
	for i := len(text) - 1; i >= 0; i -= size {
		if letters>>(text[i]-'@')&1 == 0 {
			continue
		}
		for start := min(i, len(text)-size); start > i-size && start >= 0; start-- {
			if string(text[start:start+size]) == defineKeyword {
				return start
			}
		}
	}
	return -1
}

// translateM1 keeps the lines of the input, less the empty ones.
func (a *assembler) translateM1(l *lexer) (err error) {
	for err == nil {
		kind := l.next()
		switch {
		case kind == fault:
			return l.err
		case kind == endOfFile:
			if a.pending == sameLine || a.pending == lineBreak {
				a.out, a.pending = append(a.out, '\n'), paid
			}
			return nil
		case kind == word && string(l.token()) == defineKeyword:
			if a.pending != paid {
				a.pending = lineBreak
			}
			_, _, err = l.definition()
			continue
		case a.pending == lineBreak, a.pending == sameLine && l.broke:
			a.out = append(a.out, '\n')
		case a.pending == sameLine:
			a.out = append(a.out, ' ')
		}
		a.pending = sameLine

		if kind == rawString {
			a.out = append(a.out, l.contents()...)
		} else if kind == byteString {
			err = a.stringM1(l)
		} else if id, ok := a.macros.Find(l.token()); ok {
			a.out = append(a.out, a.values[id]...)
		} else {
			err = a.wordM1(l)
		}
		if len(a.out) >= flushSize && err == nil {
			err = a.flush(l)
		}
	}
	return err
}

func (a *assembler) stringM1(l *lexer) error {
	err := a.appendString(l, " ")
	if a.architecture == target.Knight && a.Radix == target.Hex {
		for size := len(l.contents()) + 1; size%4 != 0; size++ {
			a.out = append(a.out, "00"...)
		}
	}
	return err
}

// wordM1 translates a word that is no macro.
func (a *assembler) wordM1(l *lexer) error {
	token := l.token()
	sigil, digits := token[0], token[1:]
	switch sigil {
	case '!', '@', '$', '~', '%', '&', '<':
		if sigil != '&' || a.architecture != target.RISCV {
			break
		}
		fallthrough
	case ':', '^':
		a.out = append(a.out, token...)
		return nil
	default:
		if a.architecture != target.Knight {
			return a.unknownWord(l)
		}
		sigil, digits = '$', token // A bare number has the size and range of "$".
	}

	value, ok := target.ParseNumber(digits)
	switch startsWithZero := len(digits) > 0 && digits[0] == '0'; {
	case startsWithZero && !ok:
		return l.errorf("malformed number %s; %s", diag.Quote(token), target.NumberSyntax)
	case value == 0 && !startsWithZero && len(digits) == len(token):
		return a.unknownWord(l)
	case value == 0 && (!startsWithZero || sigil == '<'):
		a.out = append(a.out, token...)
		return nil
	case sigil == '<':
		return a.zeros(l, value)
	case a.architecture == target.RISCV:
		a.numberRISCV(l, sigil, value)
		return nil
	}
	return a.number(l, sigil, value)
}

func (a *assembler) unknownWord(l *lexer) error {
	token := l.token()
	hint := diag.DidYouMean(string(token), a.macros.Strings(nil))
	if bytes.EqualFold(token, []byte(defineKeyword)) {
		hint = "; write DEFINE in upper case"
	} else if hint == "" && len(bytes.TrimLeft(token, "0123456789ABCDEFabcdef")) == 0 {
		hint = "; put hex digits in single quotes"
	}
	return l.errorf("undefined macro %s%s", diag.Quote(token), hint)
}

func (a *assembler) number(l *lexer, sigil byte, value int64) error {
	// The original's ranges are wider than the fields by one at each end.
	var size int
	var lowest, highest int32
	switch sigil {
	case '!':
		size, lowest, highest = 1, -129, 256
	case '@':
		size, lowest, highest = 2, -32769, 32768
	case '$':
		size, lowest, highest = 2, -32769, 65536
	case '~':
		size, lowest, highest = 3, -8388609, 8388608
	default:
		a.appendNumber(l, value, 4)
		return nil
	}
	if target.Fits(value, 4) {
		value = int64(int32(value)) // 0xFFFFFFFF is a way to write -1.
	}
	if value < int64(lowest) || value > int64(highest) {
		return l.errorf("%s is out of range: this field takes %d to %d", diag.Quote(l.token()), lowest+1, min(highest, 1<<(8*size)-1))
	}
	a.appendNumber(l, value, size)
	return nil
}

// numberRISCV writes an immediate as a "." mask for hex2. Cutting is no fault
// there: a large number is split between "~" and another instruction.
func (a *assembler) numberRISCV(l *lexer, sigil byte, value int64) {
	var mask uint32
	switch sigil {
	case '!':
		mask = target.ImmediateI(int32(value))
	case '@':
		mask = target.ImmediateS(int32(value))
	case '~':
		mask = target.ImmediateU(int32(value))
	case '$':
		a.appendNumber(l, value, 2)
		return
	default:
		a.appendNumber(l, value, 4)
		return
	}
	if !target.Fits(value, 4) {
		a.warnOfCut(l, 4)
	}
	a.out = a.AppendNumber(append(a.out, '.'), int32(mask), 4)
}

func (a *assembler) zeros(l *lexer, count int64) error {
	if count < 0 {
		return l.errorf("%s asks for a negative number of zero bytes", diag.Quote(l.token()))
	}
	digits := min(count, MaxOutput) * int64(a.Radix.Digits())
	err := a.checkRoom(l, digits)
	for ; digits > 0 && err == nil; digits-- {
		if a.out = append(a.out, '0'); len(a.out) >= flushSize {
			err = a.flush(l)
		}
	}
	return err
}
