package parse

import (
	"cmp"

	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// This file holds the rules by which the dialect departs from C. The chain's
// published hashes depend on them.

// leftovers is what one operand leaves behind for those after it.
type leftovers struct {
	// carried is the dialect's type of the latest operand. Constants, strings,
	// calls and functions have no type of their own, and take this one.
	carried *dialectType

	// stars counts the * before the latest variable. The next postfix ++ or --
	// applies them to its result, whatever its own operand is.
	stars int
}

// promote gives the type of a binary operation: of two different types, the
// one whose family ranks first, without its stars. Tags rank first, the latest
// foremost; then the built-in types; then typedefs, the latest hindmost.
func promote(a, b *dialectType) *dialectType {
	switch {
	case a == b:
		return a
	case a.family.rank < b.family.rank:
		return a.family
	}
	return b.family
}

// A level is a precedence, with 0 for what is no binary operator.
type level struct{ dialect, inC uint8 }

// precedences has one level for all comparisons, and one for & ^ | && ||.
var precedences = [...]level{
	token.Star: {5, 10}, token.Slash: {5, 10}, token.Percent: {5, 10},
	token.Plus: {4, 9}, token.Minus: {4, 9},
	token.ShiftLeft: {3, 8}, token.ShiftRight: {3, 8},
	token.Less: {2, 7}, token.LessEqual: {2, 7}, token.Greater: {2, 7}, token.GreaterEqual: {2, 7},
	token.Equal: {2, 6}, token.NotEqual: {2, 6},
	token.And: {1, 5}, token.Xor: {1, 4}, token.Or: {1, 3}, token.AndAnd: {1, 2}, token.OrOr: {1, 1},
}

func precedence(sym token.Sym) level {
	if int(sym) < len(precedences) {
		return precedences[sym]
	}
	return level{}
}

// withoutShortCircuit turns && and || into & and |.
func withoutShortCircuit(operator token.Sym) token.Sym {
	switch operator {
	case token.AndAnd:
		return token.And
	case token.OrOr:
		return token.Or
	}
	return operator
}

// A suffix is a kind of postfix operator. Their order matters to [suffixRun].
type suffix uint8

const (
	noSuffix suffix = iota
	indexSuffix
	arrowSuffix
	dotSuffix
	stepSuffix
	callSuffix
)

func suffixOf(sym token.Sym) suffix {
	switch sym {
	case token.LeftBracket:
		return indexSuffix
	case token.Arrow:
		return arrowSuffix
	case token.Dot:
		return dotSuffix
	case token.Increment, token.Decrement:
		return stepSuffix
	case token.LeftParen:
		return callSuffix
	}
	return noSuffix
}

// A suffixRun is the suffixes of one operand. A call through a pointer ends it,
// unless the next suffix can replace an earlier one that comes before it in order.
type suffixRun struct {
	stack *[]suffix // shared with the runs around this one
	base  int
}

func (r suffixRun) admits(next suffix) bool {
	open := *r.stack
	if top := len(open) - 1; top >= r.base && open[top] == callSuffix {
		for ; open[top] >= next; top-- {
			if top == r.base {
				return false
			}
		}
		open = open[:top]
	}
	*r.stack = append(open, next)
	return true
}

// meaning ranks what a name stands for by kind, not by scope.
func (b *binding) meaning() *symbol {
	switch {
	case b.constant != nil:
		return b.constant
	case b.static != nil:
		return b.static
	case b.local != nil:
		return b.local
	case b.function != nil:
		return b.function
	}
	return b.global
}

// sized is meaning for the operand of sizeof.
func (b *binding) sized() *symbol { return cmp.Or(b.static, b.constant, b.local, b.global) }

// anyType looks up a typedef and a tag alike, with or without struct before it.
func (b *binding) anyType() *dialectType { return cmp.Or(b.typeName, b.tag) }

// Whether an object is read, or stays an address, depends on the tokens around
// it and not on how it is used. These are asked just after the object.

func (p *parser) variableStaysAddress(s *symbol) bool {
	switch {
	case s.kind == functionSymbol, p.tok.Sym == token.Dot:
		return true
	case !s.inFrame():
		return false
	}
	return p.tok.Sym.IsStep() || p.near(-2).Sym.IsStep() || s.elements > 0 && p.tok.Sym == token.LeftBracket
}

func (p *parser) elementStaysAddress(twoBeforeBracket token.Sym) bool {
	return p.tok.Sym.IsAssignment() || p.tok.Sym == token.Dot || p.tok.Sym.IsStep() || twoBeforeBracket.IsStep()
}

func (p *parser) memberStaysAddress(operator token.Sym, m *member) bool {
	switch {
	case p.tok.Sym.IsAssignment(), p.tok.Sym == token.Dot:
		return true
	case operator == token.Arrow:
		return m.size > p.options.WordSize
	}
	return p.tok.Sym == token.LeftBracket
}

// An access is the width and the signedness with which memory is read or written.
type access struct {
	size   int64
	signed bool
}

func (t *dialectType) access() access { return access{t.size, t.signed} }

// variableAccess reads a whole word of anything but a plain local or parameter.
func (p *parser) variableAccess(s *symbol) access {
	if s.inFrame() && s.elements == 0 {
		return p.carried.access()
	}
	return access{p.options.WordSize, p.carried.signed}
}

// elementAccess reads a whole word of anything but a char*.
func (p *parser) elementAccess(array *dialectType) access {
	if array.byteString {
		return access{1, true}
	}
	return access{p.options.WordSize, array.signed}
}

// memberAccess never extends a sign after ->.
func memberAccess(operator token.Sym, m *member) access {
	if operator == token.Arrow {
		return access{size: m.size}
	}
	return m.dialect.access()
}

// storeAccess is asked at an assignment operator. An element still has the type of its array.
func (p *parser) storeAccess() (to access, indexed bool) {
	if p.near(-1).Sym == token.RightBracket {
		return p.carried.target.access(), true
	}
	return p.carried.access(), false
}

// updateScale multiplies the right side of any compound assignment to a
// pointer, by a size that comes from the promoted type. Zero is no scaling.
func (p *parser) updateScale(left *dialectType, indexed bool, at token.Token) int64 {
	if !left.isPointer() || indexed || left.target.size == 1 {
		return 0
	}
	return p.stride(p.carried, at)
}

// arrayMemberSize takes one star off the type of the elements.
func arrayMemberSize(element *dialectType, count int64) int64 { return count * element.target.size }

// laterDeclarator is the type of b in "T* a, b".
func laterDeclarator(first *dialectType) *dialectType { return first.target.target }

// alias makes t a typedef for source. The alias is no pointer even if source
// is one, has only the members that source has now, and its ** is itself again.
func (t *dialectType) alias(source *dialectType) {
	pointer := t.pointer
	t.copyShape(source)
	pointer.copyShape(source.pointer)
	t.target, pointer.target, pointer.pointer = t, pointer, t
	pointer.byteString = false
}

func (t *dialectType) copyShape(source *dialectType) {
	t.size, t.signed, t.record = source.size, source.signed, source.record
}

// omittedMember is the zero that stands for a member with no initial value:
// one integer, whatever the size of the member.
func omittedMember(size int64) tree.Scalar {
	switch {
	case size == 3:
		return tree.Scalar{}
	case size > 4 && size != 8:
		return tree.Scalar{Size: 4}
	}
	return tree.Scalar{Size: uint8(size)}
}
