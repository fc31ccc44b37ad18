package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// storage parses the length and the initial value of a global or static variable.
func (p *parser) storage(s *symbol, name token.Token) tree.Ref {
	node := tree.Node{Op: tree.DefineVariable, Pos: name.Pos, Sym: s.label}
	if p.tok.Sym == token.LeftBracket {
		node.Op, node.A = tree.DefineArray, p.arrayStorage(s)
	} else if p.accept(token.Assign) {
		node.A, _ = p.initialValue(s.dialect)
	}
	s.remember(p.factsOfInitialValue(node.A))
	s.initialised, node.Value = node.A != 0, s.dialect.size*max(s.elements, 1)
	if p.dataBytes += node.Value; p.dataBytes > MaxDataBytes {
		p.Failf(name.Pos, "the variables of a program can take at most %d MiB", MaxDataBytes>>20)
	}
	return p.tree.Add(node)
}

func (p *parser) factsOfInitialValue(value tree.Ref) facts {
	if n := p.tree.At(value); n.Op == tree.InitialInteger || n.Op == tree.Nothing {
		return factsOfConstant(n.Value)
	}
	return 0
}

func (p *parser) arrayStorage(s *symbol) tree.Ref {
	bracket := p.tok
	p.refuseInBootstrap(bracket.Pos, "a global array")
	size := s.dialect.size
	if size == 0 {
		p.Failf(bracket.Pos, "an array needs the size of %s, which is not defined yet", p.quote(s.dialect.name))
	}
	var length int64
	if p.near(1).Sym == token.RightBracket {
		p.next()
		p.next()
	} else {
		length = p.arrayLength(MaxArrayBytes / size)
	}
	if s.elements = length; length > 0 && p.tok.Sym != token.Assign {
		return 0
	}
	p.expect(token.Assign)
	if p.tok.Class == token.String {
		p.Failf(p.tok.Pos, "in this dialect a string cannot fill an array; declare a char* in its place")
	}
	p.expect(token.LeftBrace)
	var values tree.List
	var count int64
	for ; count == 0 || !p.accept(token.RightBrace); count++ {
		if length > 0 && count == length {
			p.Failf(p.tok.Pos, "the array has only %d elements", length)
		}
		p.initialItem(&values, s.dialect, size)
	}
	s.elements = max(length, count)
	missing := p.tree.Add(tree.Node{Op: tree.Number, Value: s.elements - count})
	p.tree.Append(&values, p.tree.Add(tree.Node{Op: tree.InitialZeros, A: missing, Value: size}))
	return values.First
}

// initialItem parses a value in braces that ought to fill size bytes, and returns how many it does.
func (p *parser) initialItem(list *tree.List, t *dialectType, size int64) int64 {
	pos := p.tok.Pos
	value, filled := p.initialValue(t)
	if filled != size {
		p.Warnf(pos, quirk.Layout, "this value fills %d bytes in place of %d, which moves all that follows", filled, size)
	}
	p.tree.Append(list, value)
	p.separator(token.RightBrace)
	return filled
}

// initialValue also returns the number of bytes that the value fills.
func (p *parser) initialValue(t *dialectType) (value tree.Ref, filled int64) {
	switch {
	case t.isPointer():
		return p.tree.Add(p.initialPointer()), p.options.WordSize
	case t.record != nil:
		return p.initialRecord(t)
	}
	pos := p.tok.Pos
	scalar, number := p.scalar(t.access(), pos), p.constant()
	if bits := 8 * t.size; t.size <= 2 && (number < -1<<(bits-1) || number >= 1<<bits) {
		p.Failf(pos, "%d does not fit in %d bits", number, bits)
	}
	return p.tree.Add(tree.Node{Op: tree.InitialInteger, Type: scalar, Value: number}), t.size
}

func (p *parser) initialPointer() tree.Node {
	switch {
	case p.tok.Class == token.String:
		p.decoded(p.tok)
		return tree.Node{Op: tree.InitialString, Sym: p.take().Sym}
	case p.accept(token.Zero):
		return tree.Node{Op: tree.InitialInteger, Type: tree.Scalar{Size: uint8(p.options.WordSize)}}
	case !p.accept(token.And):
		p.unexpected("0, a string, or & and a name, as the initial value of a pointer")
	}
	name := p.name()
	b := p.lookup(name.Sym)
	target := b.function
	if target == nil {
		target = b.global
	}
	if target == nil {
		p.Failf(name.Pos, "%s is not a function or a global variable", p.quote(name.Sym))
	}
	target.remember(0)
	if p.checkScope(name, target); target.elements > 0 {
		p.warnOfArrayPointer(name)
	}
	return tree.Node{Op: tree.InitialAddress, A: p.addressOf(target)}
}

// initialRecord gives each member one value, even an array, and lays a union out as a struct.
func (p *parser) initialRecord(t *dialectType) (value tree.Ref, filled int64) {
	p.enterType()
	p.expect(token.LeftBrace)
	members := t.record.members
	var values tree.List
	for ; values.First == 0 || p.tok.Sym != token.RightBrace; members = members[1:] {
		if len(members) == 0 {
			p.Failf(p.tok.Pos, "%s has no more members", p.describe(t))
		}
		filled += p.initialItem(&values, members[0].dialect, members[0].size)
	}
	for _, m := range members {
		zero := omittedMember(m.size)
		if int64(zero.Size) != m.size {
			p.Warnf(p.tok.Pos, quirk.Layout, "a member of %d bytes that has no value here gets only %d, so it overlaps what follows", m.size, zero.Size)
		}
		if filled += int64(zero.Size); zero.Size != 0 {
			p.tree.Append(&values, p.tree.Add(tree.Node{Op: tree.InitialInteger, Type: zero}))
		}
	}
	if p.omitted += len(members); p.omitted > MaxOmittedMembers {
		p.Failf(p.tok.Pos, "the initial values of a program can leave out at most %d members", MaxOmittedMembers)
	}
	p.next()
	p.leaveType()
	return p.tree.Add(tree.Node{Op: tree.InitialRecord, A: values.First}), filled
}
