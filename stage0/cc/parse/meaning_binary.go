package parse

import (
	"slices"

	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// This file does for binary operators what meaning.go does for operands.

// A mark is the state of the evidence before an operand.
type mark struct{ effects, tested, reliedOn int }

func (p *parser) mark() mark { return mark{p.effects, len(p.tested), len(p.reliedOn)} }

// checkShortCircuit is called after both sides of && or ||.
func (p *parser) checkShortCircuit(operator token.Token, left, right mark) {
	tested := p.tested[max(left.tested, right.tested-evidenceWindow):right.tested]
	reliedOn := p.reliedOn[right.reliedOn:min(len(p.reliedOn), right.reliedOn+evidenceWindow)]
	switch {
	case slices.ContainsFunc(reliedOn, func(path uint32) bool { return slices.Contains(tested, path) }):
		p.Warnf(operator.Pos, quirk.ShortCircuit, "%s always evaluates its right side, so the test on the left does not guard it; use a nested if", p.quote(operator.Sym))
	case p.effects != right.effects:
		p.Warnf(operator.Pos, quirk.ShortCircuit, "%s always evaluates its right side, which has side effects; use a nested if", p.quote(operator.Sym))
	}
}

// A conjunction is a && that is harmless if some variables or functions only
// ever give 0 or 1, which is known at the end of the program.
type conjunction struct {
	warning source.WarningID
	sides   [2]*symbol // nil for a side that is 0 or 1 anyway
}

func (p *parser) checkConjunction(operator token.Token, x, y *operand) {
	var c conjunction
	canSettle := true
	for i, side := range [...]*operand{x, y} {
		if c.sides[i] = side.variable; side.variable == nil && !side.is(boolean|explained) {
			canSettle = false
		} else if p.factsOfType(side.c)&boolean != 0 {
			c.sides[i] = nil
		}
	}
	if canSettle && c.sides == [2]*symbol{} {
		return
	}
	c.warning = p.Warnf(operator.Pos, quirk.BitwiseLogic, "&& is a bitwise and, so 1 && 2 is false; compare each side with 0")
	if canSettle {
		p.conjunctions = append(p.conjunctions, c)
	}
}

func (p *parser) settleConjunctions() {
	for _, c := range p.conjunctions {
		if !slices.ContainsFunc(c.sides[:], func(s *symbol) bool { return s != nil && s.history&boolean == 0 }) {
			p.Withdraw(c.warning)
		}
	}
}

// isUnsignedInC follows the usual compilers, whose int has 32 bits.
func (p *parser) isUnsignedInC(c cType) bool {
	return c.isInteger() && !c.base.signed && c.base.size >= 4 && c.base != p.void
}

func isComparison(operator token.Sym) bool {
	return token.Less <= operator && operator <= token.NotEqual
}

// checkSignedness is called for x OPERATOR y, done as signed or not.
func (p *parser) checkSignedness(operator token.Sym, pos source.Pos, x, y *operand, signed bool) {
	switch operator {
	case token.ShiftRight:
		y = x
	case token.Slash, token.Percent, token.Less, token.LessEqual, token.Greater, token.GreaterEqual:
	default:
		return
	}
	unsignedX, unsignedY := p.isUnsignedInC(x.c), p.isUnsignedInC(y.c)
	if signed != (unsignedX || unsignedY) || !x.c.isInteger() || !y.c.isInteger() || x.is(natural) && y.is(natural) {
		return
	}
	// Counts and sizes compare alike either way; only a negative operand would tell.
	if isComparison(operator) && !x.is(wrapped) && !y.is(wrapped) && (unsignedX || x.is(natural)) && (unsignedY || y.is(natural)) {
		return
	}
	here, inC := "unsigned", "signed"
	if signed {
		here, inC = inC, here
	}
	p.Warnf(pos, quirk.Signedness, "%s is %s here, and %s in C; cast both operands", p.quote(operator), here, inC)
}

// binaryMeaning checks x OPERATOR y, and returns the type and the facts of its result.
func (p *parser) binaryMeaning(operator token.Token, x, y *operand) (cType, facts) {
	p.checkSignedness(operator.Sym, operator.Pos, x, y, p.carried.signed)
	integer, common := p.integer.inC, x.facts&y.facts&valueFacts
	switch operator.Sym {
	case token.Equal, token.NotEqual, token.Less, token.LessEqual, token.Greater, token.GreaterEqual:
		if p.isZero(y) {
			p.noteTested(x)
		} else if p.isZero(x) {
			p.noteTested(y)
		}
		return integer, boolean | natural
	case token.AndAnd:
		p.checkConjunction(operator, x, y)
		return integer, boolean | natural
	case token.OrOr:
		if common&boolean == 0 {
			common |= looseOr
		}
		return integer, common
	case token.Plus, token.Minus:
		if x.c.stars > 0 || y.c.stars > 0 {
			return p.pointerSum(operator, x, y), 0
		}
		if operator.Sym == token.Minus {
			return p.arithmeticType(x.c, y.c), wrapped
		}
	case token.Slash, token.Percent:
		p.noteReliedOn(y)
	case token.ShiftLeft, token.ShiftRight:
		return p.arithmeticType(x.c, x.c), x.facts & natural
	case token.And:
		p.applyMask(x, y)
		p.applyMask(y, x)
		return p.arithmeticType(x.c, y.c), (x.facts | y.facts) & valueFacts
	case token.Or, token.Xor:
		return p.arithmeticType(x.c, y.c), common
	}
	return p.arithmeticType(x.c, y.c), common & natural
}

func (p *parser) applyMask(x, mask *operand) {
	if value, ok := p.constantValue(mask); ok && x.doubt != 0 && value>>(8*x.soundBytes) == 0 {
		p.Withdraw(x.doubt)
	}
}

func (p *parser) arithmeticType(a, b cType) cType {
	switch {
	case !a.known() || !b.known():
		return cType{}
	case p.isUnsignedInC(a) || p.isUnsignedInC(b):
		return p.unsigned.inC
	}
	return p.integer.inC
}

func (p *parser) pointerSum(operator token.Token, x, y *operand) cType {
	if x.c.stars == 0 {
		x, y = y, x
	}
	if !p.isZero(y) {
		p.checkStride(x, 1, quirk.PointerArithmetic, operator)
	}
	if y.c.stars > 0 {
		return p.integer.inC
	}
	return x.c
}
