package syntax

import (
	"io"
	"strings"

	"efiloader/internal/diag"
)

// MaxWords is the most words in one command.
const MaxWords = 1 << 18

// A Parser reads the commands of one file.
type Parser struct {
	// Warnings, unless nil, is told of text that may not mean what it seems to.
	Warnings *diag.Warnings

	file    *diag.File
	text    string
	dialect Dialect
	at      int
	open    []openIf

	// These are reused from one command to the next.
	command Command
	parts   []Part
	word    wordBuilder
}

type openIf struct {
	offset  int
	hasElse bool
}

// NewParser returns a parser at the start of file.
func NewParser(file *diag.File, dialect Dialect) *Parser {
	return &Parser{file: file, text: string(file.Text), dialect: dialect}
}

// Depth is the number of "if" commands read whose "fi" is not.
func (p *Parser) Depth() int { return len(p.open) }

// Source returns a command as it is written.
func (p *Parser) Source(c *Command) string { return p.text[c.Start:c.End] }

// Next returns the next command, which is valid until the next call, or
// io.EOF. Any other error is a *[diag.Error].
func (p *Parser) Next() (*Command, error) {
	c := &p.command
	for p.at < len(p.text) {
		*c = Command{Words: c.Words[:0]}
		p.parts = p.parts[:0]
		if err := p.readCommand(c); err != nil {
			return nil, err
		}
		if len(c.Words) > 0 {
			return c, p.nest(c)
		}
		if c.Redirect != NoRedirect {
			return nil, p.file.Errorf(c.Start, "a redirection needs a command before it")
		}
	}
	if len(p.open) > 0 {
		return nil, p.file.Errorf(p.open[len(p.open)-1].offset, "%w", incomplete(`this "if" has no "fi"`))
	}
	return nil, io.EOF
}

func (p *Parser) readCommand(c *Command) error {
	for {
		if err := p.skipBlanks(); err != nil {
			return err
		}
		if p.skipCommandEnd() {
			return nil
		}
		start := p.at
		if len(c.Words) == 0 && c.Redirect == NoRedirect {
			c.Start = start
		}
		read := p.readArgument
		if p.atRedirect() {
			read = p.readRedirect
		}
		if err := read(c); err != nil {
			return err
		}
		c.End = p.at
		if p.dialect == Own && (c.Keyword == Then || c.Keyword == Else) {
			return nil
		}
	}
}

func (p *Parser) readArgument(c *Command) error {
	start := p.at
	word, err := p.readWord()
	if err == nil {
		err = p.checkWord(start)
	}
	if err != nil || word.Text == "" {
		return err
	}
	if len(c.Words) == MaxWords {
		return p.file.Errorf(c.Start, "the command has more than %d words", MaxWords)
	}
	if len(c.Words) == 0 && p.dialect != Optional {
		c.Keyword = keyword(word.Text)
	}
	c.Words = append(c.Words, word)
	return nil
}

func keyword(word string) Keyword {
	switch word {
	case "if":
		return If
	case "then":
		return Then
	case "else":
		return Else
	case "fi":
		return Fi
	}
	return None
}

func (p *Parser) skipBlanks() error {
	for p.at < len(p.text) {
		if c := p.text[p.at]; isBlank(c) {
			p.at++
			continue
		} else if c != '\\' || p.isRootArgument() {
			return nil
		}
		// Editors do not show blanks after the backslash, so they change nothing.
		rest := strings.TrimLeft(p.text[p.at+1:], " \t")
		if rest != "" && lineEnd(rest) == 0 {
			return nil
		}
		if err := p.continueLine(len(p.text) - len(rest)); err != nil {
			return err
		}
	}
	return nil
}

// isRootArgument tells the backslash of "cd \" from one that continues a line.
func (p *Parser) isRootArgument() bool {
	words := p.command.Words
	return p.dialect == Own && len(words) == 1 && (words[0].Text == "cd" || words[0].Text == "ls")
}

// continueLine moves from a backslash past the line end at the offset given.
func (p *Parser) continueLine(end int) error {
	backslash := p.at
	p.at = end + lineEnd(p.text[end:])
	if p.at == len(p.text) {
		return p.file.Errorf(backslash, "%w", incomplete("the last line is continued by a backslash, but nothing follows"))
	}
	return nil
}

// skipCommandEnd moves past a line end, a semicolon or a comment, if one is next.
func (p *Parser) skipCommandEnd() bool {
	if p.at == len(p.text) {
		return true
	}
	if !p.endsCommand(p.text[p.at]) {
		return false
	}
	if p.text[p.at] == '#' {
		comment := p.text[p.at:]
		if end := strings.IndexAny(comment, "\r\n"); end >= 0 {
			comment = comment[:end]
		}
		p.at += len(comment)
	} else {
		p.at++
	}
	return true
}

func (p *Parser) endsCommand(c byte) bool {
	return c == '\n' || c == '\r' || c == '#' || c == ';' && p.dialect != Optional
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// lineEnd is the length of the line end that text starts with.
func lineEnd(text string) int {
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return 2
	case text != "" && (text[0] == '\n' || text[0] == '\r'):
		return 1
	}
	return 0
}

// atRedirect looks only at the start of a word: inside one, as in hex2's
// "%a>b", the sign is ordinary.
func (p *Parser) atRedirect() bool {
	rest := p.text[p.at:]
	return p.dialect == Own && (rest[0] == '>' || strings.HasPrefix(rest, "2>"))
}

func (p *Parser) readRedirect(c *Command) error {
	sign := p.at
	switch {
	case p.text[sign] == '2':
		return p.file.Errorf(sign, "only standard output can be redirected; --log FILE keeps errors too")
	case c.Redirect != NoRedirect:
		return p.file.Errorf(sign, "the output is already redirected")
	case strings.HasPrefix(p.text[sign:], ">>"):
		c.Redirect, p.at = Append, sign+len(">>")
	default:
		c.Redirect, p.at = Replace, sign+len(">")
	}
	err := p.skipBlanks()
	if err == nil && p.at < len(p.text) && p.text[p.at] != '>' {
		c.Target, err = p.readWord()
	}
	if err == nil && c.Target.Text == "" {
		err = p.file.Errorf(sign, "the redirection names no file")
	}
	return err
}

// nest follows "if" and "fi". Only the application's dialect refuses a keyword
// that is out of place: kaem takes it for a command that does nothing.
func (p *Parser) nest(c *Command) error {
	if c.Keyword == If {
		if len(c.Words) == 1 {
			return p.file.Errorf(c.Start, `"if" needs a command to test`)
		}
		p.open = append(p.open, openIf{offset: c.Start})
		return nil
	}
	if p.dialect == Own {
		if err := p.checkPlace(c); err != nil {
			return err
		}
	}
	if last := len(p.open) - 1; last >= 0 && c.Keyword == Else {
		p.open[last].hasElse = true
	} else if last >= 0 && c.Keyword == Fi {
		p.open = p.open[:last]
	}
	return nil
}

func (p *Parser) checkPlace(c *Command) error {
	switch {
	case c.Words[0].Text == "elif":
		return p.file.Errorf(c.Start, `there is no "elif"; write "else if", and end it with a "fi" of its own`)
	case c.Keyword == None:
		return nil
	case len(p.open) == 0:
		return p.file.Errorf(c.Start, `this %q has no "if"`, c.Words[0].Text)
	case c.Keyword == Else && p.open[len(p.open)-1].hasElse:
		return p.file.Errorf(c.Start, `the "if" already has an "else"`)
	case len(c.Words) > 1 || c.Redirect != NoRedirect:
		return p.file.Errorf(c.Start, "%q takes no arguments and no redirection", c.Words[0].Text)
	}
	return nil
}
