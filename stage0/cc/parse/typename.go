package parse

import (
	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
)

// startsDeclaration reports whether a statement is one. A bare tag starts none.
func (p *parser) startsDeclaration() bool {
	switch p.tok.Sym {
	case token.Struct, token.Union, token.Enum, token.Const:
		return true
	case token.Signed:
		return !p.options.Bootstrap
	}
	return p.lookup(p.tok.Sym).typeName != nil
}

// startsType is asked where either a type or an expression may stand.
func (p *parser) startsType() bool {
	b := p.lookup(p.tok.Sym)
	if b.anyType() == nil {
		return p.tok.Sym == token.Extern || p.startsDeclaration()
	}
	if b.inC != nil {
		p.Warnf(p.tok.Pos, quirk.Scope, "%s means the type of that name here; rename the variable", p.quote(p.tok.Sym))
	}
	return true
}

// typeName parses a type with its stars.
func (p *parser) typeName() declared {
	t, _ := p.typeAndBase()
	return t
}

// typeAndBase also returns the type that a second declarator starts from.
func (p *parser) typeAndBase() (t, base declared) {
	p.accept(token.Extern)
	p.accept(token.Const)
	base = p.specifier().declared()
	p.accept(token.Const)
	for t = base; p.accept(token.Star); t = t.pointer() {
		for p.accept(token.Const) || p.accept(token.Restrict) {
		}
	}
	base.dialect = laterDeclarator(t.dialect)
	return t, base
}

func (p *parser) specifier() *dialectType {
	switch p.tok.Sym {
	case token.Struct, token.Union:
		return p.structOrUnion()
	case token.Enum:
		return p.enum()
	case token.Signed, token.Unsigned, token.Short, token.Long:
		if !p.options.Bootstrap {
			return p.integerType()
		}
	}
	t := p.lookup(p.tok.Sym).anyType()
	if t == nil {
		if p.tok.Class != token.Word || p.tok.Sym.IsKeyword() {
			p.unexpected("a type")
		}
		p.Failf(p.tok.Pos, "%s is not a type%s", p.quote(p.tok.Sym), p.suggest(p.tok.Sym, func(b *binding) bool { return b.anyType() != nil }))
	}
	p.next()
	return t
}

// integerType parses a type of several words, which have a fixed order.
func (p *parser) integerType() *dialectType {
	isUnsigned := p.accept(token.Unsigned)
	if !isUnsigned {
		p.accept(token.Signed)
	}
	signed, unsigned := p.integer, p.unsigned
	switch {
	case p.accept(token.Char):
		signed, unsigned = p.signedChar, p.unsignedChar
	case p.accept(token.Short):
		signed, unsigned = p.short, p.unsignedShort
	case p.accept(token.Long):
		if signed, unsigned = p.long, p.unsignedLong; p.accept(token.Long) {
			signed, unsigned = p.longLong, p.unsignedLongLong
		}
	}
	if signed != p.signedChar {
		p.accept(token.Int)
	}
	if isUnsigned {
		return unsigned
	}
	return signed
}

func (p *parser) enterType() {
	if p.typeDepth++; p.typeDepth > MaxTypeNesting {
		p.Failf(p.tok.Pos, "types nest more than %d deep", MaxTypeNesting)
	}
}

func (p *parser) leaveType() { p.typeDepth-- }

// functionPointer parses (*name)(parameters), where the name may be missing.
// The types of the parameters and the result are not kept.
func (p *parser) functionPointer() (name token.Token, t declared) {
	p.enterType()
	p.expect(token.LeftParen)
	p.expect(token.Star)
	if name.Pos = p.tok.Pos; p.tok.Sym != token.RightParen {
		name = p.name()
	}
	p.expect(token.RightParen)
	p.expect(token.LeftParen)
	for !p.accept(token.RightParen) {
		p.typeName()
		if p.tok.Sym == token.LeftParen {
			p.functionPointer()
		} else if p.tok.Class == token.Word {
			p.next()
		}
		p.separator(token.RightParen)
	}
	p.leaveType()
	return name, p.function.declared()
}

// declarator parses the name of something of type t, or a function pointer.
func (p *parser) declarator(t declared) (token.Token, declared) {
	if p.tok.Sym != token.LeftParen {
		return p.name(), t
	}
	name, t := p.functionPointer()
	if name.Sym == token.None {
		p.Failf(name.Pos, "this function pointer needs a name")
	}
	return name, t
}

// nextDeclarator passes the comma and the stars before another name, if there is one.
func (p *parser) nextDeclarator(base declared) (t declared, found bool) {
	if !p.accept(token.Comma) {
		p.expect(token.Semicolon)
		return base, false
	}
	for t = base; p.accept(token.Star); {
		t = t.pointer()
	}
	return t, true
}

// tagged parses what follows struct, union or enum, up to any brace.
func (p *parser) tagged() (t *dialectType, isNew bool) {
	if p.tok.Sym == token.LeftBrace {
		return p.newFamily(token.None, 0, false, unranked), true
	}
	if t = p.lookup(p.tok.Sym).anyType(); t != nil {
		p.next()
		return t, false
	}
	t = p.newFamily(p.name().Sym, 0, false, p.rankFirst())
	p.bind(t.name).tag = t
	return t, true
}

func (p *parser) enum() *dialectType {
	keyword := p.take()
	t, isNew := p.tagged()
	if !isNew {
		if p.tok.Sym == token.LeftBrace {
			p.Failf(p.near(-1).Pos, "%s is already a type", p.quote(t.name))
		}
		return t
	}
	if t.name != token.None {
		p.refuseInBootstrap(keyword.Pos, "an enum with a name")
	}
	t.size, t.signed = p.options.WordSize, true
	p.enterType()
	p.expect(token.LeftBrace)
	for value := int64(0); !p.accept(token.RightBrace); value++ {
		name := p.enumeratorName()
		if p.accept(token.Assign) {
			value = p.constant()
		} else {
			p.refuseInBootstrap(name.Pos, "an enum constant without a value")
		}
		p.declare(constantSymbol, name.Sym, p.integer.declared()).value = literal.Narrow(value)
		p.separator(token.RightBrace)
	}
	p.leaveType()
	return t
}

// enumeratorName also takes the number that a macro has made of a name, as
// happens to FALSE and TRUE in the chain. Nothing can refer to that.
func (p *parser) enumeratorName() token.Token {
	if p.tok.Class == token.Number {
		return p.take()
	}
	return p.name()
}

func (p *parser) typedef() {
	p.next()
	source := p.typeName()
	if p.tok.Sym == token.LeftParen {
		// A name that is a type already stays what it was.
		if name, _ := p.declarator(source); p.lookup(name.Sym).typeName == nil {
			p.newTypedef(name.Sym).makeCallable()
		}
	} else {
		if p.tok.Sym != token.Bool && (p.tok.Class != token.Word || p.tok.Sym.IsKeyword()) {
			p.unexpected("a name")
		}
		name := p.take().Sym
		t := p.lookup(name).typeName
		if t == nil {
			t = p.newTypedef(name)
		}
		t.alias(source.dialect)
		t.inC = source.c
	}
	p.expect(token.Semicolon)
}

func (p *parser) newTypedef(name token.Sym) *dialectType {
	t := p.newFamily(name, p.options.WordSize, false, p.rankLast())
	p.bind(name).typeName = t
	return t
}
