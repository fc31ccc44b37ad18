package parse

import (
	"bytes"

	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// prefixed parses an operand with its prefix operators.
func (p *parser) prefixed(x *operand) {
	if p.tok.Sym != token.And {
		p.unary(x, false)
		return
	}
	operator := p.take()
	p.unary(x, true)
	p.checkBinding(x, "&")
	x.variable.remember(0)
	if !x.is(array) {
		p.usePlace(x, operator)
		x.c = x.c.pointer()
	}
	if x.is(explained) {
		x.explain()
	}
	x.pos = operator.Pos
	x.becomes(x.node, x.c, x.facts&explained)
}

func (p *parser) unary(x *operand, wantAddress bool) {
	*x = operand{pos: p.tok.Pos}
	switch p.tok.Class {
	case token.Word:
		p.word(x, wantAddress)
	case token.Number:
		value, warning := p.number()
		p.constantOperand(x, tree.Number, value)
		p.doubtAbove(x, 4, warning)
	case token.Character:
		p.constantOperand(x, tree.Character, p.character())
	case token.String:
		x.node, x.c = p.tree.Add(tree.Node{Op: tree.String, Sym: p.joinedStrings()}), p.char.inC.pointer()
	default:
		p.enter()
		p.prefixOperator(x, wantAddress)
		p.leave()
	}
}

func (p *parser) constantOperand(x *operand, op tree.Op, value int64) {
	x.node, x.c, x.facts = p.tree.Add(tree.Node{Op: op, Value: value}), p.integer.inC, factsOfConstant(value)
}

func (p *parser) word(x *operand, wantAddress bool) {
	switch {
	case p.tok.Sym == token.Sizeof:
		p.constantOperand(x, tree.Size, p.sizeof())
		x.c = p.unsigned.inC
	case p.near(1).Sym == token.LeftParen && p.lookup(p.tok.Sym).function != nil:
		p.directCall(x)
	default:
		p.variable(x, wantAddress)
	}
}

func (p *parser) prefixOperator(x *operand, wantAddress bool) {
	operator, before := p.tok, p.carried
	switch operator.Sym {
	case token.LeftParen:
		p.parenthesised(x)
	case token.Star:
		p.variable(x, wantAddress)
		return
	case token.Increment, token.Decrement:
		p.refuseInBootstrap(operator.Pos, "++ or -- before an operand")
		p.next()
		p.suffixed(x)
		p.checkBinding(x, "the prefix")
		p.step(x, tree.PrefixStep, operator)
	case token.Minus:
		p.next()
		p.prefixed(x)
		p.useValue(x)
		p.finishPrefix(x, tree.Negate, before, wrapped)
	case token.Tilde:
		p.next()
		p.suffixed(x)
		p.useValue(x)
		p.finishPrefix(x, tree.Complement, before, wrapped)
	default:
		p.logicalNot(x)
		p.finishPrefix(x, tree.Not, before, boolean|natural)
		x.c = p.integer.inC
	}
	x.pos = operator.Pos
}

// finishPrefix promotes as if the operand before the prefix were its left side.
func (p *parser) finishPrefix(x *operand, op tree.Op, before *dialectType, f facts) {
	p.checkBinding(x, "the prefix")
	p.carried = promote(p.carried, before)
	x.becomes(p.tree.Add(tree.Node{Op: op, A: x.node}), p.arithmeticType(x.c, x.c), f|x.facts&explained)
}

// logicalNot takes any run of ! for one.
func (p *parser) logicalNot(x *operand) {
	run := p.Symbols.Text(p.tok.Sym)
	if len(run) == 0 || len(bytes.Trim(run, "!")) > 0 {
		p.unexpected("an expression")
	}
	if len(run)%2 == 0 {
		p.Warnf(p.tok.Pos, quirk.DoubleNot, "!! is read as a single !; write ! ! with a space")
	}
	p.next()
	p.suffixed(x)
	p.useOperand(x, true)
}

func (p *parser) parenthesised(x *operand) {
	open := p.take()
	if !p.startsType() {
		p.expression(x)
		p.expect(token.RightParen)
		return
	}
	to := p.typeName()
	if p.tok.Sym == token.LeftParen {
		_, to = p.functionPointer()
	}
	p.expect(token.RightParen)
	p.prefixed(x)
	p.checkBinding(x, "the cast")
	p.carried = to.dialect
	if x.is(explained) {
		return
	}
	if !x.is(place) {
		p.checkNarrowing(x, to.c, open.Pos)
	}
	x.c, x.variable = to.c, nil
}

// variable parses a name, which alone can follow a *, with or without a cast between.
func (p *parser) variable(x *operand, wantAddress bool) {
	stars := 0
	for p.accept(token.Star) {
		stars++
	}
	p.stars = stars
	var cast declared
	if p.accept(token.LeftParen) {
		if !p.startsType() {
			p.Failf(x.pos, "this dialect applies * only to a variable or a cast of one; use [0] or a variable")
		}
		cast = p.typeName()
		p.expect(token.RightParen)
	}
	if p.tok.Class != token.Word || p.tok.Sym.IsKeyword() && p.lookup(p.tok.Sym).meaning() == nil {
		p.notAVariable(x, stars)
	}
	name := p.take()
	if token.VaStart <= name.Sym && name.Sym <= token.VaCopy {
		p.varargs(x, name)
		p.checkStarsDropped(x, stars)
		return
	}
	s := p.resolve(name)
	if s.kind == constantSymbol {
		p.constantOperand(x, tree.Enumerator, s.value)
		p.checkStarsDropped(x, stars)
		return
	}
	p.locate(x, s, cast)
	switch {
	case wantAddress:
		p.checkStarsDropped(x, stars)
		if s.elements > 0 && !s.inFrame() && p.tok.Sym != token.LeftBracket {
			p.warnOfArrayPointer(name)
		}
	case !p.variableStaysAddress(s):
		p.dereference(x, s, stars)
	case p.tok.Sym == token.Dot:
		if stars > 0 {
			p.checkBinding(x, "*")
		}
		p.suffixes(x)
	case stars > 0 && !p.tok.Sym.IsStep():
		p.checkBinding(x, "*")
	}
}

func (p *parser) notAVariable(x *operand, stars int) {
	if stars > 0 {
		p.Failf(x.pos, "this dialect applies * only to a variable or a cast of one; use [0] or a variable")
	}
	p.unexpected("an expression")
}

func (p *parser) checkStarsDropped(x *operand, stars int) {
	if stars > 0 {
		p.Warnf(x.pos, quirk.PrefixBinding, "this * is ignored; put its operand in a variable first")
		x.explain()
	}
}

func (p *parser) warnOfArrayPointer(name token.Token) {
	p.Warnf(name.Pos, quirk.ArrayValue, "& gives the address of a pointer to array %s, not that of its elements", p.quote(name.Sym))
}

// locate makes x the address of a variable or a function.
func (p *parser) locate(x *operand, s *symbol, cast declared) {
	x.node, x.c, x.facts, x.path = p.addressOf(s), s.c, place, uint32(s.name)
	switch {
	case s.kind == functionSymbol:
		x.c, x.facts = p.function.inC, array // like an array, it is its own address
	case s.elements > 0 && s.inFrame():
		x.c, x.facts = s.c.pointer(), array
	case s.elements > 0:
		x.c = s.c.pointer()
	case s.inFrame():
		x.variable = s
	default:
		x.variable, x.facts = s, place|padded
	}
	if s.kind != functionSymbol {
		p.carried = s.dialect
	}
	if cast.dialect != nil {
		p.carried, x.c, x.variable = cast.dialect, cast.c, nil
	}
}

// dereference reads a variable and follows its stars, but for the last read if it is assigned to.
func (p *parser) dereference(x *operand, s *symbol, stars int) {
	assigned := p.tok.Sym.IsAssignment()
	if !assigned {
		p.load(x, p.variableAccess(s))
	}
	if stars == 0 {
		return
	}
	p.checkBinding(x, "*")
	for range stars {
		from, to := p.carried, p.carried.target
		switch {
		case p.tok.Sym == token.Assign:
			p.load(x, from.access())
			p.follow(x)
		case to.callable && to.target == to:
			continue // a function pointer is its own target
		case assigned:
			p.load(x, to.access())
			p.follow(x)
		default:
			p.follow(x)
			p.load(x, to.access())
		}
		p.carried = to
	}
}
