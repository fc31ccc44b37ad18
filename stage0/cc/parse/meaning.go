package parse

import (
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
	if to.base == p.boolean {
		p.checkBoolean(x, to, pos)
		return
	}
	if value, ok := p.constantValue(x); ok && value>>(8*size-truth(to.base.signed)) == 0 {
		return
	}
	if from := x.c.base; x.c.isInteger() && (from.size <= size && from.signed == to.base.signed || from.size < size && to.base.signed) {
		return
	}
	p.doubtAbove(x, size, p.Warnf(pos, quirk.Cast, "the value is not converted to %s; it keeps all its bits", p.quote(to.base.name)))
}

func (p *parser) checkBoolean(x *operand, to cType, pos source.Pos) {
	if to == p.boolean.inC && !x.is(boolean|explained) {
		p.Warnf(pos, quirk.Cast, "the value is not converted to 0 or 1; compare it with 0")
	}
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
