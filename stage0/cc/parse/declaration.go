package parse

import (
	"slices"

	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

func (p *parser) topLevel() {
	if p.tok.Sym == token.Typedef {
		p.typedef()
		return
	}
	for p.accept(token.Static) || p.accept(token.Inline) || p.accept(token.Noreturn) {
	}
	t, base := p.typeAndBase()
	switch {
	case p.accept(token.Semicolon):
	case p.tok.Sym != token.LeftParen && p.near(1).Sym == token.LeftParen:
		p.functionDeclaration(t)
	default:
		for more := true; more; t, more = p.nextDeclarator(base) {
			p.globalVariable(t)
		}
	}
}

// globalVariable defines storage, even after extern.
func (p *parser) globalVariable(t declared) {
	name, t := p.declarator(t)
	earlier := p.lookup(name.Sym).global
	s := p.declare(globalSymbol, name.Sym, t)
	definition := p.storage(s, name)
	if earlier != nil && earlier.initialised && !s.initialised {
		p.Warnf(name.Pos, quirk.Redeclared, "this defines %s again, and so loses its initial value", p.quote(name.Sym))
	}
	p.emit(definition)
}

func (p *parser) staticVariable() tree.Ref {
	p.refuseInBootstrap(p.take().Pos, "a static local variable")
	t := p.typeName()
	name := p.name()
	if p.lookup(name.Sym).static != nil {
		p.Warnf(name.Pos, quirk.Redeclared, "this shares its storage with the earlier static %s of this function", p.quote(name.Sym))
	}
	s := p.declare(staticSymbol, name.Sym, t)
	s.label = p.Symbols.Intern(slices.Concat(p.Symbols.Text(p.current.name), []byte("_"), p.Symbols.Text(name.Sym)))
	if p.lookup(s.label).global != nil {
		p.Warnf(name.Pos, quirk.Redeclared, "this shares its storage with the global %s", p.quote(s.label))
	}
	definition := p.storage(s, name)
	p.expect(token.Semicolon)
	return definition
}

func (p *parser) functionDeclaration(result declared) {
	name := p.name()
	if p.current = p.lookup(name.Sym).function; p.current == nil {
		p.current = p.declare(functionSymbol, name.Sym, result)
	}
	p.current.declared = result
	unnamed := p.parameters()
	if !p.accept(token.Semicolon) {
		if unnamed.Sym != token.None {
			p.Warnf(unnamed.Pos, quirk.UnnamedParameter, "%s gets the argument of an earlier parameter, since one without a name takes none", p.quote(unnamed.Sym))
		}
		if p.tok.Sym != token.LeftBrace {
			p.unexpected(`";" or "{"`)
		}
		statements := p.statement()
		p.emit(p.tree.Add(tree.Node{Op: tree.DefineFunction, Pos: name.Pos, Sym: name.Sym, A: statements, Value: p.frameSize}))
	}
	p.closeFunction()
}

// parameters returns the first name that comes after a parameter without one.
func (p *parser) parameters() (afterUnnamed token.Token) {
	p.expect(token.LeftParen)
	for sawUnnamed := false; !p.accept(token.RightParen); {
		if p.tok.Sym == token.Dot {
			p.refuseInBootstrap(p.tok.Pos, "a variable number of arguments")
			for range len("...") {
				p.expect(token.Dot)
			}
			p.expect(token.RightParen)
			break
		}
		switch t := p.typeName(); p.tok.Sym {
		case token.Comma, token.RightParen:
			sawUnnamed = true
		case token.LeftParen:
			p.Failf(p.tok.Pos, "a parameter that points to a function needs a typedef, or the type FUNCTION, in this dialect")
		default:
			if sawUnnamed && afterUnnamed.Sym == token.None {
				afterUnnamed = p.tok
			}
			p.parameter(t)
		}
		if !p.accept(token.Comma) && p.tok.Sym != token.RightParen {
			p.unexpected(`"," or ")"`)
		}
	}
	return afterUnnamed
}

func (p *parser) parameter(t declared) {
	name := p.name()
	for ; p.accept(token.LeftBracket); t = t.pointer() {
		if p.tok.Sym != token.RightBracket {
			p.constant()
		}
		p.expect(token.RightBracket)
	}
	s := p.declare(parameterSymbol, name.Sym, t)
	s.value = int64(len(p.locals)) * p.options.WordSize
}

func (p *parser) localVariables() tree.Ref {
	start := p.tok.Pos
	if p.canBreak {
		p.refuseInBootstrap(start, "a declaration in a loop")
	}
	first, base := p.typeAndBase()
	var list tree.List
	for t, more := first, true; more; t, more = p.nextDeclarator(base) {
		if list.First != 0 {
			p.refuseInBootstrap(p.tok.Pos, "several variables in one declaration")
		}
		p.tree.Append(&list, p.localVariable(t, first.dialect))
	}
	return p.tree.Add(tree.Node{Op: tree.Block, A: list.First})
}

// localVariable stores an initial value with the width of the declaration's first type.
func (p *parser) localVariable(t declared, first *dialectType) tree.Ref {
	name, t := p.declarator(t)
	if t.dialect.size == 0 {
		p.Failf(name.Pos, "%s needs the size of %s, which is not defined yet", p.quote(name.Sym), p.quote(t.dialect.name))
	}
	s := p.allocateLocal(name, t)
	node := tree.Node{Op: tree.Declare, Sym: name.Sym}
	if p.tok.Sym != token.Assign {
		return p.tree.Add(node)
	}
	assign := p.take()
	if s.elements > 1 || p.tok.Sym == token.LeftBrace {
		p.Failf(assign.Pos, "in this dialect a local array or struct cannot have an initial value")
	}
	var x operand
	p.value(&x)
	p.useLowBytes(&x, first.size)
	p.checkStore(t.c, first.access(), assign.Pos)
	p.checkBoolean(&x, t.c, assign.Pos)
	s.remember(x.facts)
	if static := p.lookup(name.Sym).static; static != nil {
		p.checkScope(name, static)
		s = static
	}
	node.A, node.B, node.Type, p.carried = p.addressOf(s), x.node, p.scalar(first.access(), assign.Pos), s.dialect
	return p.tree.Add(node)
}

// allocateLocal puts a local after the last one in scope. The frame has room for all at once.
func (p *parser) allocateLocal(name token.Token, t declared) *symbol {
	var depth int64
	if n := len(p.locals); n > 0 && p.locals[n-1].kind == localSymbol {
		depth = p.locals[n-1].value
	}
	s := p.declare(localSymbol, name.Sym, t)
	if p.tok.Sym == token.LeftBracket {
		p.refuseInBootstrap(p.tok.Pos, "a local array")
		s.elements = p.arrayLength(MaxArrayElements)
	}
	word := p.options.WordSize
	size := (t.dialect.size*max(s.elements, 1) + word - 1) / word * word
	s.value = depth + size
	if p.frameSize += size; p.frameSize > MaxObjectBytes {
		p.Failf(name.Pos, "the locals of a function can take at most %d bytes", MaxObjectBytes)
	}
	return s
}
