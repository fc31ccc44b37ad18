// Package preprocess obeys directives and expands macros, as the parser asks for tokens.
package preprocess

import (
	"efiloader/internal/diag"
	"efiloader/stage0/cc/lex"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
	"efiloader/vfs"
)

// Options are the flags that concern the preprocessor.
type Options struct {
	Bootstrap      bool // drop every directive, and expand nothing
	KeepNewlines   bool
	ExpandIncludes bool // else #include is ignored
	IncludePath    []string
	Dir            vfs.Dir
}

// A Preprocessor reads several files as one text.
type Preprocessor struct {
	*lex.Context
	options Options

	unread    []*source.File
	input     input
	suspended []input // what an included file or a macro has interrupted
	lastPos   source.Pos

	line      []token.Token // the operands of the current directive
	midLine   bool
	verbatim  bool      // the next token is not to be expanded
	expanded  token.Sym // the macro that made it so
	macros    []*macro  // by Sym
	groups    []group
	includes  int
	expansion int // the number of tokens that macros have made
}

// An input is a file being read, or the replacement of a macro.
type input struct {
	tokens []token.Token
	at     int
	lexer  *lex.Lexer // nil for a macro
	files  int        // how many includes deep this is
	macros int        // how many macros deep
}

const lexBatch = 256

// New returns a preprocessor at the start of the first file.
func New(context *lex.Context, files []*source.File, options Options) *Preprocessor {
	p := &Preprocessor{Context: context, options: options, unread: files}
	p.push(token.LineMacro, &macro{})
	p.push(token.FileMacro, &macro{})
	return p
}

// Read fills buffer with the next tokens. After the last one they are all End.
func (p *Preprocessor) Read(buffer []token.Token) {
	for n := 0; n < len(buffer); {
		if p.input.at == len(p.input.tokens) {
			p.refill()
		}
		t := p.input.tokens[p.input.at]
		p.input.at++
		switch {
		case t.Class == token.Newline:
			p.midLine, p.verbatim = false, false
			if !p.options.KeepNewlines {
				continue
			}
		case t.Class == token.Directive:
			p.directive(t)
			continue
		case p.macro(t.Sym) != nil && !p.options.Bootstrap:
			p.midLine = true
			if t = p.expand(t); t.Sym == token.None {
				continue
			}
		default:
			p.midLine, p.verbatim = true, false
		}
		buffer[n] = t
		n++
	}
}

// AppendText appends all the tokens as -E shows them, up to a limit in bytes.
func (p *Preprocessor) AppendText(text []byte, limit int) []byte {
	text = append(text, "\n/* Preprocessed source */\n"...)
	for batch := make([]token.Token, lexBatch); ; {
		p.Read(batch)
		for _, t := range batch {
			if t.Class == token.End {
				return text
			}
			if text = append(append(text, p.Symbols.Text(t.Sym)...), ' '); len(text) > limit {
				p.Failf(t.Pos, "the output is longer than the limit of %d MiB", limit>>20)
			}
		}
	}
}

func (p *Preprocessor) peek() token.Token {
	if p.input.at == len(p.input.tokens) {
		p.refill()
	}
	return p.input.tokens[p.input.at]
}

func (p *Preprocessor) take() token.Token {
	t := p.peek()
	p.input.at++
	return t
}

// refill makes at least one token ready.
func (p *Preprocessor) refill() {
	for in := &p.input; in.at == len(in.tokens); {
		if in.lexer != nil {
			in.tokens, in.at = in.lexer.Read(in.tokens[:lexBatch]), 0
			if len(in.tokens) > 0 {
				p.lastPos = in.tokens[len(in.tokens)-1].Pos
				return
			}
		}
		switch last := len(p.suspended) - 1; {
		case last >= 0:
			*in, p.suspended = p.suspended[last], p.suspended[:last]
		case len(p.unread) > 0:
			*in, p.unread = p.open(p.unread[0]), p.unread[1:]
		default:
			p.closeGroups()
			*in = input{tokens: append(in.tokens[:0], token.Token{Pos: p.lastPos, Class: token.End})}
		}
	}
}

func (p *Preprocessor) open(file *source.File) input {
	return input{tokens: make([]token.Token, 0, lexBatch), lexer: lex.New(p.Context, file)}
}

func (p *Preprocessor) interrupt(with input) {
	p.suspended = append(p.suspended, p.input)
	p.input = with
}

func (p *Preprocessor) spelling(t token.Token) string { return string(p.Symbols.Text(t.Sym)) }

func (p *Preprocessor) quote(t token.Token) string { return diag.Quote(p.Symbols.Text(t.Sym)) }

func (p *Preprocessor) spellings(tokens []token.Token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = p.spelling(t)
	}
	return words
}
