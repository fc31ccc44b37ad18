package parse

import (
	"math"

	"efiloader/stage0/cc/token"
)

// A dialectType is a type as the dialect knows it. Pointers go two levels deep:
// a third star changes nothing.
type dialectType struct {
	name       token.Sym
	size       int64 // 0 for a struct that is not defined yet
	signed     bool
	callable   bool
	byteString bool // this is char*
	isRecord   bool

	target  *dialectType // what it points to, or else itself
	pointer *dialectType
	record  *record // the members, also for a pointer to a struct

	family *dialectType // the type without its stars
	rank   int          // of a family; see [promote]
	inC    cType        // what the name of this type means in C
}

func (t *dialectType) isPointer() bool { return t.target != t || t.callable }

// A record is the inside of a struct or a union.
type record struct {
	members []*member
	byName  map[token.Sym]*member // also those of anonymous members
}

type member struct {
	declared
	name     token.Sym
	offset   int64
	size     int64
	isArray  bool
	borrowed bool // from an anonymous member
}

// A cType is a type as C knows it. The zero value is unknown, and causes no warning.
type cType struct {
	base  *dialectType
	stars int
}

func (c cType) known() bool { return c.base != nil }

func (c cType) pointer() cType { return cType{c.base, c.stars + 1} }

func (c cType) target() cType {
	switch {
	case c.stars > 0:
		return cType{c.base, c.stars - 1}
	case c.known() && c.base.callable:
		return c
	}
	return cType{}
}

func (c cType) isInteger() bool {
	return c.known() && c.stars == 0 && !c.base.isRecord && !c.base.callable
}

// A declared is the type that a declaration gives, in both views.
type declared struct {
	dialect *dialectType
	c       cType
}

func (d declared) pointer() declared { return declared{d.dialect.pointer, d.c.pointer()} }

// types holds the built-in types that the parser refers to.
type types struct {
	void, boolean, function                        *dialectType
	char, signedChar, unsignedChar                 *dialectType
	short, unsignedShort, integer, unsigned        *dialectType
	long, unsignedLong, longLong, unsignedLongLong *dialectType

	firstRank, lastRank int
}

const unranked = math.MaxInt

// newFamily makes a type and its two pointers.
func (p *parser) newFamily(name token.Sym, size int64, signed bool, rank int) *dialectType {
	family := new([3]dialectType)
	base := &family[0]
	for i := range family {
		family[i] = dialectType{
			name: name, size: p.options.WordSize, signed: signed, family: base, rank: rank,
			target: &family[max(i-1, 0)], pointer: &family[min(i+1, 2)],
		}
	}
	base.size, base.inC = size, cType{base: base}
	return base
}

// rankLast and rankFirst put a new family at an end of the order of [promote].
func (p *parser) rankLast() int {
	p.lastRank++
	return p.lastRank
}

func (p *parser) rankFirst() int {
	p.firstRank--
	return p.firstRank
}

func (p *parser) builtIn(name string, size int64, signed bool) *dialectType {
	t := p.newFamily(p.Symbols.Intern([]byte(name)), size, signed, p.rankLast())
	p.bind(t.name).typeName = t
	return t
}

// declareBuiltInTypes goes in the order of [promote].
func (p *parser) declareBuiltInTypes() {
	const signed, unsigned = true, false
	word := p.options.WordSize
	p.void = p.builtIn("void", word, unsigned)
	p.builtIn("SCM", word, unsigned)
	p.unsignedLongLong = p.builtIn("unsigned long long", word, unsigned)
	p.longLong = p.builtIn("long long", word, signed)
	p.long = p.builtIn("long", word, signed)
	p.unsignedLong = p.builtIn("unsigned long", word, unsigned)
	p.unsigned = p.builtIn("unsigned", word, unsigned)
	p.integer = p.builtIn("int", word, signed)
	p.short = p.builtIn("short", 2, signed)
	p.unsignedShort = p.builtIn("unsigned short", 2, unsigned)
	for i, name := range [...]string{"uint64_t", "uint32_t", "uint16_t", "uint8_t"} {
		p.builtIn(name, 8>>i, unsigned)
		p.builtIn(name[1:], 8>>i, signed)
	}
	p.char = p.builtIn("char", 1, signed)
	p.char.pointer.byteString = true
	p.signedChar = p.builtIn("signed char", 1, signed)
	p.unsignedChar = p.builtIn("unsigned char", 1, unsigned)
	p.boolean = p.builtIn("_Bool", 1, signed)
	p.function = p.builtIn("FUNCTION", word, unsigned)
	p.function.makeCallable()
	p.builtIn("__va_list", word, unsigned)
	if p.options.LibraryTypes {
		p.builtIn("FILE", word, signed)
		p.builtIn("size_t", word, unsigned)
		p.builtIn("ssize_t", word, unsigned)
	}
	p.carried = p.integer
}

func (t *dialectType) makeCallable() { t.callable, t.pointer.callable = true, true }

func (t *dialectType) declared() declared { return declared{t, t.inC} }

// sizeInC is 0 if it is not known. The size of void is 1, as in GNU C.
func (p *parser) sizeInC(c cType) int64 {
	switch {
	case !c.known():
		return 0
	case c.stars > 0:
		return p.options.WordSize
	case c.base == p.void:
		return 1
	}
	return c.base.size
}

// strideInC is what adding 1 adds, or 0 if it is not known.
func (p *parser) strideInC(c cType) int64 {
	if c.stars > 0 {
		return p.sizeInC(c.target())
	}
	return min(p.sizeInC(c), 1)
}
