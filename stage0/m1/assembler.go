package m1

import (
	"bytes"
	"io"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/scan"
	"efiloader/stage0/internal/target"
)

// MaxOutput is the most bytes that one run writes. Macros and "<N" let a small
// input ask for any amount.
const MaxOutput = 1 << 30

const flushSize = 64 << 10

// An assembler holds what M0 and M1 have in common.
type assembler struct {
	lexer
	architecture target.Architecture
	target.Format

	macros    names.Table
	values    []span // by macro
	valueText []byte

	w       io.Writer
	out     []byte // not yet written
	written int64

	// M1 only.
	pending   separator
	collected bool // the macros have their final values
	begun     bool // a word has been translated
}

type span struct{ start, end uint32 }

// eachFile calls parse with the lexer at the start of each input.
func (a *assembler) eachFile(parse func() error) error {
	return a.in.Each(func() error {
		a.lexer = lexer{in: a.in, isM0: a.isM0}
		return parse()
	})
}

// assemble writes the translation of each input to w.
func (a *assembler) assemble(w io.Writer, translate func() error) error {
	a.w, a.out, a.written = w, make([]byte, 0, min(a.in.Size, flushSize+flushSize/8)), 0
	if err := a.eachFile(translate); err != nil {
		return err
	}
	_, err := w.Write(a.out)
	return err
}

// flush is called after a token once a.out has reached flushSize.
func (a *assembler) flush() error {
	if err := a.checkRoom(0); err != nil {
		return err
	}
	_, err := a.w.Write(a.out)
	a.written += int64(len(a.out))
	a.out = a.out[:0]
	return err
}

func (a *assembler) checkRoom(more int64) error {
	if a.written+int64(len(a.out))+more > MaxOutput {
		return a.errorf("the output would be larger than the limit of %d bytes", MaxOutput)
	}
	return nil
}

// shortValue is the size up to which a value is copied in one move, with no call.
const shortValue = 16

// define takes the two tokens after a DEFINE.
func (a *assembler) define() error {
	at := a.in.At(a.start)
	kind, err := a.operand(at)
	if err != nil {
		return err
	}
	if kind == rawString || kind == byteString {
		return a.errorf("the name in a DEFINE cannot be quoted")
	}
	id, added := a.macros.Add(a.token())
	if added {
		a.values = append(names.Reserve(a.values, 1), span{})
	}
	if kind, err = a.operand(at); err != nil || a.collected {
		return err
	}
	value := a.token()
	if kind == rawString || kind == byteString {
		if value = value[:len(value)-1]; !a.isM0 {
			value = value[1:] // M0 keeps the opening quote.
		}
	}
	start := len(a.valueText)
	a.valueText = append(names.Reserve(a.valueText, len(value)+shortValue), value...)
	a.values[id] = span{uint32(start), uint32(len(a.valueText))}
	return nil
}

func (a *assembler) appendValue(macro names.ID) {
	value, n := a.valueText[a.values[macro].start:a.values[macro].end], len(a.out)
	if len(value) > shortValue || cap(a.out)-n < shortValue {
		a.out = append(a.out, value...)
		return
	}
	move := [shortValue]byte(value[:shortValue])
	*(*[shortValue]byte)(a.out[n : n+shortValue]) = move
	a.out = a.out[:n+len(value)]
}

// appendString writes the bytes of a double-quoted string and a zero byte.
// M1 puts a space after each.
func (a *assembler) appendString() error {
	text := a.contents()
	if i := bytes.IndexByte(text, 0); i >= 0 {
		return a.in.Errorf(a.in.At(a.start+1+i), "a zero byte cannot be inside a string")
	}
	if bytes.Contains(text, []byte("\r\n")) && bytes.HasPrefix(a.in.Text[scan.LineEnd(a.in.Text, a.end):], []byte("\r")) {
		a.warnf("this string spans lines that end in CRLF, and keeps each CR")
	}
	for i := range len(text) + 1 {
		var b byte
		if i < len(text) {
			b = text[i]
		}
		if a.out = a.Radix.AppendByte(a.out, b); !a.isM0 {
			a.out = append(a.out, ' ')
		}
	}
	return nil
}

// appendNumber writes the low bytes of value, with a warning if it has more.
func (a *assembler) appendNumber(value int64, size int) {
	if !target.Fits(value, size) {
		a.warnOfCut(size)
	}
	a.out = a.AppendNumber(a.out, int32(value), size)
}

func (a *assembler) warnOfCut(size int) {
	if !a.in.Warnings.Full() {
		a.warnf("%s is cut to %d bits", diag.Quote(a.token()), 8*size)
	}
}
