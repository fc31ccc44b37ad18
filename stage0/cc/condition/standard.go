package condition

import (
	"errors"
	"slices"
	"strings"

	"efiloader/stage0/cc/literal"
)

// maxExpansion bounds the work spent on learning what C would decide.
const maxExpansion = 500

var errNotC = errors.New("not a condition in C")

// evaluateInC decides a condition by the rules of C, with every value signed.
func evaluateInC(tokens []string, macros Macros) (holds, ok bool) {
	e := expansion{macros: macros}
	e.add(tokens)
	r := reader{tokens: e.tokens, macros: macros}
	holds = r.conditional() != 0
	return holds, r.err == nil && len(r.tokens) == 0 && e.replaced <= maxExpansion
}

type expansion struct {
	macros   Macros
	tokens   []string
	active   []string
	replaced int
}

func (e *expansion) add(tokens []string) {
	for _, token := range tokens {
		if body, defined := e.macros(token); defined && !e.afterDefined() && !slices.Contains(e.active, token) {
			if e.replaced += 1 + len(body); e.replaced > maxExpansion {
				return
			}
			e.active = append(e.active, token)
			e.add(body)
			e.active = e.active[:len(e.active)-1]
			continue
		}
		// The dialect joins a ! to the operator before it, as in &&! and !!.
		head := strings.TrimRight(token, "!")
		if head != "" {
			e.tokens = append(e.tokens, head)
		}
		for range len(token) - len(head) {
			e.tokens = append(e.tokens, "!")
		}
	}
}

func (e *expansion) afterDefined() bool {
	before := e.tokens
	if n := len(before); n > 0 && before[n-1] == "(" {
		before = before[:n-1]
	}
	return len(before) > 0 && before[len(before)-1] == "defined"
}

func (r *reader) conditional() int64 {
	r.enter()
	defer r.leave()
	test := r.binary(1)
	if !r.accept("?") {
		return test
	}
	yes := r.conditional()
	r.expect(":")
	if no := r.conditional(); test == 0 {
		return no
	}
	return yes
}

func (r *reader) binary(lowest int) int64 {
	left := r.unary()
	for {
		_, precedence := levels(r.peek())
		if precedence < lowest {
			return left
		}
		operator := r.take()
		right := r.binary(precedence + 1)
		if operator == "&&" || operator == "||" {
			left, right = truth(left != 0), truth(right != 0)
		}
		left = apply(operator, left, right)
	}
}

func (r *reader) unary() int64 {
	r.enter()
	defer r.leave()
	token := r.take()
	switch token {
	case "+":
		return r.unary()
	case "-":
		return -r.unary()
	case "~":
		return ^r.unary()
	case "!":
		return truth(r.unary() == 0)
	case "defined":
		return r.defined()
	case "(":
		value := r.conditional()
		r.expect(")")
		return value
	}
	value, ok := literal.NumberInC(token)
	if len(token) > 2 && token[0] == '\'' {
		character, _, err := literal.Character([]byte(token[1:]))
		value, ok = character, err == nil
	}
	if !ok && !isName(token) {
		r.fail(errNotC)
	}
	return value
}
