package preprocess

import (
	"strings"

	"efiloader/stage0/cc/condition"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
)

// A group is an #if whose #endif has not been reached.
type group struct {
	opening token.Token
	decided bool // one of its branches has been taken
	sawElse bool
}

func (p *Preprocessor) directive(t token.Token) {
	p.readLine()
	if p.options.Bootstrap {
		return
	}
	if p.midLine || p.input.lexer == nil {
		p.Failf(t.Pos, "# must start a line; this dialect has no # or ## operator in macros")
	}
	switch t.Sym {
	case token.HashDefine:
		p.define(t)
	case token.HashUndef:
		p.undefine(p.macroName(t))
		p.expectOperands(t, 1)
	case token.HashInclude:
		if p.options.ExpandIncludes {
			p.include(t)
		} else {
			p.IgnoredInclude = true
		}
	case token.HashIf, token.HashIfdef, token.HashIfndef, token.HashElif, token.HashElse, token.HashEndif:
		for !p.branch(t) {
			t = p.skipBranch()
			p.readLine()
		}
	case token.HashError:
		p.Failf(t.Pos, "#error %s", strings.Join(p.spellings(p.line), " "))
	case token.HashWarning:
		p.Warnf(t.Pos, quirk.None, "#warning %s", strings.Join(p.spellings(p.line), " "))
	default:
		p.Warnf(t.Pos, quirk.None, "%s is not a directive of this dialect, so the line is ignored", p.quote(t))
	}
}

// readLine collects the tokens before the next newline.
func (p *Preprocessor) readLine() {
	p.line = p.line[:0]
	for t := p.peek(); t.Class != token.Newline && t.Class != token.End; t = p.peek() {
		p.line = append(p.line, p.take())
	}
}

func (p *Preprocessor) macroName(directive token.Token) token.Token {
	if len(p.line) == 0 || p.line[0].Class != token.Word {
		p.Failf(directive.Pos, "%s needs the name of a macro", p.spelling(directive))
	}
	return p.line[0]
}

func (p *Preprocessor) expectOperands(directive token.Token, count int) {
	if len(p.line) > count {
		p.Failf(p.line[count].Pos, "unexpected %s at the end of %s", p.quote(p.line[count]), p.spelling(directive))
	}
}

// branch obeys a conditional directive, and reports whether the text after it counts.
func (p *Preprocessor) branch(t token.Token) bool {
	if opensGroup(t.Sym) {
		p.groups = append(p.groups, group{opening: t})
	}
	if len(p.groups) == 0 {
		p.Failf(t.Pos, "%s has no #if before it", p.spelling(t))
	}
	g := &p.groups[len(p.groups)-1]
	if t.Sym == token.HashEndif {
		p.expectOperands(t, 0)
		p.groups = p.groups[:len(p.groups)-1]
		return true
	}
	if g.sawElse {
		p.Failf(t.Pos, "%s comes after the #else of its #if", p.spelling(t))
	}
	g.sawElse = t.Sym == token.HashElse
	if g.decided {
		return false
	}
	g.decided = p.holds(t)
	return g.decided
}

func opensGroup(sym token.Sym) bool {
	return sym == token.HashIf || sym == token.HashIfdef || sym == token.HashIfndef
}

func (p *Preprocessor) holds(t token.Token) bool {
	switch t.Sym {
	case token.HashElse:
		p.expectOperands(t, 0)
		return true
	case token.HashIfdef, token.HashIfndef:
		holds := (p.macro(p.macroName(t).Sym) != nil) == (t.Sym == token.HashIfdef)
		if holds {
			p.expectOperands(t, 1)
		}
		return holds
	}
	result, err := condition.Evaluate(p.spellings(p.line), func(name string) ([]string, bool) {
		return p.valueInCondition(token.Token{Sym: p.Symbols.Intern([]byte(name)), Pos: t.Pos})
	})
	if err != nil {
		p.Failf(t.Pos, "%v", err)
	}
	if result.Differs {
		p.Warnf(t.Pos, quirk.Condition, "this condition is %t here, but not in C: operators group to the right, and a macro counts by its first token", result.Holds)
	}
	return result.Holds
}

// skipBranch drops tokens up to the next directive of the innermost group.
func (p *Preprocessor) skipBranch() token.Token {
	opening := p.groups[len(p.groups)-1].opening
	for depth := 0; ; {
		switch t := p.take(); {
		case t.Class < token.Directive:
		case t.Class == token.End:
			p.Failf(opening.Pos, "this %s has no #endif", p.spelling(opening))
		case opensGroup(t.Sym):
			depth++
		case t.Sym == token.HashEndif && depth > 0:
			depth--
		case depth == 0 && (t.Sym == token.HashElif || t.Sym == token.HashElse || t.Sym == token.HashEndif):
			return t
		}
	}
}

// closeGroups ends the groups that are open at the end of the input.
func (p *Preprocessor) closeGroups() {
	for _, g := range p.groups {
		if g.decided {
			p.Warnf(g.opening.Pos, quirk.None, "this %s has no #endif", p.spelling(g.opening))
		}
	}
	p.groups = nil
}
