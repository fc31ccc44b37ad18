package parse

import (
	"bytes"
	"math"
	"slices"

	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
)

// constant parses a constant expression: terms joined by + and -, grouped to the right.
func (p *parser) constant() int64 {
	start := p.tok.Pos
	value := p.constantTerm()
	inC, sign := value, int64(1)
	for p.tok.Sym == token.Plus || p.tok.Sym == token.Minus {
		signInC := int64(1)
		if p.take().Sym == token.Minus {
			sign, signInC = -sign, -1
		}
		term := p.constantTerm()
		value, inC = value+sign*term, inC+signInC*term
	}
	if precedence(p.tok.Sym).dialect != 0 {
		p.Failf(p.tok.Pos, "a constant expression of this dialect has only + and -, not %s", p.quote(p.tok.Sym))
	}
	if value != inC {
		p.Warnf(start, quirk.ConstantOrder, "this is %d, and %d in C: a constant expression groups to the right", value, inC)
	}
	return value
}

func (p *parser) constantTerm() int64 {
	sign := int64(1)
	for p.tok.Sym == token.Plus || p.tok.Sym == token.Minus {
		if p.take().Sym == token.Minus {
			sign = -sign
		}
	}
	switch constant := p.lookup(p.tok.Sym).constant; {
	case p.tok.Class == token.Number:
		value, _ := p.number()
		return sign * value
	case p.tok.Class == token.Character:
		return sign * p.character()
	case p.tok.Sym == token.Sizeof:
		return sign * p.sizeof()
	case constant != nil:
		p.next()
		return sign * constant.value
	case p.tok.Sym == token.LeftParen:
		p.Failf(p.tok.Pos, "a constant expression of this dialect has no parentheses or casts")
	}
	p.unexpected("a number, a character, sizeof or an enum constant")
	return 0
}

// number also returns the warning, if any, that is only about the upper half of the value.
func (p *parser) number() (value int64, upperHalf source.WarningID) {
	t := p.take()
	text := p.Symbols.Text(t.Sym)
	value = literal.Number(text)
	if value > 0 || t.Sym == token.Zero {
		return value, 0
	}
	switch inC, ok := literal.NumberInC(string(text)); {
	case !ok:
		p.Warnf(t.Pos, quirk.Number, "%s is not a number, and is read as %d", p.quote(t.Sym), value)
	case inC != value && value == 0:
		p.Warnf(t.Pos, quirk.Number, "%s is read as 0: the dialect has no suffixes, and only 0x and 0b as prefixes", p.quote(t.Sym))
	case inC != value:
		warning := p.Warnf(t.Pos, quirk.Number, "%s is read as %d: a number has 32 bits and a sign", p.quote(t.Sym), value)
		if int32(inC) == int32(value) {
			upperHalf = warning
		}
	}
	return value, upperHalf
}

func (p *parser) character() int64 {
	t := p.take()
	contents := p.Symbols.Contents(t.Sym)
	if len(contents) == 0 {
		p.Failf(t.Pos, "there is no character between the quotes")
	}
	value, length, err := literal.Character(contents)
	switch {
	case err != nil:
		p.Failf(t.Pos, "%v", err)
	case length < len(contents):
		p.Warnf(t.Pos, quirk.Character, "only the first byte of this character constant counts")
	case value > math.MaxInt8:
		p.Warnf(t.Pos, quirk.Character, "this is %d, which no char equals; in C it is %d", value, int8(value))
	}
	return value
}

// decoded checks the escapes of a string, and returns its bytes.
func (p *parser) decoded(t token.Token) []byte {
	rest := p.Symbols.Contents(t.Sym)
	if bytes.IndexByte(rest, '\\') < 0 {
		return rest
	}
	decoded := make([]byte, 0, len(rest))
	for len(rest) > 0 {
		value, length, err := literal.Character(rest)
		if err != nil {
			p.Failf(t.Pos, "in this string, %v", err)
		}
		decoded, rest = append(decoded, byte(value)), rest[length:]
	}
	return decoded
}

// joinedStrings joins adjacent strings before their escapes are read.
func (p *parser) joinedStrings() token.Sym {
	first := p.take()
	inC := p.decoded(first)
	if p.tok.Class != token.String {
		return first.Sym
	}
	p.refuseInBootstrap(p.tok.Pos, "adjacent strings")
	inC = slices.Clone(inC)
	spelling := append([]byte{'"'}, p.Symbols.Contents(first.Sym)...)
	for p.tok.Class == token.String {
		inC = append(inC, p.decoded(p.tok)...)
		spelling = append(spelling, p.Symbols.Contents(p.take().Sym)...)
	}
	if len(spelling) >= p.MaxString {
		p.Failf(first.Pos, "these strings together are longer than %d bytes; --max-string raises the limit", p.MaxString-2)
	}
	first.Sym = p.Symbols.Intern(append(spelling, '"'))
	if !bytes.Equal(p.decoded(first), inC) {
		p.Warnf(first.Pos, quirk.Character, "an escape runs on from one of these strings into the next")
	}
	return first.Sym
}

func (p *parser) sizeof() int64 {
	keyword := p.take()
	p.expect(token.LeftParen)
	size, inC := p.sizeOfOperand()
	if p.tok.Sym != token.RightParen {
		p.Failf(p.tok.Pos, "in this dialect sizeof takes only a type, a string, or a name with or without *")
	}
	p.next()
	if inC != 0 && size != inC {
		p.Warnf(keyword.Pos, quirk.Sizeof, "this size is %d, and %d in C", size, inC)
	}
	return size
}

// sizeOfOperand counts a string as it is spelled, and all of an array even after a *.
func (p *parser) sizeOfOperand() (size, inC int64) {
	if !p.options.Bootstrap {
		if p.tok.Class == token.String {
			t := p.take()
			return int64(len(p.Symbols.Contents(t.Sym)) + 1), int64(len(p.decoded(t)) + 1)
		}
		stars := 0
		for p.accept(token.Star) {
			stars++
		}
		if s := p.lookup(p.tok.Sym).sized(); s != nil {
			p.checkScope(p.take(), s)
			return p.sizeOfSymbol(s, stars)
		}
		if stars > 0 {
			p.unexpected("a variable")
		}
	}
	t := p.typeName()
	if t.c == p.void.inC {
		return t.dialect.size, 0
	}
	return t.dialect.size, p.sizeInC(t.c)
}

func (p *parser) sizeOfSymbol(s *symbol, stars int) (size, inC int64) {
	t, c, count := s.dialect, s.c, max(s.elements, 1)
	countInC := count
	if s.elements > 0 && stars > 0 {
		c, countInC = c.pointer(), 1
	}
	for range stars {
		t, c = t.target, c.target()
	}
	return t.size * count, p.sizeInC(c) * countInC
}
