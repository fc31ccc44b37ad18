package cpp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"efiloader/internal/diag"
)

// An expander handles one use of a macro, or one directive.
type expander struct {
	p *Preprocessor
	// pending holds what is still to be read, the latest expansion last.
	pending []expansion
	// floor is the number of expansions that belong to an outer expandAll.
	floor int
	// source continues the input, for a call whose arguments follow in the file.
	source      *source
	inCondition bool
	depth       int
	handled     int
}

type expansion struct {
	rest  []token
	macro *macro
}

// expandUse expands the macro whose name is at s.pos into the output.
func (p *Preprocessor) expandUse(s *source) error {
	start, written := s.pos, len(p.out)
	e := expander{p: p, source: s, pending: p.pending[:0]}
	for {
		t, isFinal, err := e.step()
		if err != nil {
			return s.Errorf(start, "%w", err)
		}
		if isFinal {
			p.write(t)
		}
		if !e.hasPending() {
			break
		}
	}
	p.pending = e.pending
	if p.config.Style == ForCompiler {
		p.newLines(countLines(s.Text[start:s.pos]) - countLines(p.out[written:]))
	}
	if s.pos < len(s.Text) && joins(p.out[len(p.out)-1], s.Text[s.pos]) {
		p.out = append(p.out, ' ')
	}
	return nil
}

func (p *Preprocessor) write(t token) {
	if t.kind == space && (p.config.Style == ForCompiler || t.text[0] == '\\' || bytes.HasPrefix(t.text, []byte("//"))) {
		p.out = append(p.out, ' ')
	} else {
		p.out = appendApart(p.out, t.text)
	}
}

// expandAll expands tokens by themselves, with nothing after them.
func (e *expander) expandAll(tokens []token) (result []token, err error) {
	if e.depth == MaxMacroDepth {
		return nil, fmt.Errorf("macro calls nest more than %d deep", MaxMacroDepth)
	}
	floor, source := e.floor, e.source
	e.floor, e.source, e.depth = len(e.pending), nil, e.depth+1
	e.pending = append(e.pending, expansion{rest: tokens})
	result = make([]token, 0, len(tokens))
	for e.hasPending() {
		t, isFinal, err := e.step()
		if err != nil {
			return nil, err
		}
		if isFinal {
			result = append(result, t)
		}
	}
	e.floor, e.source, e.depth = floor, source, e.depth-1
	return result, nil
}

// hasPending also ends the expansions that have been read.
func (e *expander) hasPending() bool {
	for len(e.pending) > e.floor {
		last := e.pending[len(e.pending)-1]
		if len(last.rest) > 0 {
			return true
		}
		if last.macro != nil {
			last.macro.active = false
		}
		e.pending = e.pending[:len(e.pending)-1]
	}
	return false
}

func (e *expander) next() (t token) {
	if e.hasPending() {
		last := &e.pending[len(e.pending)-1]
		t, last.rest = last.rest[0], last.rest[1:]
	} else if s := e.source; s != nil && s.pos < len(s.Text) {
		t = lex(s.Text, s.pos)
		s.pos += len(t.text)
	}
	if t.kind == word && !t.painted {
		m := e.p.macros.lookup(t.text)
		t.painted = m != nil && m.active
	}
	return t
}

func (e *expander) nextNonSpace() token {
	for {
		if t := e.next(); t.kind != space {
			return t
		}
	}
}

// charge counts tokens against the limits.
func (e *expander) charge(tokens ...token) error {
	for _, t := range tokens {
		e.p.expandedText += len(t.text) + 1
	}
	if e.handled += len(tokens); e.handled > MaxExpansion {
		return fmt.Errorf("this macro expands to more than %d tokens", MaxExpansion)
	}
	if e.p.expandedText > MaxExpandedText {
		return fmt.Errorf("macros expand to more than %d MiB in all", MaxExpandedText>>20)
	}
	return nil
}

// step reads one token. Either that is final, or its expansion is now pending.
func (e *expander) step() (t token, isFinal bool, err error) {
	t = e.next()
	if t.kind != word || t.painted {
		return t, true, nil
	}
	m := e.p.macros.lookup(t.text)
	switch {
	case e.inCondition && t.is("defined"):
		t, err = e.defined()
		return t, true, err
	case m == nil, m.isFunction && !e.seesParenthesis():
		return t, true, nil
	case m.isFlag && e.inCondition:
		return digit(true), true, nil
	}

	var arguments [][]token
	if m.isFunction {
		if arguments, err = e.readArguments(m); err != nil {
			return t, false, fmt.Errorf("%s: %w", diag.Quote(t.text), err)
		}
	}
	body, err := e.substitute(m, arguments)
	if err != nil {
		return t, false, err
	}
	m.active = true
	e.pending = append(e.pending, expansion{body, m})
	return t, false, nil
}

// seesParenthesis reports whether "(" comes next, and reads nothing.
func (e *expander) seesParenthesis() bool {
	for _, pending := range slices.Backward(e.pending[e.floor:]) {
		if rest := skipSpace(pending.rest); len(rest) > 0 {
			return rest[0].is("(")
		}
	}
	if s := e.source; s != nil {
		for i := s.pos; i < len(s.Text); {
			t := lex(s.Text, i)
			if t.kind != space {
				return t.is("(")
			}
			i += len(t.text)
		}
	}
	return false
}

func (e *expander) readArguments(m *macro) (arguments [][]token, err error) {
	e.nextNonSpace()
	var current []token
	for depth := 0; depth >= 0; {
		t := e.next()
		if err := e.charge(t); err != nil {
			return nil, err
		}
		switch {
		case t.kind == endOfInput:
			return nil, errors.New(`the macro's arguments have no closing ")"`)
		case t.is("#") && e.source != nil && len(e.pending) == 0:
			return nil, errors.New("a directive cannot stand among a macro's arguments")
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		}
		inVariadic := m.isVariadic && len(arguments) == m.parameters-1
		if depth < 0 || depth == 0 && t.is(",") && !inVariadic {
			arguments, current = append(arguments, current), nil
		} else {
			current = append(current, t)
		}
	}
	switch {
	case m.parameters == 0 && len(arguments) == 1 && len(skipSpace(arguments[0])) == 0:
		return nil, nil
	case m.isVariadic && len(arguments) == m.parameters-1:
		return append(arguments, nil), nil
	case len(arguments) != m.parameters:
		return nil, fmt.Errorf("the macro has %d parameters, but is given %d arguments", m.parameters, len(arguments))
	}
	return arguments, nil
}

// substitute returns the body of m with the arguments in place.
func (e *expander) substitute(m *macro, arguments [][]token) (result []token, err error) {
	if !slices.ContainsFunc(m.body, func(t token) bool { return t.kind >= argument }) {
		return m.body, e.charge(m.body...)
	}
	expanded := make([][]token, len(arguments))
	pasteAt := func(i int) bool { return 0 <= i && i < len(m.body) && m.body[i].kind == paste }
	leftOperand := 0 // where, in result, the left operand of a "##" starts
	for i, t := range m.body {
		piece := m.body[i : i+1]
		switch {
		case t.kind == paste:
			continue
		case t.kind == stringified:
			piece = []token{stringify(arguments[t.parameter])}
		case t.kind == argument && (pasteAt(i-1) || pasteAt(i+1)):
			piece = trimSpace(arguments[t.parameter])
		case t.kind == argument:
			if expanded[t.parameter] == nil {
				if expanded[t.parameter], err = e.expandAll(arguments[t.parameter]); err != nil {
					return nil, err
				}
			}
			piece = expanded[t.parameter]
		}
		if !pasteAt(i - 1) {
			leftOperand = len(result)
		} else if len(result) > leftOperand && len(piece) > 0 {
			last := &result[len(result)-1]
			if *last, err = join(*last, piece[0]); err != nil {
				return nil, err
			}
			piece = piece[1:]
			e.p.expandedText += len(last.text)
		}
		if err := e.charge(piece...); err != nil {
			return nil, err
		}
		result = append(result, piece...)
	}
	return result, e.charge(m.body...)
}

func join(left, right token) (token, error) {
	text := slices.Concat(left.text, right.text)
	joined := lex(text, 0)
	if len(joined.text) != len(text) || joined.kind == space {
		return left, fmt.Errorf("%s and %s do not join into one token", diag.Quote(left.text), diag.Quote(right.text))
	}
	return joined, nil
}

func stringify(tokens []token) token {
	tokens = slices.Clone(tokens)
	for i, t := range tokens {
		if t.kind == quoted {
			escaped := bytes.ReplaceAll(t.text, []byte(`\`), []byte(`\\`))
			tokens[i].text = bytes.ReplaceAll(escaped, []byte(`"`), []byte(`\"`))
		}
	}
	return token{text: slices.Concat([]byte(`"`), spell(tokens), []byte(`"`)), kind: quoted}
}
