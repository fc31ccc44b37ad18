package parse

import (
	"efiloader/internal/diag"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// suffixed parses an operand with its prefixes and its suffixes.
func (p *parser) suffixed(x *operand) {
	if p.prefixed(x); suffixOf(p.tok.Sym) != noSuffix {
		p.suffixes(x)
	}
}

func (p *parser) suffixes(x *operand) {
	run := suffixRun{stack: &p.openSuffixes, base: len(p.openSuffixes)}
	for kind := suffixOf(p.tok.Sym); kind != noSuffix && run.admits(kind); kind = suffixOf(p.tok.Sym) {
		switch kind {
		case indexSuffix:
			p.element(x)
		case arrowSuffix, dotSuffix:
			p.member(x)
		case stepSuffix:
			p.postfixStep(x)
		case callSuffix:
			p.indirectCall(x)
		}
	}
	p.openSuffixes = p.openSuffixes[:run.base]
}

// element leaves the type of the array carried, unless another index follows.
func (p *parser) element(x *operand) {
	arrayType, twoBefore := p.carried, p.near(-2).Sym
	bracket := p.take()
	p.useValue(x)
	var index operand
	p.enter()
	p.value(&index)
	p.leave()
	p.expect(token.RightBracket)

	stride := p.stride(arrayType, bracket)
	if !p.isZero(&index) && x.c.stars > 0 && x.c.target() != p.void.inC {
		p.checkStride(x, stride, quirk.Stride, bracket)
	}
	p.follow(x)
	x.node = p.tree.Add(tree.Node{Op: tree.Element, A: x.node, B: index.node, Value: stride, Bytewise: arrayType.byteString})
	if !p.elementStaysAddress(twoBefore) {
		p.load(x, p.elementAccess(arrayType))
	}
	if p.carried = arrayType; p.tok.Sym == token.LeftBracket {
		p.carried = arrayType.target
	}
}

func (p *parser) member(x *operand) {
	operator := p.take()
	if operator.Sym == token.Dot {
		p.refuseInBootstrap(operator.Pos, `"." for members`)
		p.usePlace(x, operator)
		if x.c.stars > 0 {
			p.Warnf(operator.Pos, quirk.Address, `"." takes the pointer itself for the struct; write ->`)
		}
	} else if x.c.stars > 0 || !x.c.known() {
		p.useValue(x)
		p.noteReliedOn(x)
	}
	m := p.findMember(p.carried)
	p.carried = m.dialect

	node := p.tree.Add(tree.Node{Op: tree.Member, Sym: operator.Sym, A: x.node, Value: m.offset})
	path := extendPath(x.path, m.name)
	switch {
	case x.is(explained):
		x.becomes(node, cType{}, explained)
	case m.isArray:
		x.becomes(node, m.c.pointer(), array)
	default:
		x.becomes(node, m.c, place)
	}
	x.path = path
	if !p.memberStaysAddress(operator.Sym, m) {
		p.load(x, memberAccess(operator.Sym, m))
	}
}

func (p *parser) findMember(of *dialectType) *member {
	if p.tok.Class != token.Word {
		p.unexpected("the name of a member")
	}
	name := p.take()
	if of.record == nil {
		p.Failf(name.Pos, "there is no member %s, since the dialect takes the operand for %s%s", p.quote(name.Sym), p.describe(of), p.memberHint(of))
	}
	m := of.record.byName[name.Sym]
	if m == nil {
		hint := diag.DidYouMean(string(p.Symbols.Text(name.Sym)), func(yield func(string) bool) {
			for sym := range of.record.byName {
				if !yield(string(p.Symbols.Text(sym))) {
					return
				}
			}
		})
		p.Failf(name.Pos, "%s has no member %s%s", p.describe(of), p.quote(name.Sym), hint)
	}
	return m
}

func (p *parser) memberHint(of *dialectType) string {
	if inC := of.family.inC; inC.base.isRecord && (inC.base.record == nil || inC.base != of.family) {
		return ", whose members were not defined when it got that name"
	}
	return "; put it in a variable of the right type first"
}

func (p *parser) describe(t *dialectType) string {
	name := string(p.Symbols.Text(t.name))
	if t.name == token.None {
		name = "anonymous type"
	}
	switch t {
	case t.family:
	case t.family.pointer:
		name += "*"
	default:
		name += "**"
	}
	return diag.Quote(name)
}

// step applies ++ or -- to x. It reads a whole word, and stores as the carried type.
func (p *parser) step(x *operand, op tree.Op, operator token.Token) {
	amount, to := int64(1), p.carried.access()
	if p.carried.isPointer() {
		amount = p.stride(p.carried, operator)
	}
	node := p.tree.Add(tree.Node{Op: op, Sym: operator.Sym, A: x.node, Value: amount, Type: p.scalar(to, operator.Pos)})
	p.usePlace(x, operator)
	p.checkStride(x, amount, quirk.PointerArithmetic, operator)
	p.checkStore(x.c, to, operator.Pos)
	p.noteEffect(x.variable)
	if operator.Sym == token.Increment {
		x.variable.remember(natural)
	} else {
		x.variable.remember(0)
	}
	x.becomes(node, x.c, x.facts&explained)
	p.checkLoad(x, access{size: p.options.WordSize})
}

func (p *parser) postfixStep(x *operand) {
	operator := p.take()
	if p.stars > 0 && x.variable == nil && !x.is(explained) {
		p.Warnf(operator.Pos, quirk.PrefixBinding, "the latest * is applied to the result of this %s", p.quote(operator.Sym))
		x.explain()
	}
	p.step(x, tree.PostfixStep, operator)
	step := x.node
	var loads tree.List
	for ; p.stars > 0; p.stars-- {
		p.carried = p.carried.target
		p.follow(x)
		p.load(x, p.carried.access())
		p.tree.Append(&loads, x.node)
	}
	x.node, p.tree.At(step).B = step, loads.First
}
