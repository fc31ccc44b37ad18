package parse

import (
	"efiloader/internal/diag"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

type symbolKind uint8

const (
	constantSymbol symbolKind = iota
	parameterSymbol
	localSymbol
	staticSymbol
	globalSymbol
	functionSymbol
)

// A symbol is a constant, a variable or a function.
type symbol struct {
	declared // of an element of an array; of the result of a function
	kind     symbolKind
	name     token.Sym
	label    token.Sym // its name in the output
	value    int64     // of a constant; the depth of a local or a parameter
	elements int64     // 0 unless it is an array

	history         facts // what holds for every value so far assigned or returned
	assigned        bool
	hasEffects      bool // a function changes something that its caller can see
	callsIndirectly bool
	initialised     bool

	hidden, hiddenInC *symbol // what the name meant before
}

func (s *symbol) inFrame() bool { return s.kind == localSymbol || s.kind == parameterSymbol }

// A binding is all that one name stands for.
type binding struct {
	constant, static, local, function, global *symbol
	inC                                       *symbol
	typeName, tag                             *dialectType
	isLabel                                   bool
}

type names struct {
	bindings []*binding // by Sym
	unbound  binding

	locals, statics, blockScopedInC []*symbol // in the order of declaration

	spareBindings []binding
	spareSymbols  []symbol
}

// carve takes one item from a slab.
func carve[T any](slab *[]T) *T {
	if len(*slab) == 0 {
		*slab = make([]T, 64)
	}
	item := &(*slab)[0]
	*slab = (*slab)[1:]
	return item
}

// lookup returns the binding of a name, only to be read.
func (p *parser) lookup(name token.Sym) *binding {
	if int(name) < len(p.bindings) && p.bindings[name] != nil {
		return p.bindings[name]
	}
	return &p.unbound
}

func (p *parser) bind(name token.Sym) *binding {
	if missing := int(name) + 1 - len(p.bindings); missing > 0 {
		p.bindings = append(p.bindings, make([]*binding, missing)...)
	}
	if p.bindings[name] == nil {
		p.bindings[name] = carve(&p.spareBindings)
	}
	return p.bindings[name]
}

func (p *parser) declare(kind symbolKind, name token.Sym, t declared) *symbol {
	b, s := p.bind(name), carve(&p.spareSymbols)
	s.declared, s.kind, s.name, s.label = t, kind, name, name
	switch kind {
	case constantSymbol:
		b.constant = s
	case parameterSymbol, localSymbol:
		s.hidden, b.local = b.local, s
		p.locals = append(p.locals, s)
	case staticSymbol:
		b.static = s
		p.statics = append(p.statics, s)
	case globalSymbol:
		b.global = s
	case functionSymbol:
		b.function = s
	}
	s.hiddenInC, b.inC = b.inC, s
	if p.current != nil {
		p.blockScopedInC = append(p.blockScopedInC, s)
	}
	return s
}

// closeLocals ends the scope of all but the first count locals.
func (p *parser) closeLocals(count int) {
	for i := len(p.locals) - 1; i >= count; i-- {
		p.bindings[p.locals[i].name].local = p.locals[i].hidden
	}
	p.locals = p.locals[:count]
}

// closeInC is closeLocals by the rules of C, which has more scopes.
func (p *parser) closeInC(count int) {
	for i := len(p.blockScopedInC) - 1; i >= count; i-- {
		p.bindings[p.blockScopedInC[i].name].inC = p.blockScopedInC[i].hiddenInC
	}
	p.blockScopedInC = p.blockScopedInC[:count]
}

func (p *parser) closeFunction() {
	p.closeLocals(0)
	p.closeInC(0)
	for _, s := range p.statics {
		p.bindings[s.name].static = nil
	}
	p.statics = p.statics[:0]
	p.body = body{}
}

// resolve returns what a name means in an expression.
func (p *parser) resolve(name token.Token) *symbol {
	b := p.lookup(name.Sym)
	s := b.meaning()
	if s == nil {
		p.undeclared(name)
	}
	if s != b.inC {
		p.checkScope(name, s)
	}
	return s
}

func (p *parser) undeclared(name token.Token) {
	hint := p.suggest(name.Sym, func(b *binding) bool { return b.meaning() != nil || b.typeName != nil })
	if p.lookup(name.Sym).tag != nil {
		hint = "; write struct, union or enum before a tag"
	}
	p.Failf(name.Pos, "%s is not declared%s", p.quote(name.Sym), hint)
}

// suggest explains a name that is unknown.
func (p *parser) suggest(name token.Sym, eligible func(*binding) bool) string {
	near := diag.DidYouMean(string(p.Symbols.Text(name)), func(yield func(string) bool) {
		for sym, b := range p.bindings {
			if b != nil && eligible(b) && !yield(string(p.Symbols.Text(token.Sym(sym)))) {
				return
			}
		}
	})
	switch {
	case near != "":
		return near
	case p.options.Bootstrap:
		return "; note that --bootstrap-mode ignores #define and #include"
	case p.IgnoredInclude:
		return "; note that #include is ignored without --expand-includes"
	}
	return ""
}

func (p *parser) addressOf(s *symbol) tree.Ref {
	op := tree.Global
	switch s.kind {
	case localSymbol:
		op = tree.Local
	case parameterSymbol:
		op = tree.Parameter
	case functionSymbol:
		op = tree.Function
	}
	return p.tree.Add(tree.Node{Op: op, Sym: s.label, Value: s.value})
}
