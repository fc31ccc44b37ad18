package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

func (p *parser) directCall(x *operand) {
	name := p.take()
	b := p.lookup(name.Sym)
	callee := b.function
	if callee != b.inC {
		p.checkScope(name, callee)
	}
	arguments := p.arguments()
	if callee.hasEffects {
		p.noteEffect(nil)
	}
	if callee.callsIndirectly {
		p.noteIndirectCall()
	}
	x.becomes(p.tree.Add(tree.Node{Op: tree.Call, Sym: name.Sym, B: arguments}), callee.c, callee.history|p.factsOfType(callee.c))
	x.variable = callee
}

func (p *parser) indirectCall(x *operand) {
	open := p.tok
	if !p.carried.callable {
		p.Failf(open.Pos, "this is no function pointer: the dialect takes it for %s", p.describe(p.carried))
	}
	p.useValue(x)
	p.noteReliedOn(x)
	before := p.indirectCalls
	arguments := p.arguments()
	if p.indirectCalls != before {
		p.Warnf(open.Pos, quirk.IndirectCall, "an argument also calls through a pointer, and that function is called again in place of this one")
	}
	p.noteEffect(nil)
	p.noteIndirectCall()
	x.becomes(p.tree.Add(tree.Node{Op: tree.IndirectCall, A: x.node, B: arguments}), cType{}, 0)
}

func (p *parser) noteIndirectCall() {
	p.indirectCalls++
	p.current.callsIndirectly = true
}

func (p *parser) arguments() tree.Ref {
	p.enter()
	p.next()
	var list tree.List
	for p.tok.Sym != token.RightParen {
		var argument operand
		p.value(&argument)
		p.tree.Append(&list, argument.node)
		p.separator(token.RightParen)
	}
	p.next()
	p.leave()
	return list.First
}

// separator passes the comma after an item of a list, which the dialect does not insist on.
func (p *parser) separator(closer token.Sym) {
	switch {
	case p.tok.Sym == closer || p.accept(token.Comma):
	case p.tok.Class == token.Operator && p.tok.Sym != token.LeftBrace || p.tok.Class == token.End || p.tok.Sym.IsKeyword() && p.tok.Sym != token.Sizeof:
		p.unexpected(`"," or ` + p.quote(closer))
	default:
		p.Warnf(p.tok.Pos, quirk.MissingComma, "this starts another item, though no comma comes before it")
	}
}

// varargs parses the built-in functions behind stdarg.h.
func (p *parser) varargs(x *operand, name token.Token) {
	p.expect(token.LeftParen)
	listName := p.name()
	node := tree.Node{Op: tree.Nothing}
	size := p.options.WordSize
	switch name.Sym {
	case token.VaStart:
		p.expect(token.Comma)
		last := p.varargsVariable(p.name())
		size = last.dialect.size
		node = tree.Node{Op: tree.StartVarargs, B: p.addressOf(last), Value: size}
	case token.VaArg:
		p.expect(token.Comma)
		t := p.typeName()
		x.c, size = t.c, t.dialect.size
		node = tree.Node{Op: tree.NextVararg, Type: p.scalar(t.dialect.access(), name.Pos)}
	}
	p.expect(token.RightParen)
	if node.Op != tree.Nothing {
		list := p.varargsVariable(listName)
		node.A, p.carried = p.addressOf(list), list.dialect
		p.noteEffect(list)
	}
	if size != p.options.WordSize {
		p.Warnf(name.Pos, quirk.VariableArgument, "every argument takes %d bytes, but this moves on by %d; use int", p.options.WordSize, size)
	}
	x.node = p.tree.Add(node)
}

func (p *parser) varargsVariable(name token.Token) *symbol {
	s := p.resolve(name)
	if s.kind == constantSymbol || s.kind == functionSymbol || s.dialect.size == 0 {
		p.Failf(name.Pos, "%s is not a variable", p.quote(name.Sym))
	}
	return s
}
