package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// switchCases leaves the variables declared between its braces in scope.
func (p *parser) switchCases() tree.Ref {
	keyword := p.take()
	p.refuseInBootstrap(keyword.Pos, "switch")
	p.expect(token.LeftParen)
	var subject operand
	p.value(&subject)
	p.expect(token.RightParen)
	p.expect(token.LeftBrace)

	inC, canBreak, canContinue := len(p.blockScopedInC), p.canBreak, p.canContinue
	p.canBreak, p.canContinue = true, false
	var items tree.List
	p.cases(&items)
	if p.accept(token.Default) {
		p.expect(token.Colon)
		p.tree.Append(&items, p.tree.Add(tree.Node{Op: tree.Default}))
		for p.tok.Sym != token.RightBrace {
			p.tree.Append(&items, p.statement())
		}
	} else if p.tok.Sym != token.RightBrace {
		p.unexpected("case, default or }")
	} else if items.Last != 0 && !p.jumpsAway(items.Last) {
		p.Warnf(p.tok.Pos, quirk.Switch, "the last case runs on into the comparisons, and may start a case again; end it with break")
	}
	p.next()
	p.canBreak, p.canContinue = canBreak, canContinue
	p.closeInC(inC)
	return p.tree.Add(tree.Node{Op: tree.Switch, A: subject.node, B: items.First})
}

func (p *parser) cases(items *tree.List) {
	seen := map[int64]bool{}
	for p.accept(token.Case) {
		pos := p.tok.Pos
		value := p.constant()
		if seen[value] {
			p.Warnf(pos, quirk.Switch, "there is an earlier case %d, which this one replaces", value)
		}
		seen[value] = true
		p.expect(token.Colon)
		p.tree.Append(items, p.tree.Add(tree.Node{Op: tree.Case, Value: value}))
		for p.tok.Sym != token.Case && p.tok.Sym != token.Default && p.tok.Sym != token.RightBrace {
			p.tree.Append(items, p.statement())
			if p.tree.At(items.Last).Op == tree.Break {
				break // the dialect allows no statement after it
			}
		}
	}
}

// jumpsAway reports whether a statement plainly never reaches its end.
func (p *parser) jumpsAway(ref tree.Ref) bool {
	switch n := p.tree.At(ref); n.Op {
	case tree.Break, tree.Return, tree.Goto:
		return true
	case tree.If:
		return p.jumpsAway(n.B) && p.jumpsAway(n.C)
	case tree.Block:
		last := n.A
		for p.tree.At(last).Next != 0 {
			last = p.tree.At(last).Next
		}
		return p.jumpsAway(last)
	}
	return false
}
