package cpp

import (
	"bytes"
	"strings"
)

// Only directives and macro calls are cut into tokens. Other text is scanned in place.
type token struct {
	text []byte
	kind kind
	// painted marks the name of a macro met within its own expansion, which is never expanded.
	painted bool
	// parameter is the index of the argument that a token of a macro's body stands for.
	parameter int32
}

type kind uint8

const (
	endOfInput kind = iota
	space           // also a comment, or a backslash at the end of a line
	word
	quoted
	punctuation

	// In the body of a macro only.
	argument
	stringified // #parameter
	paste       // ##
)

func (t token) is(text string) bool { return string(t.text) == text }

func (t token) isName() bool { return t.kind == word && t.text[0] > '9' }

// lex returns the token at text[i], which must exist.
func lex(text []byte, i int) token {
	c, end, kind := text[i], i+1, punctuation
	switch {
	case isWordByte(c):
		end, kind = wordEnd(text, end), word
	case c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\v':
		kind = space
	case c == '\\' && end < len(text) && text[end] == '\n':
		end, kind = end+1, space
	case c == '"' || c == '\'':
		end, kind = quoteEnd(text, i, false), quoted
	case c == '/' && commentEnd(text, i) != i:
		if end, kind = commentEnd(text, i), space; end < 0 {
			end = len(text)
		}
	case bytes.HasPrefix(text[i:], []byte("...")):
		end = i + 3
	default:
		for end < len(text) && joins(text[end-1], text[end]) && (end == i+1 || isOperatorByte(c)) {
			end++
		}
	}
	return token{text: text[i:end], kind: kind}
}

// joins reports whether M2-Planet reads two adjacent bytes as parts of one token.
func joins(a, b byte) bool {
	switch a {
	case '+':
		return b == '+' || b == '='
	case '-':
		return b == '-' || b == '=' || b == '>'
	case '*':
		return b == '='
	case '/':
		return b == '=' || b == '/' || b == '*'
	case '#':
		return b == '#'
	}
	return isWordByte(a) && isWordByte(b) || isOperatorByte(a) && isOperatorByte(b)
}

// isOperatorByte is true of the bytes of which M2-Planet takes any run as one token.
func isOperatorByte(c byte) bool { return strings.IndexByte("<=>|&!^%", c) >= 0 }

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' }

func wordEnd(text []byte, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

// quoteEnd returns the offset after the literal that opens at text[i].
// M2-Planet lets one span lines, and then the result is -1 if it is never
// closed. Where the text may be prose, a literal ends with its line.
func quoteEnd(text []byte, i int, spansLines bool) int {
	quote := text[i]
	for i++; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			return i + 1
		case c == '\\':
			i++
		case c == '\n' && !spansLines:
			return i
		}
	}
	if spansLines {
		return -1
	}
	return len(text)
}

// commentEnd returns the offset after the comment that opens at text[i]: i if
// none does, and -1 if it is never closed. A line's end is no part of a comment.
func commentEnd(text []byte, i int) int {
	if i+1 == len(text) {
		return i
	}
	switch body := text[i+2:]; text[i+1] {
	case '*':
		// Stars are common in comments, and slashes are not.
		for n := 1; n < len(body); n++ {
			slash := bytes.IndexByte(body[n:], '/')
			if slash < 0 {
				break
			}
			if n += slash; body[n-1] == '*' {
				return i + 2 + n + 1
			}
		}
		return -1
	case '/':
		if n := bytes.IndexByte(body, '\n'); n >= 0 {
			return i + 2 + n
		}
		return len(text)
	}
	return i
}

// startsLine reports whether only blanks come before text[i] on its line.
func startsLine(text []byte, i int) bool {
	for i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') {
		i--
	}
	return i == 0 || text[i-1] == '\n'
}

func skipSpace(tokens []token) []token {
	for len(tokens) > 0 && tokens[0].kind == space {
		tokens = tokens[1:]
	}
	return tokens
}

func trimSpace(tokens []token) []token {
	return trim(tokens, func(t token) bool { return t.kind == space })
}

func trim(tokens []token, unwanted func(token) bool) []token {
	for len(tokens) > 0 && unwanted(tokens[0]) {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && unwanted(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// spell writes tokens with one blank for each run of space, and none at the ends.
func spell(tokens []token) []byte {
	var text []byte
	tokens = trimSpace(tokens)
	for i, t := range tokens {
		if t.kind != space {
			text = appendApart(text, t.text)
		} else if tokens[i-1].kind != space {
			text = append(text, ' ')
		}
	}
	return text
}

// appendApart appends a token so that it does not run into the one before.
func appendApart(text, next []byte) []byte {
	if len(text) > 0 && len(next) > 0 && joins(text[len(text)-1], next[0]) {
		text = append(text, ' ')
	}
	return append(text, next...)
}
