package syntax

import (
	"strings"
	"unicode/utf8"
)

// This file knows what people write out of habit, or paste from a page, and
// kaem silently reads as something else. Only the application's dialect looks.

// pasted are the characters that come along from a page or a terminal: a
// no-break space, curly quotes, and the start of a colour code.
const pasted = "\u00a0“”\x1b"

// joinsCommands and leadsElsewhere know the operators of a Unix shell.
func joinsCommands(word string) bool  { return word == "&&" || word == "||" }
func leadsElsewhere(word string) bool { return word == "|" || word == "&" || word == "<" }

// checkWord looks at the word that has just been read from start.
func (p *Parser) checkWord(start int) error {
	written := p.text[start:p.at]
	switch {
	case p.dialect != Own:
	case joinsCommands(written):
		// A warning would come too late for "rm a && cp b c".
		return p.file.Errorf(start, `there is no %q; write ";" or "if", or quote it to pass it on`, written)
	case p.Warnings == nil:
	case leadsElsewhere(written):
		p.Warnings.Warnf(p.file, start, "%q is an ordinary argument here; quote it if that is meant", written)
	default:
		unquoted, _, _ := strings.Cut(written, `"`)
		if i := strings.IndexAny(unquoted, pasted); i >= 0 {
			c, _ := utf8.DecodeRuneInString(unquoted[i:])
			p.Warnings.Warnf(p.file, start+i, "%q is part of a word here; type a plain space or quote, or delete it", c)
		}
	}
	return nil
}

// checkQuotedEscape looks at a backslash inside quotes, where it is no path separator.
func (p *Parser) checkQuotedEscape() {
	rest := p.text[p.at+1:]
	if p.dialect == Own && p.Warnings != nil && startsName(rest) && !strings.ContainsAny(rest[:1], "nr$") {
		p.Warnings.Warnf(p.file, p.at, `inside quotes this backslash is dropped; in a path, write / or \\`)
	}
}
