package m1

import (
	"bytes"

	"efiloader/stage0/internal/scan"
	"efiloader/stage0/internal/source"
)

type kind uint8

const (
	endOfFile kind = iota // or a fault, if lexer.err is set
	word
	keyword    // DEFINE
	rawString  // 'text'
	byteString // "text"
)

// A lexer steps through the tokens of one file. The text of a token lasts
// only until the next one is read.
type lexer struct {
	in   *source.Reader
	isM0 bool // only LF ends a comment, and a definition may span lines

	start, end int  // of the token in the window, with its quotes
	broke      bool // a line ended between the token and the one before
	err        error
}

func (l *lexer) token() []byte    { return l.in.Text[l.start:l.end] }
func (l *lexer) contents() []byte { return l.in.Text[l.start+1 : l.end-1] }

func (l *lexer) errorf(format string, args ...any) error {
	return l.in.Errorf(l.in.At(l.start), format, args...)
}

func (l *lexer) warnf(format string, args ...any) { l.in.Warnf(l.in.At(l.start), format, args...) }

func (l *lexer) next() kind {
	l.broke = false
	for {
		text := l.in.Text
		for i := l.end; i < len(text); i++ {
			switch c := text[i]; c {
			case ' ', '\t':
			case '\n', '\r':
				l.broke = true
			case '#', ';':
				i, l.broke = scan.LineEnd(text, i), true
				if l.isM0 && scan.TextFollowsCR(text, i) {
					l.err = l.in.Errorf(l.in.At(i), scan.LoneCR)
					return endOfFile
				}
			case '"', '\'':
				return l.quoted(i)
			default:
				l.start, l.end = i, scan.WordEnd(text, i)
				if string(text[i:l.end]) == "DEFINE" {
					return keyword
				}
				return word
			}
		}
		if !l.in.Advance(len(text)) {
			return endOfFile
		}
		l.start, l.end = 0, 0
	}
}

func (l *lexer) quoted(start int) kind {
	quote := l.in.Text[start]
	for l.start = start; ; l.start = 0 {
		if length := bytes.IndexByte(l.in.Text[l.start+1:], quote); length >= 0 {
			l.end = l.start + length + 2
			break
		}
		if !l.in.Advance(l.start) {
			l.err = l.errorf("unterminated string: no closing %c", quote)
			return endOfFile
		}
	}
	if quote == '"' {
		return byteString
	}
	return rawString
}

// operand steps to the name or the value of the DEFINE at a position.
func (l *lexer) operand(define source.Position) (kind, error) {
	kind := l.next()
	if l.err == nil && (kind == endOfFile || l.broke && !l.isM0) {
		return kind, l.in.Errorf(define, "DEFINE needs a name and a value on its line")
	}
	return kind, l.err
}
