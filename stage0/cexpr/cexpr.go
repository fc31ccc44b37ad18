// Package cexpr evaluates the expression of a C #if line, once its macros and
// its "defined" operators have been replaced.
package cexpr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"efiloader/internal/diag"
)

// MaxDepth is how deeply parentheses and operators may nest.
const MaxDepth = 1000

// IsTrue reports whether the expression is other than zero. As in C, it is
// worked out in 64 bits, and a name counts as 0.
func IsTrue(expression string) (bool, error) {
	p := parser{rest: expression}
	result := p.conditional(true)
	if p.skipBlanks(); p.rest != "" {
		p.unexpected("an operator")
	}
	return result.bits != 0, p.err
}

type value struct {
	bits     int64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// The parser's methods take live, which is false in an operand that C does not evaluate.
type parser struct {
	rest  string
	depth int
	err   error
}

// fail keeps the first error, and ends the input so that the parse unwinds.
func (p *parser) fail(err error) value {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
	return value{}
}

func (p *parser) unexpected(want string) value {
	if p.rest == "" {
		return p.fail(fmt.Errorf("expected %s at the end of the condition", want))
	}
	return p.fail(fmt.Errorf("expected %s before %s", want, diag.Quote(strings.TrimSpace(p.rest))))
}

func (p *parser) skipBlanks() { p.rest = strings.TrimLeft(p.rest, " \t") }

func (p *parser) accept(operator string) (found bool) {
	p.skipBlanks()
	p.rest, found = strings.CutPrefix(p.rest, operator)
	return found
}

func (p *parser) nested(parse func(live bool) value, live bool) value {
	if p.depth == MaxDepth {
		return p.fail(fmt.Errorf("the condition nests more than %d deep", MaxDepth))
	}
	p.depth++
	result := parse(live)
	p.depth--
	return result
}

func (p *parser) conditional(live bool) value {
	test := p.binary(0, live)
	if !p.accept("?") {
		return test
	}
	chosen := p.nested(p.conditional, live && test.bits != 0)
	if !p.accept(":") {
		return p.unexpected(`":"`)
	}
	other := p.nested(p.conditional, live && test.bits == 0)
	if test.bits == 0 {
		chosen, other = other, chosen
	}
	return value{chosen.bits, chosen.unsigned || other.unsigned}
}

// operators has each one before any that it starts with.
var operators = [...]struct {
	text       string
	precedence int
}{
	{"||", 1},
	{"&&", 2},
	{"==", 6},
	{"!=", 6},
	{"<=", 7},
	{">=", 7},
	{"<<", 8},
	{">>", 8},
	{"|", 3},
	{"^", 4},
	{"&", 5},
	{"<", 7},
	{">", 7},
	{"+", 9},
	{"-", 9},
	{"*", 10},
	{"/", 10},
	{"%", 10},
}

func (p *parser) peekOperator() (text string, precedence int) {
	p.skipBlanks()
	for _, operator := range &operators {
		if strings.HasPrefix(p.rest, operator.text) {
			return operator.text, operator.precedence
		}
	}
	return "", 0
}

func (p *parser) binary(above int, live bool) value {
	left := p.unary(live)
	for {
		operator, precedence := p.peekOperator()
		if precedence <= above {
			return left
		}
		p.accept(operator)
		decided := operator == "&&" && left.bits == 0 || operator == "||" && left.bits != 0
		right := p.binary(precedence, live && !decided)
		if (operator == "/" || operator == "%") && right.bits == 0 {
			if live {
				return p.fail(errors.New("division by zero"))
			}
			right.bits = 1
		}
		left = apply(operator, left, right)
	}
}

// Apply works out a binary operator on signed operands. A divisor must not be 0.
func Apply(operator string, a, b int64) int64 { return compute(operator, a, b, false).bits }

func apply(operator string, left, right value) value {
	unsigned := left.unsigned || right.unsigned
	if operator == "<<" || operator == ">>" {
		unsigned = left.unsigned
	}
	if unsigned {
		return compute(operator, uint64(left.bits), uint64(right.bits), true)
	}
	return compute(operator, left.bits, right.bits, false)
}

func compute[T int64 | uint64](operator string, a, b T, unsigned bool) value {
	switch operator {
	case "||":
		return truth(a != 0 || b != 0)
	case "&&":
		return truth(a != 0 && b != 0)
	case "==":
		return truth(a == b)
	case "!=":
		return truth(a != b)
	case "<":
		return truth(a < b)
	case "<=":
		return truth(a <= b)
	case ">":
		return truth(a > b)
	case ">=":
		return truth(a >= b)
	case "|":
		a |= b
	case "^":
		a ^= b
	case "&":
		a &= b
	case "<<":
		a <<= uint64(b)
	case ">>":
		a >>= uint64(b)
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "%":
		a %= b
	}
	return value{int64(a), unsigned}
}

func (p *parser) unary(live bool) value {
	switch {
	case p.accept("("):
		inner := p.nested(p.conditional, live)
		if !p.accept(")") {
			return p.unexpected(`")"`)
		}
		return inner
	case p.accept("!"):
		return truth(p.nested(p.unary, live).bits == 0)
	case p.accept("+"):
		return p.nested(p.unary, live)
	case p.accept("-"):
		return apply("-", value{}, p.nested(p.unary, live))
	case p.accept("~"):
		return apply("^", value{bits: -1}, p.nested(p.unary, live))
	case p.accept("'"):
		return p.character()
	}
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	})
	word := p.rest[:len(p.rest)-len(rest)]
	if word == "" {
		return p.unexpected("a value")
	}
	if p.rest = rest; word[0] > '9' {
		return value{}
	}
	digits := strings.TrimRight(word, "uUlL")
	number, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		return p.fail(fmt.Errorf("%s is not an integer of 64 bits", diag.Quote(word)))
	}
	return value{int64(number), int64(number) < 0 || strings.ContainsAny(word[len(digits):], "uU")}
}

func (p *parser) character() value {
	// Go has the escapes of C, but wants three octal digits.
	if rest, ok := strings.CutPrefix(p.rest, `\0'`); ok {
		p.rest = rest
		return value{}
	}
	r, _, rest, err := strconv.UnquoteChar(p.rest, '\'')
	if err != nil || !strings.HasPrefix(rest, "'") {
		return p.unexpected("one character in quotes")
	}
	p.rest = rest[1:]
	return value{bits: int64(int8(r))}
}
