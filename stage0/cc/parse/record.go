package parse

import (
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// structOrUnion lays members end to end, with no padding.
func (p *parser) structOrUnion() *dialectType {
	isUnion := p.take().Sym == token.Union
	t, isNew := p.tagged()
	if p.tok.Sym != token.LeftBrace {
		t.isRecord = t.isRecord || isNew
		return t
	}
	if t.size != 0 {
		p.Failf(p.near(-1).Pos, "%s is already defined", p.quote(t.name))
	}
	t.isRecord, t.inC = true, cType{base: t}
	p.enterType()
	p.next()
	r := &record{byName: map[token.Sym]*member{}}
	var size int64
	for !p.accept(token.RightBrace) {
		pos, offset := p.tok.Pos, size
		if isUnion {
			offset = 0
		}
		m := p.memberDeclaration(offset)
		p.addMember(r, m, pos)
		if size = max(size, offset+m.size); size > MaxObjectBytes {
			p.Failf(pos, "a struct can have at most %d bytes", MaxObjectBytes)
		}
		p.expect(token.Semicolon)
	}
	p.leaveType()
	if t.size = size; size > 0 {
		t.record, t.pointer.record = r, r
	}
	return t
}

func (p *parser) memberDeclaration(offset int64) *member {
	start := p.tok.Pos
	t := p.typeName()
	m := &member{declared: t, offset: offset, size: t.dialect.size}
	if p.tok.Sym != token.Semicolon || t.dialect.name != token.None || t.dialect.record == nil {
		var name token.Token
		name, m.declared = p.declarator(t)
		m.name = name.Sym
	}
	sizeInC := p.sizeInC(m.c)
	if p.tok.Sym == token.LeftBracket {
		count := p.arrayLength(MaxObjectBytes)
		m.isArray, m.size, sizeInC = true, arrayMemberSize(t.dialect, count), sizeInC*count
	}
	if m.size == 0 {
		p.Failf(start, "a member needs the size of %s, which is not defined yet", p.quote(t.dialect.name))
	}
	if sizeInC != 0 && m.size != sizeInC {
		p.Warnf(start, quirk.Layout, "this member gets %d bytes, and needs %d", m.size, sizeInC)
	}
	return m
}

// addMember keeps the first of two members of one name.
func (p *parser) addMember(r *record, m *member, pos source.Pos) {
	add := func(m *member) {
		if r.byName[m.name] == nil {
			r.byName[m.name] = m
		}
	}
	r.members = append(r.members, m)
	if m.name != token.None {
		add(m)
		return
	}
	for _, inner := range m.dialect.record.byName {
		lent := *inner
		lent.borrowed = true
		if !inner.borrowed {
			lent.offset += m.offset
		} else if m.offset != 0 {
			p.Warnf(pos, quirk.Layout, "an anonymous member within this one does not move with it, so it overlaps earlier members")
		}
		add(&lent)
	}
}

// arrayLength parses a length in brackets.
func (p *parser) arrayLength(limit int64) int64 {
	p.expect(token.LeftBracket)
	pos := p.tok.Pos
	length := p.constant()
	if length < 1 || length > limit {
		p.Failf(pos, "this array can have from 1 to %d elements, not %d", limit, length)
	}
	p.expect(token.RightBracket)
	if p.tok.Sym == token.LeftBracket {
		p.Failf(p.tok.Pos, "this dialect has no arrays of arrays")
	}
	return length
}
