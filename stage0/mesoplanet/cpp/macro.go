package cpp

import (
	"errors"
	"fmt"
	"strings"

	"efiloader/internal/diag"
)

type macro struct {
	body       []token
	isFunction bool
	parameters int
	isVariadic bool // the last parameter takes all further arguments
	// isFlag makes the macro 1 in a condition, whatever its body.
	isFlag bool
	// echoed marks a constant that a listing leaves to the compiler.
	echoed bool
	// active is set while its expansion is read.
	active bool
}

type macroTable struct {
	byName map[string]*macro
	// lengths has, for each first byte, a bit for each length of a name modulo
	// 64. It spares nearly all other words the look-up.
	lengths [256]uint64
}

func (t *macroTable) define(name string, m *macro) {
	if t.byName == nil {
		t.byName = make(map[string]*macro, 128)
	}
	t.byName[name] = m
	t.lengths[name[0]] |= 1 << (len(name) % 64)
}

func (t *macroTable) mayHave(first byte, length int) bool {
	return t.lengths[first]>>(length&63)&1 != 0
}

func (t *macroTable) lookup(name []byte) *macro { return t.byName[string(name)] }

// Define takes NAME or NAME=BODY, as -D does. A bare name expands to nothing,
// as in the original, and is true in a condition, as in C.
func (p *Preprocessor) Define(definition string) error {
	name, body, hasBody := strings.Cut(definition, "=")
	var tokens []token
	for text, i := []byte(name+" "+body), 0; i < len(text); i += len(tokens[len(tokens)-1].text) {
		tokens = append(tokens, lex(text, i))
	}
	defined, m, err := parseDefinition(tokens)
	if err != nil {
		return err
	}
	m.isFlag = !hasBody
	p.macros.define(string(defined), m)
	return nil
}

func parseDefinition(tokens []token) (name []byte, m *macro, err error) {
	tokens = skipSpace(tokens)
	if len(tokens) == 0 || !tokens[0].isName() || tokens[0].is("defined") {
		return nil, nil, errors.New("a macro needs a name")
	}
	name, tokens = tokens[0].text, tokens[1:]
	m = &macro{isFunction: len(tokens) > 0 && tokens[0].is("(")}
	var parameters map[string]int32
	if m.isFunction {
		if parameters, tokens, err = m.readParameters(tokens[1:]); err != nil {
			return nil, nil, err
		}
	}
	// A listing keeps the tabs around a body, as the original does.
	tokens = trim(tokens, func(t token) bool { return t.kind == space && !t.is("\t") })
	return name, m, m.readBody(tokens, parameters)
}

func (m *macro) readParameters(tokens []token) (indexes map[string]int32, rest []token, err error) {
	next := func() (t token) {
		if tokens = skipSpace(tokens); len(tokens) > 0 {
			t, tokens = tokens[0], tokens[1:]
		}
		return t
	}
	indexes = map[string]int32{}
	for {
		t := next()
		name := string(t.text)
		switch _, repeated := indexes[name]; {
		case t.is(")") && m.parameters == 0:
			return indexes, tokens, nil
		case t.is("..."):
			name, m.isVariadic = "__VA_ARGS__", true
		case !t.isName():
			return nil, nil, errors.New("expected the name of a parameter")
		case repeated:
			return nil, nil, fmt.Errorf("two parameters are called %s", diag.Quote(name))
		}
		indexes[name] = int32(m.parameters)
		m.parameters++
		if t = next(); t.is(")") {
			return indexes, tokens, nil
		} else if !t.is(",") || m.isVariadic {
			return nil, nil, fmt.Errorf(`expected ")" after the parameter %s`, diag.Quote(name))
		}
	}
}

func (m *macro) readBody(tokens []token, parameters map[string]int32) error {
	m.body = make([]token, 0, len(tokens))
	for len(tokens) > 0 {
		t := tokens[0]
		tokens = tokens[1:]
		index, isParameter := parameters[string(t.text)]
		switch {
		case isParameter:
			t.kind, t.parameter = argument, index
		case t.is("##"):
			m.body, tokens = trimSpace(m.body), skipSpace(tokens)
			if t.kind = paste; len(m.body) == 0 || len(tokens) == 0 {
				return errors.New(`"##" needs a token on each side`)
			}
		case t.is("#") && m.isFunction:
			if tokens = skipSpace(tokens); len(tokens) > 0 {
				index, isParameter = parameters[string(tokens[0].text)]
			}
			if !isParameter {
				return errors.New(`"#" must be followed by a parameter`)
			}
			t.kind, t.parameter, tokens = stringified, index, tokens[1:]
		}
		m.body = append(m.body, t)
	}
	return nil
}
