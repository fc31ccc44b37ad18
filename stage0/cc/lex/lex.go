// Package lex cuts a source file into tokens.
package lex

import (
	"bytes"

	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// A Context is what all the stages of one compilation share.
type Context struct {
	*source.Set
	Symbols   *token.Table
	MaxString int // a word or a string must be shorter than this

	IgnoredInclude bool // which may be why a name is not declared
}

// A Lexer reads one file.
type Lexer struct {
	*Context
	file  *source.File
	at    int
	ended bool
}

// New returns a lexer at the start of file.
func New(context *Context, file *source.File) *Lexer { return &Lexer{Context: context, file: file} }

var punctuation = [256]token.Sym{
	'(': token.LeftParen, ')': token.RightParen, '[': token.LeftBracket, ']': token.RightBracket,
	'{': token.LeftBrace, '}': token.RightBrace, ',': token.Comma, ';': token.Semicolon,
	':': token.Colon, '?': token.Question, '.': token.Dot, '~': token.Tilde,
}

// shortOperators spares the commonest operators a search of the table.
var shortOperators = [256]token.Sym{
	'=': token.Assign, '*': token.Star, '+': token.Plus, '-': token.Minus, '<': token.Less, '>': token.Greater, '!': token.Not,
}

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// Read fills buffer with the next tokens, and returns none at the end of the
// file. The last line always ends in a newline.
func (l *Lexer) Read(buffer []token.Token) []token.Token {
	text, base, at, n := l.file.Text, l.file.Base, l.at, 0
	for n < len(buffer) && at < len(text) {
		c, start := text[at], at
		at++
		if c == ' ' || c == '\t' {
			continue
		}
		t := token.Token{Sym: punctuation[c], Pos: base + source.Pos(start)}
		switch {
		case t.Sym != token.None:
		case c == '\n':
			t.Sym, t.Class = token.LineFeed, token.Newline
		case inWord(c):
			hash := token.HashSeed
			for at = start; at < len(text) && inWord(text[at]); at++ {
				hash = (hash ^ uint32(text[at])) * token.HashPrime
			}
			l.checkLength(start, at)
			t.Sym, t.Class = l.Symbols.InternHashed(text[start:at], hash), token.Word
			if c <= '9' {
				t.Class = token.Number
			}
		default:
			if t.Sym, t.Class, at = l.other(start); t.Sym == token.None {
				continue
			}
		}
		buffer[n] = t
		n++
	}
	l.at = at
	if n < len(buffer) && !l.ended {
		l.ended = true
		if !bytes.HasSuffix(text, []byte("\n")) || bytes.HasSuffix(text, []byte("\\\n")) {
			buffer[n] = token.Token{Sym: token.LineFeed, Pos: l.pos(len(text)), Class: token.Newline}
			n++
		}
	}
	return buffer[:n]
}

func (l *Lexer) pos(offset int) source.Pos { return l.file.Base + source.Pos(offset) }

func (l *Lexer) checkLength(start, end int) {
	if end-start >= l.MaxString {
		l.tooLong(start)
	}
}

func (l *Lexer) tooLong(start int) {
	l.Failf(l.pos(start), "this token is longer than %d bytes; --max-string raises the limit", l.MaxString-1)
}

// skip returns the offset after the byte at offset if that is c, else offset.
func (l *Lexer) skip(offset int, c byte) int {
	if offset < len(l.file.Text) && l.file.Text[offset] == c {
		return offset + 1
	}
	return offset
}

// other reads what is no word or punctuation. It returns None for text that makes no token.
func (l *Lexer) other(start int) (sym token.Sym, class token.Class, end int) {
	text := l.file.Text
	end = start + 1
	switch text[start] {
	case '"':
		class, end = token.String, l.quoted(start)
	case '\'':
		class, end = token.Character, l.quoted(start)
	case '#':
		return l.directive(start)
	case '/':
		if l.skip(end, '*') > end {
			return token.None, class, l.blockComment(start)
		}
		if l.skip(end, '/') > end {
			return token.None, class, l.lineComment(start)
		}
		end = l.skip(end, '=')
	case '*':
		end = l.skip(end, '=')
	case '+':
		end = l.skip(l.skip(end, '='), '+')
	case '-':
		end = l.skip(l.skip(l.skip(end, '='), '>'), '-')
	case '\\':
		if l.skip(end, '\n') > end {
			return token.None, class, end + 1
		}
	case '\f', '\v':
		return token.None, class, end
	default:
		for joins(text[start]) && end < len(text) && joins(text[end]) {
			end++
		}
	}
	if sym = shortOperators[text[start]]; sym != token.None && end == start+1 {
		return sym, class, end
	}
	return l.Symbols.Intern(text[start:end]), class, end
}

// joins is true of the characters of which any run is one operator, even =! or &&!.
func joins(c byte) bool {
	switch c {
	case '<', '=', '>', '|', '&', '!', '^', '%':
		return true
	}
	return false
}

// quoted returns the end of a string or a character, either of which may span lines.
func (l *Lexer) quoted(start int) int {
	text := l.file.Text
	for at := start + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case 0:
			l.Failf(l.pos(at), `a zero byte cannot stand in quotes; write \0`)
		case text[start]:
			l.checkLength(start, at)
			return at + 1
		}
	}
	l.Failf(l.pos(start), "this %c is never closed", text[start])
	return len(text)
}

func (l *Lexer) blockComment(start int) int {
	if l.skip(start+2, '/') > start+2 {
		l.Warnf(l.pos(start), quirk.Comment, "/*/ is a whole comment here; in C it only opens one")
		return start + 3
	}
	length := bytes.Index(l.file.Text[start+2:], []byte("*/"))
	if length < 0 {
		l.Failf(l.pos(start), "this comment is never closed")
	}
	return start + length + len("/**/")
}

func (l *Lexer) restOfLine(offset int) []byte {
	line, _, _ := bytes.Cut(l.file.Text[offset:], []byte("\n"))
	return line
}

func (l *Lexer) lineComment(start int) int {
	comment := l.restOfLine(start)
	end := start + len(comment)
	if comment[len(comment)-1] == '\\' {
		l.Warnf(l.pos(end-1), quirk.Comment, "the next line is code here; in C the backslash adds it to the comment")
	}
	// M2-Mesoplanet marks each file that it pastes in.
	if origin, found := bytes.CutPrefix(comment, []byte("// #FILENAME ")); found {
		name, _, _ := bytes.Cut(origin, []byte(" "))
		l.file.NoteOrigin(start, string(name))
	}
	return end
}

func (l *Lexer) directive(start int) (sym token.Sym, class token.Class, end int) {
	text := l.file.Text
	wordStart := len(text) - len(bytes.TrimLeft(text[start+1:], " \t"))
	for end = wordStart; end < len(text) && inWord(text[end]); {
		end++
	}
	var spelling [16]byte
	sym = l.Symbols.Intern(append(append(spelling[:0], '#'), text[wordStart:end]...))
	if sym != token.HashFilename {
		return sym, token.Directive, end
	}
	line := l.restOfLine(end)
	fields := bytes.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(fields) < 2 || fields[1][0]-'0' >= 10 {
		l.Failf(l.pos(start), "#FILENAME needs a file name and a line number")
	}
	end += len(line)
	l.file.Rename(end, string(fields[0]), int(literal.Number(fields[1])))
	return token.None, token.Directive, end
}
