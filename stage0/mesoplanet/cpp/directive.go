package cpp

import (
	"errors"
	"fmt"
	"slices"

	"efiloader/internal/diag"
	"efiloader/stage0/cexpr"
)

// A line is one directive.
type line struct {
	name       string
	operands   []token
	start, end int // the end is before the line feed
	// overlooked marks a line that the original leaves to the compiler, since it
	// is indented or follows a // comment. A listing does too, where that is safe.
	overlooked bool
}

// readDirective reads the line whose "#" is at s.pos. Its operands last until the next call.
func (p *Preprocessor) readDirective(s *source) (line, error) {
	l := line{start: s.pos, end: s.pos + 1}
	l.overlooked = p.config.Style == Listing && (s.pos == s.afterLineComment || s.pos > 0 && s.Text[s.pos-1] != '\n')
	tokens := p.lineTokens[:0]
	for l.end < len(s.Text) && s.Text[l.end] != '\n' {
		if s.Text[l.end] == '/' && commentEnd(s.Text, l.end) < 0 {
			return l, s.Errorf(l.end, "this comment is never closed")
		}
		t := lex(s.Text, l.end)
		tokens = append(tokens, t)
		l.end += len(t.text)
	}
	p.lineTokens = tokens
	if tokens = skipSpace(tokens); len(tokens) > 0 {
		l.name, l.operands = string(tokens[0].text), tokens[1:]
	}
	return l, nil
}

func (p *Preprocessor) directive(s *source) error {
	l, err := p.readDirective(s)
	if err != nil {
		return err
	}
	if l.name == "include" {
		return p.include(s, l)
	}
	s.pos = l.end
	if p.config.Style == Dump {
		p.out = append(p.out, s.Text[l.start:l.end]...)
		return nil
	}
	if err := p.obey(s, l); err != nil {
		return s.Errorf(l.start, "%w", err)
	}
	if p.config.Style == ForCompiler {
		p.keepLines(s.Text[l.start:l.end])
	}
	return nil
}

func (p *Preprocessor) obey(s *source, l line) error {
	switch l.name {
	case "if", "ifdef", "ifndef":
		return p.openConditional(s, l)
	case "elif", "else", "endif":
		return p.nextBranch(s, l)
	}
	if !p.live() {
		return nil
	}
	switch l.name {
	case "define":
		name, m, err := parseDefinition(l.operands)
		if err != nil {
			return err
		}
		m.echoed = l.overlooked && !m.isFunction && p.macros.lookup(name) == nil && !slices.ContainsFunc(m.body, token.isName)
		p.undefine(name)
		p.macros.define(string(name), m)
		if m.echoed {
			p.out, s.pos = append(p.out, '#'), l.start+1
		}
	case "undef":
		name, err := macroName(l)
		p.undefine(name)
		return err
	case "error":
		return fmt.Errorf("#error %s", spell(l.operands))
	case "warning":
		p.config.Warnings.Warnf(s.File, l.start, "#warning %s", spell(l.operands))
	case "", "FILENAME":
	default:
		if l.name == "pragma" && string(spell(l.operands)) == "once" {
			break
		}
		known := []string{"define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "undef", "warning"}
		p.config.Warnings.Warnf(s.File, l.start, "the directive %s is not supported, and is ignored%s",
			diag.Quote(l.name), diag.DidYouMean(l.name, slices.Values(known)))
	}
	return nil
}

func (p *Preprocessor) undefine(name []byte) {
	if m := p.macros.lookup(name); m != nil && m.echoed {
		p.out = append(append(p.out, "#undef "...), name...)
	}
	delete(p.macros.byName, string(name))
}

func macroName(l line) ([]byte, error) {
	operands := trimSpace(l.operands)
	if len(operands) != 1 || !operands[0].isName() {
		return nil, fmt.Errorf("#%s takes one name", l.name)
	}
	return operands[0].text, nil
}

// A conditional is an #if whose #endif is still to come.
type conditional struct {
	offset  int
	live    bool // the current branch counts
	settled bool // no later branch can count
	hadElse bool

	// The rest is for the layout of a listing.
	shown bool // the current branch is written out
	// echoed marks a conditional that is written out whole, for the compiler to settle again.
	echoed bool
	// dropped marks one that was opened in dropped text, and leaves no lines.
	dropped bool
}

// live reports whether the current text is part of the program.
func (p *Preprocessor) live() bool {
	return len(p.conditionals) == 0 || p.conditionals[len(p.conditionals)-1].live
}

// shown reports whether the current text goes to the output.
func (p *Preprocessor) shown() bool {
	return len(p.conditionals) == 0 || p.conditionals[len(p.conditionals)-1].shown
}

func (p *Preprocessor) openConditional(s *source, l line) (err error) {
	c := conditional{offset: l.start, settled: true, dropped: p.dropping}
	if p.live() {
		if c.live, err = p.holds(l); err != nil {
			return err
		}
		c.settled = c.live
		c.echoed = l.overlooked && !slices.ContainsFunc(l.operands, func(t token) bool {
			return p.macros.lookup(t.text) != nil
		})
		c.shown = c.live || c.echoed
	}
	if c.echoed {
		p.out = append(p.out, s.Text[l.start:l.end]...)
	}
	p.conditionals = append(p.conditionals, c)
	return nil
}

func (p *Preprocessor) nextBranch(s *source, l line) (err error) {
	if len(p.conditionals) == s.outerConditionals {
		return fmt.Errorf("#%s without #if", l.name)
	}
	c := &p.conditionals[len(p.conditionals)-1]
	if c.hadElse && l.name != "endif" {
		return fmt.Errorf("#%s after #else", l.name)
	}
	if extra := skipSpace(l.operands); len(extra) > 0 && l.name != "elif" {
		return fmt.Errorf("unexpected %s after #%s", diag.Quote(extra[0].text), l.name)
	}
	c.hadElse = l.name == "else"
	if c.live = !c.settled; c.live && l.name == "elif" {
		c.live, err = p.holds(l)
	}
	c.settled = c.settled || c.live
	c.shown = c.live || c.echoed
	p.dropping = c.dropped
	switch {
	case c.echoed && l.name == "elif":
		p.out = append(append(p.out, "#elif "...), digit(c.live).text...)
	case c.echoed:
		p.out = append(p.out, s.Text[l.start:l.end]...)
	}
	if l.name == "endif" {
		p.conditionals = p.conditionals[:len(p.conditionals)-1]
	}
	return err
}

// holds evaluates the condition of a line.
func (p *Preprocessor) holds(l line) (bool, error) {
	if l.name == "ifdef" || l.name == "ifndef" {
		name, err := macroName(l)
		return (p.macros.lookup(name) != nil) == (l.name == "ifdef"), err
	}
	e := expander{p: p, inCondition: true}
	tokens, err := e.expandAll(l.operands)
	if err != nil {
		return false, err
	}
	return cexpr.IsTrue(string(spell(tokens)))
}

// defined evaluates the operand of "defined".
func (e *expander) defined() (token, error) {
	name := e.nextNonSpace()
	inParentheses := name.is("(")
	if inParentheses {
		name = e.nextNonSpace()
	}
	if !name.isName() || inParentheses && !e.nextNonSpace().is(")") {
		return name, errors.New(`"defined" takes one name`)
	}
	return digit(e.p.macros.lookup(name.text) != nil), nil
}

func digit(truth bool) token {
	if truth {
		return token{text: []byte("1"), kind: word}
	}
	return token{text: []byte("0"), kind: word}
}
