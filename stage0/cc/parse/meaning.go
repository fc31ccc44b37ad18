package parse

import (
	"slices"

	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// This file follows what an expression would mean in C, and warns where the
// code does something else. Nothing here affects the code.

// facts is what is known of an operand.
type facts uint8

const (
	place     facts = 1 << iota // the code yields the address of the object, not its value
	array                       // the code yields the address of an array, which is its value in C
	padded                      // the rest of the object's word is zero
	boolean                     // 0 or 1
	natural                     // not negative
	wrapped                     // may have gone below zero, even if it is unsigned
	looseOr                     // a || whose result may be other than 0 or 1
	explained                   // a warning has been given, so say no more

	valueFacts = boolean | natural
)

// An operand is an expression being parsed.
type operand struct {
	node     tree.Ref
	pos      source.Pos
	c        cType
	variable *symbol // if the operand is just that, or a call of that function
	path     uint32  // a hash of the variable and the members that it names, or 0
	facts    facts

	// doubt is a warning that is withdrawn if only the soundBytes lowest bytes get used.
	doubt      source.WarningID
	soundBytes int64
}

func (x *operand) is(f facts) bool { return x.facts&f != 0 }

// becomes makes x the result of an operation on it.
func (x *operand) becomes(node tree.Ref, c cType, f facts) {
	*x = operand{node: node, pos: x.pos, c: c, facts: f}
}

// explain keeps one fault from causing a row of warnings.
func (x *operand) explain() { x.c, x.facts = cType{}, explained }

// evidence is gathered to tell whether the right side of && or || may be skipped unnoticed.
type evidence struct {
	effects       int // stores, and calls of functions that have effects
	indirectCalls int
	conjunctions  []conjunction
	tested        []uint32 // paths compared with zero
	reliedOn      []uint32 // paths that must not be zero
}

// evidenceWindow keeps the cost of a long chain of conditions linear.
const evidenceWindow = 16

func (p *parser) noteTested(x *operand) {
	if x.path != 0 {
		p.tested = append(p.tested, x.path)
	}
}

func (p *parser) noteReliedOn(x *operand) {
	if x.path != 0 {
		p.reliedOn = append(p.reliedOn, x.path)
	}
}

// noteEffect records a change to target, which is nil for anything but a plain variable.
func (p *parser) noteEffect(target *symbol) {
	p.effects++
	if target == nil || !target.inFrame() {
		p.current.hasEffects = true
	}
}

// remember narrows what is known of all the values of a variable, or of a function's results.
func (s *symbol) remember(f facts) {
	switch {
	case s == nil || s.kind == parameterSymbol:
	case s.assigned:
		s.history &= f
	default:
		s.history, s.assigned = f&valueFacts, true
	}
}

func (p *parser) constantValue(x *operand) (value int64, ok bool) {
	n := p.tree.At(x.node)
	return n.Value, tree.Number <= n.Op && n.Op <= tree.Size
}

func (p *parser) isZero(x *operand) bool {
	value, ok := p.constantValue(x)
	return ok && value == 0
}

func factsOfConstant(value int64) facts {
	switch {
	case value < 0:
		return 0
	case value > 1:
		return natural
	}
	return natural | boolean
}

func (p *parser) factsOfType(c cType) facts {
	switch {
	case !c.isInteger():
	case c.base == p.boolean:
		return natural | boolean
	case !c.base.signed && c.base.size < p.options.WordSize:
		return natural
	}
	return 0
}

// useValue is called for an operand whose value is used.
func (p *parser) useValue(x *operand) {
	if x.is(place | looseOr) {
		p.misusedValue(x)
	}
}

func (p *parser) misusedValue(x *operand) {
	if x.is(looseOr) {
		p.Warnf(x.pos, quirk.BitwiseLogic, "|| is a bitwise or, so this value is not just 0 or 1; compare each side with 0")
		return
	}
	p.Warnf(x.pos, quirk.Address, "the address of this object is used where C would use its value; copy it to a local variable first")
	x.explain()
}

// useTruth is called for an operand that is only tested against zero.
func (p *parser) useTruth(x *operand) {
	x.facts &^= looseOr
	p.useValue(x)
}

// usePlace is called for an operand that operator needs the address of.
func (p *parser) usePlace(x *operand, operator token.Token) {
	if !x.is(place | explained) {
		p.Withdraw(x.doubt)
		p.Warnf(operator.Pos, quirk.Address, "the operand of %s has already been read, so its value is taken for its address", p.quote(operator.Sym))
		x.explain()
	}
}

// useLowBytes is called for an operand of which only some bytes matter.
func (p *parser) useLowBytes(x *operand, bytes int64) {
	if x.doubt != 0 && bytes <= x.soundBytes {
		p.Withdraw(x.doubt)
	}
}

func (p *parser) doubtAbove(x *operand, soundBytes int64, warning source.WarningID) {
	x.doubt, x.soundBytes = warning, soundBytes
}

// checkLoad is called as x is read.
func (p *parser) checkLoad(x *operand, by access) {
	size := p.sizeInC(x.c)
	x.doubt = 0
	switch {
	case x.is(array):
		p.Warnf(x.pos, quirk.ArrayValue, "this reads the start of the array, where C would give its address")
		x.explain()
	case size == 0 || size == by.size && size == p.options.WordSize:
	case by.size < size:
		p.doubtAbove(x, by.size, p.Warnf(x.pos, quirk.LoadWidth, "this reads only %d of the %d bytes of the object", by.size, size))
	case by.size > size && !x.is(padded):
		p.doubtAbove(x, size, p.Warnf(x.pos, quirk.LoadWidth, "this reads %d bytes of a %d-byte object, so the upper ones are those of its neighbours", by.size, size))
	case x.c.isInteger() && x.c.base != p.char && x.c.base != p.boolean && x.c.base.signed != (by.signed && by.size == size):
		// C leaves the sign of plain char open.
		p.doubtAbove(x, size, p.Warnf(x.pos, quirk.LoadWidth, "this %d-byte value is not extended by its sign as in C", size))
	}
}

func (p *parser) checkStore(c cType, to access, pos source.Pos) {
	if size := p.sizeInC(c); size != 0 && size != to.size {
		p.Warnf(pos, quirk.StoreWidth, "this writes %d bytes to a %d-byte object", to.size, size)
	}
}

// checkStride is called where a step of one moves x by stride bytes.
func (p *parser) checkStride(x *operand, stride int64, q quirk.Quirk, operator token.Token) {
	if inC := p.strideInC(x.c); inC != 0 && inC != stride {
		p.Warnf(operator.Pos, q, "%s counts in steps of %d here, and of %d in C", p.quote(operator.Sym), stride, inC)
	}
}

// checkNarrowing is called where C would convert x to another type.
func (p *parser) checkNarrowing(x *operand, to cType, pos source.Pos) {
	size := p.sizeInC(to)
	if !to.isInteger() || to.base == p.void || size >= p.options.WordSize || x.is(boolean|explained) {
		return
	}
	if value, ok := p.constantValue(x); to.base != p.boolean {
		if ok && value>>(8*size-truth(to.base.signed)) == 0 {
			return
		}
		if x.c.isInteger() && x.c.base.size <= size && (x.c.base.signed == to.base.signed || x.c.base.size < size && to.base.signed) {
			return
		}
	}
	p.doubtAbove(x, size, p.Warnf(pos, quirk.Cast, "the value is not converted to %s; it keeps all its bits", p.quote(to.base.name)))
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (p *parser) checkScope(name token.Token, found *symbol) {
	if inC := p.lookup(name.Sym).inC; inC != nil && inC != found {
		kinds := [...]string{"enum constant", "parameter", "local variable", "static variable", "global variable", "function"}
		p.Warnf(name.Pos, quirk.Scope, "%s means an earlier %s here, not the %s that C has in scope", p.quote(name.Sym), kinds[found.kind], kinds[inC.kind])
	}
}

// checkBinding is called after the operand of a prefix that binds tighter than a suffix.
func (p *parser) checkBinding(x *operand, prefix string) {
	if next := suffixOf(p.tok.Sym); next != noSuffix && next != callSuffix {
		p.Warnf(p.tok.Pos, quirk.PrefixBinding, "%s is not applied to the result of this %s, as it is in C; use parentheses or a variable", prefix, p.quote(p.tok.Sym))
		x.explain()
	}
}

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
