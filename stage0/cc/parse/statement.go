package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// body is the state of the function being parsed.
type body struct {
	current               *symbol
	frameSize             int64
	canBreak, canContinue bool
}

func (p *parser) statement() tree.Ref {
	p.carried = p.integer
	p.tested, p.reliedOn = p.tested[:0], p.reliedOn[:0]
	p.enter()
	ref := p.statementOfAnyKind()
	p.leave()
	return ref
}

func (p *parser) statementOfAnyKind() tree.Ref {
	switch p.tok.Sym {
	case token.LeftBrace:
		return p.block()
	case token.If:
		return p.ifElse()
	case token.While:
		return p.whileLoop()
	case token.Do:
		return p.doLoop()
	case token.For:
		return p.forLoop()
	case token.Switch:
		return p.switchCases()
	case token.Return:
		return p.returnStatement()
	case token.Break, token.Continue:
		return p.loopExit()
	case token.Goto:
		p.next()
		return p.terminated(tree.Node{Op: tree.Goto, Sym: p.name().Sym})
	case token.Asm:
		return p.assembly()
	case token.Static:
		return p.staticVariable()
	case token.Case, token.Default:
		p.Failf(p.tok.Pos, "%s must stand directly within the braces of a switch, and no case may follow default", p.quote(p.tok.Sym))
	case token.Semicolon:
		p.Failf(p.tok.Pos, "this dialect has no empty statement; write {}")
	}
	switch {
	case p.near(1).Sym == token.Colon:
		return p.label()
	case p.startsDeclaration():
		return p.localVariables()
	}
	ref := p.discarded()
	p.expect(token.Semicolon)
	return ref
}

func (p *parser) terminated(n tree.Node) tree.Ref {
	p.expect(token.Semicolon)
	return p.tree.Add(n)
}

// discarded parses an expression whose value is not used.
func (p *parser) discarded() tree.Ref {
	var x operand
	p.expression(&x)
	p.Withdraw(x.doubt)
	return x.node
}

func (p *parser) condition() tree.Ref {
	var x operand
	p.expression(&x)
	p.useTruth(&x)
	return x.node
}

func (p *parser) conditionInParentheses() tree.Ref {
	p.expect(token.LeftParen)
	ref := p.condition()
	p.expect(token.RightParen)
	return ref
}

func (p *parser) block() tree.Ref {
	open := p.take()
	locals, inC := len(p.locals), len(p.blockScopedInC)
	var list tree.List
	for !p.accept(token.RightBrace) {
		if p.tok.Class == token.End {
			p.Failf(open.Pos, "this { is never closed")
		}
		p.tree.Append(&list, p.statement())
	}
	p.closeLocals(locals)
	p.closeInC(inC)
	return p.tree.Add(tree.Node{Op: tree.Block, A: list.First})
}

// label is a statement by itself, and its name is global.
func (p *parser) label() tree.Ref {
	name := p.name()
	p.next()
	b := p.bind(name.Sym)
	if b.isLabel {
		p.Warnf(name.Pos, quirk.Label, "all functions share their labels, so every goto %s comes here; rename one", p.quote(name.Sym))
	}
	b.isLabel = true
	return p.tree.Add(tree.Node{Op: tree.Label, Sym: name.Sym})
}

// controlled parses the statement under an if, an else or a loop.
func (p *parser) controlled() tree.Ref {
	start := p.tok.Pos
	ref := p.statement()
	if p.tree.At(ref).Op == tree.Label {
		p.Warnf(start, quirk.Label, "this label is the whole body, and the statement after it is not part of that; add braces")
	}
	return ref
}

func (p *parser) loopBody() tree.Ref {
	canBreak, canContinue := p.canBreak, p.canContinue
	p.canBreak, p.canContinue = true, true
	ref := p.controlled()
	p.canBreak, p.canContinue = canBreak, canContinue
	return ref
}

func (p *parser) ifElse() tree.Ref {
	p.next()
	node := tree.Node{Op: tree.If, A: p.conditionInParentheses(), B: p.controlled()}
	if p.accept(token.Else) {
		node.C = p.controlled()
	}
	return p.tree.Add(node)
}

func (p *parser) whileLoop() tree.Ref {
	p.next()
	return p.tree.Add(tree.Node{Op: tree.While, A: p.conditionInParentheses(), B: p.loopBody()})
}

func (p *parser) doLoop() tree.Ref {
	p.next()
	body := p.loopBody()
	p.expect(token.While)
	return p.terminated(tree.Node{Op: tree.DoWhile, A: p.conditionInParentheses(), B: body})
}

// forLoop leaves the variables that it declares in scope.
func (p *parser) forLoop() tree.Ref {
	p.next()
	p.expect(token.LeftParen)
	inC := len(p.blockScopedInC)
	node := tree.Node{Op: tree.For}
	switch {
	case p.accept(token.Semicolon):
	case p.startsType():
		p.refuseInBootstrap(p.tok.Pos, "a declaration in a loop")
		node.C = p.localVariables()
	default:
		node.C = p.discarded()
		p.expect(token.Semicolon)
	}
	p.requireClause(token.Semicolon, "a condition; write 1")
	node.A = p.condition()
	p.expect(token.Semicolon)
	p.requireClause(token.RightParen, "a third clause; write 0")
	node.D = p.discarded()
	p.expect(token.RightParen)
	node.B = p.loopBody()
	p.closeInC(inC)
	return p.tree.Add(node)
}

func (p *parser) requireClause(end token.Sym, advice string) {
	if p.tok.Sym == end {
		p.Failf(p.tok.Pos, "in this dialect a for loop needs %s", advice)
	}
}

func (p *parser) loopExit() tree.Ref {
	keyword := p.take()
	switch {
	case !p.canBreak:
		p.Failf(keyword.Pos, "%s is not within a loop", p.quote(keyword.Sym))
	case keyword.Sym == token.Break:
		return p.terminated(tree.Node{Op: tree.Break})
	case !p.canContinue:
		p.Failf(keyword.Pos, "this dialect does not allow continue within a switch; use goto")
	}
	return p.terminated(tree.Node{Op: tree.Continue})
}

func (p *parser) returnStatement() tree.Ref {
	keyword := p.take()
	var x operand
	if p.tok.Sym != token.Semicolon {
		p.value(&x)
		p.checkNarrowing(&x, p.current.c, keyword.Pos)
	}
	p.current.remember(x.facts)
	return p.terminated(tree.Node{Op: tree.Return, A: x.node})
}

// assembly copies each string to the output as it is spelled.
func (p *parser) assembly() tree.Ref {
	p.next()
	p.expect(token.LeftParen)
	var lines tree.List
	for p.tok.Class == token.String {
		p.tree.Append(&lines, p.tree.Add(tree.Node{Op: tree.Assembly, Sym: p.take().Sym}))
	}
	p.expect(token.RightParen)
	p.noteEffect(nil)
	return p.terminated(tree.Node{Op: tree.Block, A: lines.First})
}
