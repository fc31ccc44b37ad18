package m1

import (
	"bytes"
	"errors"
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

var errLateDefinition = errors.New("a definition follows a word that it may change")

// assembleM1 calls deliver with a function that fills the output, and again if that fails.
//
// The last definition of a name counts everywhere. Nearly every program has
// all its definitions first, and then one pass is enough. If that pass meets
// a late one, or an error that a late one could cure, the definitions are
// collected and the translation starts afresh.
func (a *assembler) assembleM1(deliver func(fill func(io.Writer) error) error) error {
	var warnings bytes.Buffer
	stderr := a.in.Warnings.Out
	defer warnings.WriteTo(stderr)
	fill := func(w io.Writer) error {
		warnings.Reset()
		a.in.Warnings, a.pending = diag.Warnings{Out: &warnings}, atStart
		if err := a.assemble(w, a.translateM1); err != nil || a.pending != atStart {
			return err
		}
		return a.errorf("there is nothing to assemble")
	}
	err := deliver(fill)
	if _, inSource := errors.AsType[*diag.Error](err); !inSource && err != errLateDefinition {
		return err
	}
	if err := a.eachFile(a.collect); err != nil {
		return err
	}
	a.collected = true
	return deliver(fill)
}

func (a *assembler) collect() (err error) {
	for err == nil {
		switch a.next() {
		case endOfFile:
			return a.err
		case keyword:
			err = a.define()
		}
	}
	return err
}

// translateM1 keeps the lines of the input, less the empty ones.
func (a *assembler) translateM1() (err error) {
	for err == nil {
		kind := a.next()
		switch {
		case kind == endOfFile:
			if a.pending == sameLine || a.pending == lineBreak {
				a.out, a.pending = append(a.out, '\n'), paid
			}
			return a.err
		case kind == keyword && a.begun && !a.collected:
			return errLateDefinition
		case kind == keyword:
			if a.pending != paid {
				a.pending = lineBreak
			}
			err = a.define()
			continue
		case a.pending == lineBreak, a.pending == sameLine && a.broke:
			a.out = append(a.out, '\n')
		case a.pending == sameLine:
			a.out = append(a.out, ' ')
		}
		a.pending = sameLine

		switch kind {
		case rawString:
			a.out = append(a.out, a.contents()...)
		case byteString:
			err = a.stringM1()
		case word:
			a.begun = true
			if macro, ok := a.macros.Find(a.token()); ok {
				a.appendValue(macro)
			} else {
				err = a.wordM1()
			}
		}
		if len(a.out) >= flushSize && err == nil {
			err = a.flush()
		}
	}
	return err
}

func (a *assembler) stringM1() error {
	err := a.appendString()
	if a.architecture == target.Knight && a.Radix == target.Hex {
		for size := len(a.contents()) + 1; size%4 != 0; size++ {
			a.out = append(a.out, "00"...)
		}
	}
	return err
}

// wordM1 translates a word that is no macro.
func (a *assembler) wordM1() error {
	token := a.token()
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
			return a.unknownWord()
		}
		sigil, digits = '$', token // A bare number has the size and range of "$".
	}

	value, ok := target.ParseNumber(digits)
	switch startsWithZero := len(digits) > 0 && digits[0] == '0'; {
	case startsWithZero && !ok:
		return a.errorf("malformed number %s; %s", diag.Quote(token), target.NumberSyntax)
	case value == 0 && !startsWithZero && len(digits) == len(token):
		return a.unknownWord()
	case value == 0 && (!startsWithZero || sigil == '<'):
		a.out = append(a.out, token...)
		return nil
	case sigil == '<':
		return a.zeros(value)
	case a.architecture == target.RISCV:
		a.numberRISCV(sigil, value)
		return nil
	}
	return a.number(sigil, value)
}

func (a *assembler) unknownWord() error {
	token := a.token()
	hint := diag.DidYouMean(string(token), a.macros.Strings(nil))
	if bytes.EqualFold(token, []byte("DEFINE")) {
		hint = "; write DEFINE in upper case"
	} else if hint == "" && len(bytes.TrimLeft(token, "0123456789ABCDEFabcdef")) == 0 {
		hint = "; put hex digits in single quotes"
	}
	return a.errorf("undefined macro %s%s", diag.Quote(token), hint)
}

func (a *assembler) number(sigil byte, value int64) error {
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
		a.appendNumber(value, 4)
		return nil
	}
	if target.Fits(value, 4) {
		value = int64(int32(value)) // 0xFFFFFFFF is a way to write -1.
	}
	if value < int64(lowest) || value > int64(highest) {
		return a.errorf("%s is out of range: this field takes %d to %d", diag.Quote(a.token()), lowest+1, min(highest, 1<<(8*size)-1))
	}
	a.appendNumber(value, size)
	return nil
}

// numberRISCV writes an immediate as a "." mask for hex2. Cutting is no fault
// there: a large number is split between "~" and another instruction.
func (a *assembler) numberRISCV(sigil byte, value int64) {
	var mask uint32
	switch sigil {
	case '!':
		mask = target.ImmediateI(int32(value))
	case '@':
		mask = target.ImmediateS(int32(value))
	case '~':
		mask = target.ImmediateU(int32(value))
	case '$':
		a.appendNumber(value, 2)
		return
	default:
		a.appendNumber(value, 4)
		return
	}
	if !target.Fits(value, 4) {
		a.warnOfCut(4)
	}
	a.out = a.AppendNumber(append(a.out, '.'), int32(mask), 4)
}

func (a *assembler) zeros(count int64) error {
	if count < 0 {
		return a.errorf("%s asks for a negative number of zero bytes", diag.Quote(a.token()))
	}
	digits := min(count, MaxOutput) * int64(a.Radix.Digits())
	err := a.checkRoom(digits)
	for ; digits > 0 && err == nil; digits-- {
		if a.out = append(a.out, '0'); len(a.out) >= flushSize {
			err = a.flush()
		}
	}
	return err
}
