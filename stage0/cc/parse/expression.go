package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// expression parses into x.
func (p *parser) expression(x *operand) {
	p.binary(x, 1)
	if p.tok.Sym.IsAssignment() {
		p.assignment(x)
	}
}

// value parses an expression whose value is used.
func (p *parser) value(x *operand) {
	p.expression(x)
	p.useValue(x)
}

// binary parses the operators from a level upwards. All group to the left.
func (p *parser) binary(x *operand, lowest uint8) {
	start := p.mark()
	p.suffixed(x)
	var previous token.Sym
	for current := precedence(p.tok.Sym); current.dialect >= lowest; current = precedence(p.tok.Sym) {
		operator := p.take()
		if before := precedence(previous); before.dialect == current.dialect && before.inC < current.inC {
			p.Warnf(operator.Pos, quirk.Precedence, "%s is applied after the %s on its left, and before it in C; add parentheses", p.quote(operator.Sym), p.quote(previous))
		}
		previous = operator.Sym
		p.rightOfBinary(x, operator, start)
	}
}

func (p *parser) rightOfBinary(x *operand, operator token.Token, start mark) {
	computed := withoutShortCircuit(operator.Sym)
	isLogic := computed != operator.Sym
	p.useOperand(x, isLogic)
	left, middle := p.carried, p.mark()
	var y operand
	p.binary(&y, precedence(operator.Sym).dialect+1)
	p.useOperand(&y, isLogic)
	p.carried = promote(p.carried, left)
	if isLogic {
		p.checkShortCircuit(operator, start, middle)
	}
	c, facts := p.binaryMeaning(operator, x, &y)
	x.becomes(p.tree.Add(tree.Node{Op: tree.Binary, Sym: computed, A: x.node, B: y.node, Type: tree.Scalar{Signed: p.carried.signed}}), c, facts)
}

func (p *parser) useOperand(x *operand, asTruth bool) {
	if asTruth {
		p.useTruth(x)
		p.noteTested(x)
	} else {
		p.useValue(x)
	}
}

func (p *parser) assignment(x *operand) {
	left := p.carried
	to, indexed := p.storeAccess()
	operator := p.take()
	node := tree.Node{Op: tree.Assign, A: x.node, Type: p.scalar(to, operator.Pos)}
	p.usePlace(x, operator)
	p.checkStore(x.c, to, operator.Pos)

	var y operand
	p.enter()
	p.value(&y)
	p.leave()
	node.B = y.node
	p.noteEffect(x.variable)
	if operator.Sym == token.Assign {
		p.useLowBytes(&y, to.size)
		p.checkBoolean(&y, x.c, operator.Pos)
		x.variable.remember(y.facts)
	} else {
		p.refuseInBootstrap(operator.Pos, "compound assignment")
		p.carried = promote(promote(p.carried, left), left)
		node.Op, node.Sym, node.Type.Signed = tree.Update, operator.Sym.Arithmetic(), p.carried.signed
		node.Bytewise, node.Value = indexed && left.byteString, p.updateScale(left, indexed, operator)
		p.checkUpdate(x, &y, &node, operator)
		y.facts = 0
	}
	p.carried = p.integer
	x.becomes(p.tree.Add(node), x.c, y.facts&valueFacts)
	if p.tok.Sym != token.Semicolon {
		// The result is what was to be stored, not what the object now holds.
		if node.Op == tree.Update {
			y = operand{node: x.node}
		}
		y.doubt = 0
		p.checkNarrowing(&y, x.c, operator.Pos)
		p.doubtAbove(x, y.soundBytes, y.doubt)
	}
}

// checkUpdate compares a compound assignment with C's. It reads a whole word of its target.
func (p *parser) checkUpdate(x, y *operand, update *tree.Node, operator token.Token) {
	switch update.Sym {
	case token.Slash, token.Percent, token.ShiftRight:
		if !update.Bytewise && !x.is(explained) {
			p.checkLoad(x, access{p.options.WordSize, update.Type.Signed})
		}
		x.facts |= p.factsOfType(x.c)
		p.checkSignedness(update.Sym, operator.Pos, x, y, update.Type.Signed)
	default:
		p.useLowBytes(y, int64(update.Type.Size))
	}
	p.checkStride(x, max(update.Value, 1), quirk.PointerArithmetic, operator)
	switch update.Sym {
	case token.And, token.Or, token.Xor:
		x.variable.remember(y.facts)
	case token.Minus, token.ShiftLeft:
		x.variable.remember(0)
	default:
		x.variable.remember(y.facts & natural)
	}
}

// scalar refuses an object that does not fit in a register.
func (p *parser) scalar(a access, pos source.Pos) tree.Scalar {
	if a.size <= 0 || a.size > p.options.WordSize || a.size&(a.size-1) != 0 {
		p.Failf(pos, "this dialect cannot read or write an object of %d bytes as a whole; it copies no struct or array, and applies * before [ and ->", a.size)
	}
	return tree.Scalar{Size: uint8(a.size), Signed: a.signed}
}

// stride is the size of what a type points to.
func (p *parser) stride(t *dialectType, operator token.Token) int64 {
	if t.target.size == 0 {
		p.Failf(operator.Pos, "%s needs the size of %s, which is not defined yet", p.quote(operator.Sym), p.quote(t.name))
	}
	return t.target.size
}

// load reads the object at the address x.
func (p *parser) load(x *operand, by access) {
	scalar := p.scalar(by, x.pos)
	p.checkLoad(x, by)
	x.node = p.tree.Add(tree.Node{Op: tree.Load, A: x.node, Type: scalar})
	x.facts = x.facts&explained | p.factsOfType(x.c)
	if x.variable != nil && x.variable.kind == localSymbol {
		x.facts |= x.variable.history
	}
}

// follow turns a pointer into the object that it points to. That takes no code.
func (p *parser) follow(x *operand) {
	p.noteReliedOn(x)
	x.c, x.variable, x.doubt, x.path = x.c.target(), nil, 0, extendPath(x.path, token.Star)
	if x.c == p.void.inC {
		x.c = cType{}
	}
	if !x.is(explained) {
		x.facts = place
	}
}

func extendPath(path uint32, by token.Sym) uint32 {
	if path == 0 {
		return 0
	}
	return path*token.HashPrime + uint32(by)
}
