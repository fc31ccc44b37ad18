package preprocess

import (
	"slices"
	"strconv"
	"strings"

	"efiloader/stage0/cc/lex"
	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// Limits on macros.
const (
	MaxMacroDepth      = 200
	MaxMacroParameters = 127
	MaxExpansion       = 1 << 22 // tokens, in one compilation
)

type macro struct {
	body          []token.Token
	parameters    []token.Sym
	hasParameters bool
	predefined    string // the text of a definition from the command line, which #if reads whole
	isPredefined  bool
	covered       *macro // the definition before this one
}

func (p *Preprocessor) macro(name token.Sym) *macro {
	if int(name) < len(p.macros) {
		return p.macros[name]
	}
	return nil
}

func (p *Preprocessor) push(name token.Sym, m *macro) {
	if missing := int(name) + 1 - len(p.macros); missing > 0 {
		p.macros = append(p.macros, make([]*macro, missing)...)
	}
	m.covered, p.macros[name] = p.macros[name], m
}

// Predefine defines a macro before the first file, as -D does.
func (p *Preprocessor) Predefine(name, value string) {
	file, err := p.Add("-D "+name, []byte(value))
	if err != nil {
		p.Failf(0, "%v", err)
	}
	// No text has more tokens than bytes, but for the last newline.
	unlimited := *p.Context
	unlimited.MaxString = len(value) + 1
	body := lex.New(&unlimited, file).Read(make([]token.Token, len(value)+1))
	body = slices.DeleteFunc(body, func(t token.Token) bool { return t.Class == token.Newline })
	p.push(p.Symbols.Intern([]byte(name)), &macro{body: body, predefined: value, isPredefined: true})
}

func (p *Preprocessor) define(directive token.Token) {
	name, body := p.macroName(directive), p.line[1:]
	m := &macro{}
	if len(body) > 0 && body[0].Sym == token.LeftParen && body[0].Pos == p.end(name) {
		m.hasParameters = true
		m.parameters, body = p.parameters(body)
	}
	m.body = slices.Clone(body)
	p.push(name.Sym, m)
}

func (p *Preprocessor) end(t token.Token) source.Pos {
	return t.Pos + source.Pos(len(p.Symbols.Text(t.Sym)))
}

// parameters reads the list that line starts with.
func (p *Preprocessor) parameters(line []token.Token) (names []token.Sym, rest []token.Token) {
	for i := 1; i < len(line); i++ {
		switch t, wantName := line[i], i%2 == 1; {
		case t.Sym == token.RightParen && (i == 1 || !wantName):
			return names, line[i+1:]
		case t.Sym == token.Dot:
			p.Failf(t.Pos, "this dialect has no macros with a variable number of arguments")
		case len(names) == MaxMacroParameters && wantName:
			p.Failf(t.Pos, "a macro can have at most %d parameters", MaxMacroParameters)
		case t.Class == token.Word && wantName:
			names = append(names, t.Sym)
		case t.Sym != token.Comma || wantName:
			p.Failf(t.Pos, "unexpected %s among the parameters of a macro", p.quote(t))
		}
	}
	p.Failf(line[0].Pos, `the parameters of this macro have no ")"`)
	return nil, nil
}

// undefine removes only the latest definition.
func (p *Preprocessor) undefine(name token.Token) {
	m := p.macro(name.Sym)
	if m == nil {
		return
	}
	if p.macros[name.Sym] = m.covered; m.covered != nil {
		p.Warnf(name.Pos, quirk.Undef, "%s was defined twice, so this brings back the earlier definition", p.quote(name))
	}
}

func (p *Preprocessor) valueInCondition(name token.Token) (body []string, defined bool) {
	switch m := p.macro(name.Sym); {
	case m == nil:
		return nil, false
	case isPositional(name.Sym):
		return []string{p.spelling(p.position(name))}, true
	case m.isPredefined && m.predefined == "":
		return []string{"0"}, true
	case strings.HasPrefix(m.predefined, "-"):
		return []string{m.predefined}, true
	default:
		p.spend(name, len(m.body))
		return p.spellings(m.body), true
	}
}

func isPositional(name token.Sym) bool { return name == token.LineMacro || name == token.FileMacro }

// position is the value of __LINE__ or __FILE__. The line is that of the
// character after the name, where a newline counts to the line that it opens.
func (p *Preprocessor) position(t token.Token) token.Token {
	name, line := p.Line(t.Pos)
	if t.Sym == token.FileMacro {
		quoted := `"` + strings.ReplaceAll(name, `\`, `\\`) + `"`
		return token.Token{Sym: p.Symbols.Intern([]byte(quoted)), Pos: t.Pos, Class: token.String}
	}
	if p.EndsLine(p.end(t)) {
		line++
		p.Warnf(t.Pos, quirk.LineMacro, "__LINE__ at the very end of a line gives the number of the next")
	}
	return token.Token{Sym: p.Symbols.Intern([]byte(strconv.Itoa(line))), Pos: t.Pos, Class: token.Number}
}

// expand replaces a use of a macro. It returns a token that is final, or none.
func (p *Preprocessor) expand(use token.Token) token.Token {
	m := p.macros[use.Sym]
	if p.verbatim {
		return p.leaveUnexpanded(use)
	}
	if isPositional(use.Sym) {
		return p.position(use)
	}
	if len(m.body) == 1 && !m.hasParameters && p.macro(m.body[0].Sym) == nil && m.body[0].Class != token.Directive {
		return p.moved(m.body[0], use)
	}
	depth := p.input.macros
	if depth == MaxMacroDepth {
		p.Failf(use.Pos, "macros nest more than %d deep; does %s use itself?", MaxMacroDepth, p.quote(use))
	}
	replacement := p.placeAt(use, m.body)
	if m.hasParameters {
		replacement = p.substitute(use, replacement, m.parameters, p.arguments(use, len(m.parameters)))
	}
	p.interrupt(input{tokens: replacement, macros: depth + 1})
	p.verbatim, p.expanded = true, use.Sym
	return token.Token{}
}

// leaveUnexpanded passes on the token that takes the place of a macro's name:
// scanning resumes only after it.
func (p *Preprocessor) leaveUnexpanded(t token.Token) token.Token {
	p.verbatim = false
	if t.Sym != p.expanded || p.input.lexer != nil {
		p.Warnf(t.Pos, quirk.MacroRescan, "macro %s is not expanded, because it is the first token after the replacement of %s",
			p.quote(t), p.quote(token.Token{Sym: p.expanded}))
	}
	return t
}

// placeAt copies a body to where it is used, so that diagnostics point there.
func (p *Preprocessor) placeAt(use token.Token, body []token.Token) []token.Token {
	p.spend(use, len(body))
	placed := slices.Clone(body)
	for i, t := range placed {
		if t.Sym == token.LineMacro {
			p.Warnf(use.Pos, quirk.LineMacro, "__LINE__ in %s gives the line of the definition, not this one", p.quote(use))
		}
		placed[i] = p.moved(t, use)
	}
	return placed
}

// moved leaves a number that may get a warning in its macro, so that it gets only one.
func (p *Preprocessor) moved(t, use token.Token) token.Token {
	doubtful := t.Class == token.Number && t.Sym != token.Zero && literal.Number(p.Symbols.Text(t.Sym)) <= 0
	if !doubtful && !isPositional(t.Sym) {
		t.Pos = use.Pos
	}
	return t
}

func (p *Preprocessor) spend(use token.Token, tokens int) {
	if p.expansion += tokens; p.expansion > MaxExpansion {
		p.Failf(use.Pos, "macros expand to more than %d tokens", MaxExpansion)
	}
}

func (p *Preprocessor) arguments(use token.Token, count int) [][]token.Token {
	if p.take().Sym != token.LeftParen {
		p.Failf(use.Pos, `macro %s takes arguments, so "(" must follow it on the same line`, p.quote(use))
	}
	arguments := make([][]token.Token, 1, count+1)
	for depth := 1; ; {
		t := p.take()
		switch {
		case t.Class == token.End:
			p.Failf(use.Pos, `the arguments of macro %s have no ")"`, p.quote(use))
		case t.Sym == token.LeftParen:
			depth++
		case t.Sym == token.RightParen:
			depth--
		case t.Sym == token.Comma && depth == 1:
			arguments = append(arguments, nil)
			continue
		}
		if depth == 0 {
			break
		}
		p.spend(use, 1)
		arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
	}
	if count == 0 && len(arguments) == 1 && !slices.ContainsFunc(arguments[0], func(t token.Token) bool { return t.Class != token.Newline }) {
		return nil
	}
	if len(arguments) != count {
		p.Failf(use.Pos, "macro %s takes %d arguments, not %d", p.quote(use), count, len(arguments))
	}
	return arguments
}

// substitute replaces one parameter after another, so a later parameter also
// captures its own name within an earlier argument.
func (p *Preprocessor) substitute(use token.Token, body []token.Token, parameters []token.Sym, arguments [][]token.Token) []token.Token {
	var replacement []token.Token
	var add func(tokens []token.Token, first int)
	add = func(tokens []token.Token, first int) {
		p.spend(use, len(tokens))
		for _, t := range tokens {
			i := slices.Index(parameters[first:], t.Sym)
			if i < 0 {
				replacement = append(replacement, t)
				continue
			}
			argument := arguments[first+i]
			if first > 0 && (len(argument) != 1 || argument[0].Sym != t.Sym) {
				p.Warnf(t.Pos, quirk.MacroArgument, "%s is also a later parameter of macro %s, whose argument replaces it here", p.quote(t), p.quote(use))
			}
			add(argument, first+i+1)
		}
	}
	add(body, 0)
	return replacement
}
