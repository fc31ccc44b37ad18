package m1

import (
	"bytes"
	"io"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/target"
)

// MaxOutput is the most bytes that one run writes. Macros and "<N" let a small
// input ask for any amount.
const MaxOutput = 1 << 30

const flushSize = 64 << 10

// An assembler holds what M0 and M1 have in common.
type assembler struct {
	architecture target.Architecture
	target.Format
	warnings diag.Warnings

	macros names.Table
	values [][]byte // by macro

	w       io.Writer
	out     []byte // not yet written
	written int64

	pending separator // M1 only
}

// assemble writes the translation of each file to w.
func (a *assembler) assemble(w io.Writer, files []*diag.File, translate func(*lexer) error) error {
	size := 0
	for _, file := range files {
		size += len(file.Text)
	}
	a.w, a.out = w, make([]byte, 0, min(size, flushSize+flushSize/8))
	for _, file := range files {
		if err := translate(newLexer(file)); err != nil {
			return err
		}
	}
	_, err := w.Write(a.out)
	return err
}

// flush is called after a token once a.out has reached flushSize.
func (a *assembler) flush(l *lexer) error {
	if err := a.checkRoom(l, 0); err != nil {
		return err
	}
	_, err := a.w.Write(a.out)
	a.written += int64(len(a.out))
	a.out = a.out[:0]
	return err
}

func (a *assembler) checkRoom(l *lexer, more int64) error {
	if a.written+int64(len(a.out))+more > MaxOutput {
		return l.errorf("the output would be larger than the limit of %d bytes", MaxOutput)
	}
	return nil
}

func (a *assembler) define(name, value []byte) {
	if id, added := a.macros.Add(name); added {
		a.values = append(names.Reserve(a.values, 1), value)
	} else {
		a.values[id] = value
	}
}

// appendString writes the bytes of a double-quoted string and a zero byte,
// with gap after each.
func (a *assembler) appendString(l *lexer, gap string) error {
	text := l.contents()
	if i := bytes.IndexByte(text, 0); i >= 0 {
		return l.file.Errorf(l.start+1+i, "a zero byte cannot be inside a string")
	}
	if l.isCRLF && bytes.Contains(text, []byte("\r\n")) {
		a.warnf(l, "this string spans lines that end in CRLF, and keeps each CR")
	}
	for _, b := range text {
		a.out = append(a.Radix.AppendByte(a.out, b), gap...)
	}
	a.out = append(a.Radix.AppendByte(a.out, 0), gap...)
	return nil
}

// appendNumber writes the low bytes of value, with a warning if it has more.
func (a *assembler) appendNumber(l *lexer, value int64, size int) {
	if !target.Fits(value, size) {
		a.warnOfCut(l, size)
	}
	a.out = a.AppendNumber(a.out, int32(value), size)
}

func (a *assembler) warnOfCut(l *lexer, size int) {
	a.warnf(l, "%s is cut to %d bits", diag.Quote(l.token()), 8*size)
}

func (a *assembler) warnf(l *lexer, format string, args ...any) {
	a.warnings.Warnf(l.file, l.start, format, args...)
}
