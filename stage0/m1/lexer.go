package m1

import (
	"bytes"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/scan"
)

const defineKeyword = "DEFINE"

type kind uint8

const (
	endOfFile kind = iota
	word
	rawString  // 'text'
	byteString // "text"
	fault      // see lexer.err
)

// A lexer steps through the tokens of one file.
type lexer struct {
	file   *diag.File
	text   []byte
	isCRLF bool
	isM0   bool // only LF ends a comment, and a definition may span lines

	start, end int  // of the token, with its quotes
	broke      bool // a line ended between the token and the one before
	err        error
}

func newLexer(file *diag.File) *lexer {
	firstLine, _, _ := bytes.Cut(file.Text, []byte("\n"))
	return &lexer{file: file, text: file.Text, isCRLF: bytes.HasSuffix(firstLine, []byte("\r"))}
}

func (l *lexer) token() []byte    { return l.text[l.start:l.end] }
func (l *lexer) contents() []byte { return l.text[l.start+1 : l.end-1] }

func (l *lexer) errorf(format string, args ...any) error {
	return l.file.Errorf(l.start, format, args...)
}

func (l *lexer) next() kind {
	text := l.text
	l.broke = false
	for i := l.end; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t':
		case c == '\n' || c == '\r':
			l.broke = true
		case c == '#' || c == ';':
			i = scan.LineEnd(text, i)
			l.broke = true
			if l.isM0 && scan.TextFollowsCR(text, i) {
				l.err = l.file.Errorf(i, scan.LoneCR)
				return fault
			}
		case c == '"' || c == '\'':
			return l.quoted(i)
		default:
			l.start, l.end = i, scan.WordEnd(text, i)
			return word
		}
	}
	l.start, l.end = len(text), len(text)
	return endOfFile
}

func (l *lexer) quoted(start int) kind {
	quote := l.text[start]
	length := bytes.IndexByte(l.text[start+1:], quote)
	l.start, l.end = start, start+length+2
	switch {
	case length < 0:
		l.err = l.errorf("unterminated string: no closing %c", quote)
		return fault
	case quote == '"':
		return byteString
	}
	return rawString
}

// definition reads the two tokens after a DEFINE.
func (l *lexer) definition() (name, value []byte, err error) {
	keyword := l.start
	for _, part := range [...]*[]byte{&name, &value} {
		switch kind := l.next(); {
		case kind == fault:
			return nil, nil, l.err
		case kind == endOfFile, l.broke && !l.isM0:
			return nil, nil, l.file.Errorf(keyword, "DEFINE needs a name and a value on its line")
		case kind == word:
			*part = l.token()
		case part == &name:
			return nil, nil, l.errorf("the name in a DEFINE cannot be quoted")
		case l.isM0:
			*part = l.text[l.start : l.end-1] // M0 keeps the opening quote.
		default:
			*part = l.contents()
		}
	}
	return name, value, nil
}
