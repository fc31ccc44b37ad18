// Package parse turns tokens into typed syntax trees, a definition at a time.
//
// Every declaration and operand has two types. The dialect's ([dialectType])
// decides the code. C's ([cType]) decides nothing: the two are compared, to
// warn where the program would mean something else in C. The dialect's odd
// rules are in quirks.go, and the comparisons in meaning.go.
package parse

import (
	"efiloader/internal/diag"
	"efiloader/stage0/cc/lex"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// Limits on a program.
const (
	MaxNesting        = 10_000 // of statements and expressions together; an else-if counts as a level
	MaxTypeNesting    = 64
	MaxArrayBytes     = 1 << 20   // of a global array, as in the original
	MaxArrayElements  = 1 << 20   // of a local array, as in the original
	MaxObjectBytes    = 1<<31 - 1 // of a struct, and of the locals of a function
	MaxDataBytes      = 64 << 20  // of all global and static variables
	MaxOmittedMembers = 1 << 20   // in all initial values
)

// Options select a form of the dialect.
type Options struct {
	WordSize     int64
	Bootstrap    bool // refuse what the cc_* compilers lack
	LibraryTypes bool // FILE, size_t and ssize_t are built in
}

// Tokens fills a buffer, and pads it with tokens of class End.
type Tokens interface{ Read(buffer []token.Token) }

// The parser sees this far behind and ahead of the current token.
const (
	lookBehind = 2
	lookAhead  = 1
)

type parser struct {
	*lex.Context
	options Options
	emit    func(tree.Ref)

	tok    token.Token // window[at]
	at     int
	tokens Tokens

	tree         *tree.Tree
	depth        int
	typeDepth    int
	dataBytes    int64
	openSuffixes []suffix
	omitted      int

	types
	names
	leftovers
	evidence
	body

	window [512]token.Token
}

// Program parses all the tokens, and calls emit for each definition while that
// is in t. It stops at the first error, through [source.Set.Failf].
func Program(context *lex.Context, tokens Tokens, options Options, t *tree.Tree, emit func(tree.Ref)) {
	p := &parser{Context: context, options: options, tree: t, emit: emit, tokens: tokens, at: lookBehind}
	p.declareBuiltInTypes()
	tokens.Read(p.window[lookBehind:])
	for p.tok = p.window[p.at]; p.tok.Class != token.End; {
		p.tree.Reset()
		p.topLevel()
	}
	p.settleConjunctions()
}

func (p *parser) next() {
	if p.at++; p.at == len(p.window)-lookAhead {
		p.refill()
	}
	p.tok = p.window[p.at]
}

func (p *parser) refill() {
	kept := copy(p.window[:], p.window[p.at-lookBehind:])
	p.at = lookBehind
	p.tokens.Read(p.window[kept:])
}

// near returns the token at a distance from the current one.
func (p *parser) near(distance int) token.Token { return p.window[p.at+distance] }

func (p *parser) take() token.Token {
	t := p.tok
	p.next()
	return t
}

func (p *parser) accept(sym token.Sym) bool {
	if p.tok.Sym != sym {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(sym token.Sym) {
	if p.tok.Sym != sym {
		p.unexpected(p.quote(sym))
	}
	p.next()
}

// name takes the name of something being declared.
func (p *parser) name() token.Token {
	if p.tok.Class != token.Word || p.tok.Sym.IsKeyword() {
		p.unexpected("a name")
	}
	return p.take()
}

func (p *parser) quote(sym token.Sym) string { return diag.Quote(p.Symbols.Text(sym)) }

// unexpected reports the current token. What is missing at the end of a line
// is reported on that line.
func (p *parser) unexpected(wanted string) {
	if p.tok.Class == token.End {
		p.Failf(p.near(-1).Pos, "expected %s after this, but the input ends", wanted)
	}
	hint := p.hint()
	if previous := p.near(-1); hint == "" && wanted == `";"` && !p.SameLine(previous.Pos, p.tok.Pos) {
		p.Failf(previous.Pos, "expected %s after %s", wanted, p.quote(previous.Sym))
	}
	p.Failf(p.tok.Pos, "expected %s, not %s%s", wanted, p.quote(p.tok.Sym), hint)
}

// hint explains the tokens that are fine in C.
func (p *parser) hint() string {
	switch p.tok.Sym {
	case token.Question:
		return "; this dialect has no ?: operator"
	case token.LeftBracket, token.Arrow:
		if p.near(-1).Sym == token.RightParen {
			return "; in this dialect the result of a call through a pointer must go in a variable first"
		}
	case token.Comma:
		return "; this dialect has no comma operator, and one member to a declaration"
	case token.Float, token.Double, token.Volatile, token.Auto, token.Register:
		return ", which this dialect lacks"
	case token.Typedef, token.Extern:
		return ", which this dialect allows only at the start of a declaration outside functions"
	}
	if text := p.Symbols.Text(p.tok.Sym); p.tok.Class == token.Operator && p.tok.Sym > token.HashFilename && len(text) > 1 {
		return "; this dialect reads that as one operator, so put a space in it"
	}
	return ""
}

func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.tooDeep()
	}
}

func (p *parser) tooDeep() {
	p.Failf(p.tok.Pos, "statements and expressions nest more than %d deep", MaxNesting)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) refuseInBootstrap(pos source.Pos, feature string) {
	if p.options.Bootstrap {
		p.Failf(pos, "--bootstrap-mode does not allow %s", feature)
	}
}
