// Package condition evaluates the expression of an #if or #elif, as M2-Planet
// does and, for comparison, as C does.
package condition

import (
	"errors"
	"fmt"
	"strings"

	"efiloader/internal/diag"
	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cexpr"
)

// MaxDepth limits the nesting of operators in a condition.
const MaxDepth = cexpr.MaxDepth

// Macros returns the tokens that replace a name, if it is a macro.
type Macros func(name string) (body []string, defined bool)

// A Result is the outcome of a condition.
type Result struct {
	Holds   bool
	Differs bool // C would decide otherwise, or could not read the line either
}

// Evaluate decides the condition made of tokens, which hold no blanks.
func Evaluate(tokens []string, macros Macros) (Result, error) {
	r := reader{tokens: tokens, macros: macros}
	holds := r.binary(logical) != 0
	if holds && len(r.tokens) > 0 {
		r.fail(fmt.Errorf("unexpected %s in the condition", diag.Quote(r.tokens[0])))
	}
	if r.err != nil {
		return Result{}, r.err
	}
	if holdsInC, ok := evaluateInC(tokens, macros); ok {
		return Result{holds, holds != holdsInC}, nil
	}
	return Result{holds, len(r.tokens) > 0}, nil
}

// A reader consumes tokens. After an error it has none left.
type reader struct {
	tokens []string
	macros Macros
	depth  int
	err    error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.tokens = nil
}

func (r *reader) peek() string {
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0]
}

func (r *reader) take() string {
	token := r.peek()
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return token
}

func (r *reader) accept(token string) bool { return r.peek() == token && r.take() == token }

func (r *reader) expect(token string) {
	if !r.accept(token) {
		r.fail(fmt.Errorf("the condition lacks a %q", token))
	}
}

func (r *reader) enter() {
	if r.depth++; r.depth > MaxDepth {
		r.fail(fmt.Errorf("the condition nests more than %d deep", MaxDepth))
	}
}

func (r *reader) leave() { r.depth-- }

// The dialect has three levels of binary operators, and each groups to the right.
const (
	logical = iota + 1
	comparing
	arithmetic
)

// levelOf is 0 for what is no binary operator.
func levelOf(operator string) int {
	switch operator {
	case "||", "&&", "|", "^", "&":
		return logical
	case "==", "!=", "<", "<=", ">", ">=":
		return comparing
	case "<<", ">>", "+", "-", "*", "/", "%":
		return arithmetic
	}
	return 0
}

func (r *reader) binary(level int) int64 {
	if level > arithmetic {
		return r.operand()
	}
	left := r.binary(level + 1)
	if levelOf(r.peek()) != level {
		return left
	}
	r.enter()
	defer r.leave()
	operator := r.take()
	right := r.binary(level)
	if right == 0 && (operator == "/" || operator == "%") {
		r.fail(errors.New("the condition divides by zero"))
		return 0
	}
	return apply(operator, left, right)
}

// operand gives 0 for a token that it does not know, and leaves it unread.
func (r *reader) operand() int64 {
	r.enter()
	defer r.leave()
	switch token := r.peek(); {
	case token == "":
		r.fail(errors.New("the condition lacks an operand"))
	case token[0] == '-':
		r.take()
		return -r.operand()
	case token[0] == '!':
		r.take()
		return truth(r.operand() == 0)
	case r.accept("("):
		value := r.binary(logical)
		r.expect(")")
		return value
	case r.accept("defined"):
		return r.defined()
	case isName(token):
		return r.firstOfMacro(r.take())
	case isDigit(token[0]):
		return literal.Number(r.take())
	}
	return 0
}

// firstOfMacro reads only the first token of a macro, and does not expand that.
func (r *reader) firstOfMacro(name string) int64 {
	body, defined := r.macros(name)
	if len(body) > 0 {
		if digits, negative := strings.CutPrefix(body[0], "-"); negative {
			return -literal.Number(digits) // only from the command line
		}
		return literal.Number(body[0])
	}
	if defined {
		r.fail(fmt.Errorf("macro %s is empty, so it has no value; test it with defined()", diag.Quote(name)))
	}
	return 0
}

func (r *reader) defined() int64 {
	parenthesised := r.accept("(")
	name := r.take()
	if !isName(name) {
		r.fail(errors.New(`"defined" needs the name of a macro`))
	}
	if parenthesised {
		r.expect(")")
	}
	_, defined := r.macros(name)
	return truth(defined)
}

// apply differs from C in taking && and || bit by bit, and a shift modulo 64.
func apply(operator string, a, b int64) int64 {
	switch operator {
	case "||", "&&":
		operator = operator[:1]
	case "<<", ">>":
		b &= 63
	}
	return cexpr.Apply(operator, a, b)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isName(token string) bool {
	return token != "" && (token[0] == '_' || 'a' <= token[0]|0x20 && token[0]|0x20 <= 'z')
}
