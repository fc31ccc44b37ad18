package syntax

import (
	"strings"
	"unicode/utf8"

	"efiloader/internal/diag"
	"efiloader/vfs"
)

// A wordBuilder collects a word that is not a plain piece of the file.
type wordBuilder struct {
	text []byte
	// plainDollars are the places in text of each "$" that starts no expansion.
	plainDollars []int
}

// isOrdinary reports whether a byte stands for itself in every dialect.
func isOrdinary(c byte) bool { return c > '#' && c != ';' && c != '\\' }

// readWord reads up to a blank or the end of the command, or through a
// closing quote. The word is empty if it was just "".
func (p *Parser) readWord() (Word, error) {
	start, end := p.at, p.at
	for end < len(p.text) && isOrdinary(p.text[end]) {
		end++
	}
	p.at = end
	p.word.plainDollars = p.word.plainDollars[:0]
	text := p.text[start:end]
	if !p.atWordEnd() {
		p.word.text = append(p.word.text[:0], text...)
		if err := p.buildWord(); err != nil {
			return Word{}, err
		}
		text = string(p.word.text)
	}
	if p.dialect == Optional || strings.IndexByte(text, '$') < 0 {
		return Word{Text: text}, nil
	}
	return p.splitParts(text, start)
}

func (p *Parser) atWordEnd() bool {
	return p.at == len(p.text) || isBlank(p.text[p.at]) || p.endsCommand(p.text[p.at])
}

func (p *Parser) buildWord() error {
	for !p.atWordEnd() {
		var err error
		switch p.text[p.at] {
		case '"':
			return p.readQuoted()
		case '\\':
			err = p.readBackslash()
		default:
			err = p.readByte()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Parser) readByte() error {
	if p.text[p.at] == 0 {
		return p.file.Errorf(p.at, "this is no script: it holds a zero byte")
	}
	p.word.text = append(p.word.text, p.text[p.at])
	p.at++
	return nil
}

func (p *Parser) readQuoted() error {
	quote := p.at
	for p.at++; p.at < len(p.text); {
		var err error
		switch rest := p.text[p.at:]; {
		case rest[0] == '"':
			p.at++
			return nil
		case rest[0] == '\\' && len(rest) > 1 && p.dialect != Optional:
			p.checkQuotedEscape()
			err = p.readEscape()
		case strings.HasPrefix(rest, "\r\n"):
			p.at++
		default:
			err = p.readByte()
		}
		if err != nil {
			return err
		}
	}
	return p.file.Errorf(quote, "%w", incomplete("this quote is never closed"))
}

// readBackslash reads one that is outside quotes.
func (p *Parser) readBackslash() error {
	rest := p.text[p.at+1:]
	atLineEnd := rest == "" || lineEnd(rest) > 0
	switch {
	case p.dialect == Own && (startsName(rest) || p.endsRoot(rest)):
		return p.readByte()
	case atLineEnd:
		return p.continueLine(p.at + 1)
	case p.dialect == Optional:
		return p.readByte()
	}
	return p.readEscape()
}

// startsName reports whether a backslash before text is a path separator.
func startsName(text string) bool {
	if text == "" {
		return false
	}
	c := text[0]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '.' || c == '_' || c == '-' || c >= utf8.RuneSelf || strings.HasPrefix(text, "${")
}

// endsRoot reports whether a backslash before rest ends "fs1:\" or "cd \".
func (p *Parser) endsRoot(rest string) bool {
	if rest != "" && !isBlank(rest[0]) && !p.endsCommand(rest[0]) {
		return false
	}
	word := p.word.text
	if len(word) == 0 {
		return p.isRootArgument()
	}
	if word[len(word)-1] != ':' {
		return false
	}
	_, path := vfs.SplitVolume(string(word))
	return path == ""
}

// readEscape reads a backslash and what follows it, which exists.
func (p *Parser) readEscape() error {
	p.at++
	rest := p.text[p.at:]
	switch {
	case lineEnd(rest) > 0:
		p.at += lineEnd(rest)
		return nil
	case rest[0] == 'n':
		p.word.text = append(p.word.text, '\n')
	case rest[0] == 'r':
		p.word.text = append(p.word.text, '\r')
	case rest[0] == '$' && p.dialect == Own:
		p.word.plainDollars = append(p.word.plainDollars, len(p.word.text))
		fallthrough
	default:
		return p.readByte()
	}
	p.at++
	return nil
}

// splitParts finds the expansions in a word that starts at offset. As in
// kaem it works on the finished text, so quotes do not protect a "$".
func (p *Parser) splitParts(text string, offset int) (Word, error) {
	first := len(p.parts)
	plain := p.word.plainDollars
	literal := 0
	for at := 0; at < len(text); {
		for len(plain) > 0 && plain[0] < at {
			plain = plain[1:]
		}
		if text[at] != '$' || len(plain) > 0 && plain[0] == at {
			at++
			continue
		}
		part, size, err := p.expansion(text[at:], offset)
		if err != nil {
			return Word{}, err
		}
		p.addLiteral(text[literal:at])
		p.parts = append(p.parts, part)
		at += size
		literal = at
	}
	p.addLiteral(text[literal:])
	return Word{text, p.parts[first:]}, nil
}

func (p *Parser) addLiteral(text string) {
	if text != "" {
		p.parts = append(p.parts, Part{Kind: Literal, Text: text})
	}
}

// expansion reads the one that text starts with.
func (p *Parser) expansion(text string, offset int) (part Part, size int, err error) {
	if strings.HasPrefix(text, "$@") {
		return Part{Kind: Arguments}, len("$@"), nil
	}
	inner, isVariable := strings.CutPrefix(text, "${")
	if !isVariable {
		hint := ""
		if p.dialect == Own {
			hint = `, and \$ for the sign itself`
		}
		return part, 0, p.file.Errorf(offset, "%s is no expansion; write ${NAME} or $@%s", diag.Quote(text), hint)
	}
	inner, _, closed := strings.Cut(inner, "}")
	if !closed {
		return part, 0, p.file.Errorf(offset, `%s has no closing "}"`, diag.Quote(text))
	}
	if p.dialect == Own && strings.Contains(inner, "${") {
		return part, 0, p.file.Errorf(offset, "%s has one expansion inside another, and they do not nest", diag.Quote(text))
	}
	name, fallback, _ := strings.Cut(inner, ":-")
	return Part{Variable, name, fallback}, len("${}") + len(inner), nil
}
