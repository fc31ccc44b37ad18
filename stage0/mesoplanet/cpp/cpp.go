// Package cpp is the preprocessor of M2-Mesoplanet. It follows includes,
// settles conditionals and expands macros as C does, and copies all other text
// as it stands, comments too. Unlike C, it includes each file only once.
package cpp

import (
	"bytes"
	"fmt"
	"slices"

	"efiloader/internal/diag"
	"efiloader/vfs"
)

// Limits, each far above real use.
const (
	MaxIncludeDepth = 200
	MaxMacroDepth   = 200      // macro calls within the arguments of macro calls
	MaxExpansion    = 1 << 18  // tokens that one use of a macro handles
	MaxExpandedText = 32 << 20 // bytes that all uses of macros handle
)

// A Style is a layout of the output.
type Style uint8

const (
	// ForCompiler keeps every line on its own number, and names each file in a
	// #FILENAME line, so that M2-Planet reports errors at the user's source.
	ForCompiler Style = iota
	// Listing has the layout of the original's -E.
	Listing
	// Dump is a Listing in which only #include has been obeyed.
	Dump
)

// Config says where included files are and what to write.
type Config struct {
	Style Style
	Dir   vfs.Dir
	// Library opens a header of the C library. Its error is [fs.ErrNotExist] if there is none.
	Library     func(name string) (*diag.File, error)
	LibraryName string
	IncludeDirs []string
	// Foreign is a word that marks the <headers> of another system, which are passed over.
	Foreign    string
	NoIncludes bool
	Warnings   *diag.Warnings
}

// A Preprocessor turns files into one text. Macros carry over from file to file.
type Preprocessor struct {
	config Config
	out    []byte
	macros macroTable

	conditionals []conditional
	// dropping is set once a listing has met text in a false branch. Until
	// then, the branch's empty lines and directives each leave an empty line.
	dropping bool

	included     map[includeKey]visit
	includeDepth int
	expandedText int
	usesStdio    bool

	// Buffers that are used again.
	lineTokens []token
	pending    []expansion
}

// New returns a Preprocessor that knows only the macro __M2__.
func New(config Config) *Preprocessor {
	p := &Preprocessor{config: config, included: map[includeKey]visit{}}
	p.macros.define("__M2__", &macro{body: []token{{text: []byte("__M2__"), kind: word}}, isFlag: true})
	return p
}

// Text returns the output so far.
func (p *Preprocessor) Text() []byte { return p.out }

// UsesStdio reports whether stdio.h was included.
func (p *Preprocessor) UsesStdio() bool { return p.usesStdio }

// Add preprocesses a file that the user named.
func (p *Preprocessor) Add(file *diag.File) error { return p.run(file, file.Name) }

// A source is a file being read.
type source struct {
	*diag.File
	pos        int
	listedName string
	// outerConditionals is the number that were open where the file began.
	outerConditionals int
	// drift is how far the original's line count has run ahead: one for each include.
	drift int
	// afterLineComment is the start of the line that follows the latest // comment.
	afterLineComment int
}

func (p *Preprocessor) run(file *diag.File, listedName string) error {
	file, err := file.WithLF()
	if err != nil {
		return err
	}
	if zero := bytes.IndexByte(file.Text, 0); zero >= 0 {
		return file.Errorf(zero, "a zero byte; this is not C source")
	}
	s := &source{File: file, listedName: listedName, outerConditionals: len(p.conditionals), afterLineComment: -1}
	if need := len(file.Text); need > cap(p.out)-len(p.out) {
		p.out = slices.Grow(p.out, max(need, len(p.out), 128<<10))
	}
	p.markLine(s, 1)
	for s.pos < len(s.Text) {
		if err := p.text(s); err != nil {
			return err
		}
		if s.pos < len(s.Text) {
			if err := p.directive(s); err != nil {
				return err
			}
		}
	}
	if open := p.conditionals[s.outerConditionals:]; len(open) > 0 {
		return s.Errorf(open[len(open)-1].offset, "this conditional has no #endif")
	}
	if p.config.Style == ForCompiler {
		p.out = append(p.out, '\n')
	}
	return nil
}

// markLine says that the next line of output is the given line of s.
func (p *Preprocessor) markLine(s *source, line int) {
	switch {
	case p.config.Style == ForCompiler:
		p.out = fmt.Appendf(p.out, "#FILENAME %s %d\n", bytes.Map(withoutBlanks, []byte(s.Name)), line)
	case p.shown():
		p.out = fmt.Appendf(p.out, "// #FILENAME %s %d\n", s.listedName, line+s.drift)
	default:
		p.dropping = true
	}
}

// withoutBlanks keeps a name in one word, since #FILENAME has no quoting.
func withoutBlanks(r rune) rune {
	if r <= ' ' {
		return '\u00A0'
	}
	return r
}

// text handles all up to the next directive or the end of the file.
func (p *Preprocessor) text(s *source) error {
	if !p.shown() {
		p.skipText(s)
		return nil
	}
	text, copied := s.Text, s.pos
	for i := s.pos; i < len(text); {
		c := text[i]
		switch {
		case isWordByte(c):
			start := i
			i = wordEnd(text, i+1)
			if !p.macros.mayHave(c, i-start) {
				continue
			}
			if m := p.macros.lookup(text[start:i]); m == nil || m.echoed || p.config.Style == Dump {
				continue
			}
			p.out = append(p.out, text[copied:start]...)
			s.pos = start
			if err := p.expandUse(s); err != nil {
				return err
			}
			i, copied = s.pos, s.pos
		case c == '"' || c == '\'':
			end := quoteEnd(text, i, p.live())
			if end < 0 {
				return s.Errorf(i, "this %c is never closed", c)
			}
			i = end
		case c == '/':
			end := commentEnd(text, i)
			if end < 0 {
				return s.Errorf(i, "this comment is never closed")
			}
			if end > i && text[i+1] == '/' {
				s.afterLineComment = end + 1
			}
			i = max(end, i+1)
		case c == '#' && startsLine(text, i):
			p.out = append(p.out, text[copied:i]...)
			s.pos = i
			return nil
		default:
			i++
		}
	}
	p.out = append(p.out, text[copied:]...)
	s.pos = len(text)
	return nil
}

// skipText is [Preprocessor.text] in a false branch.
func (p *Preprocessor) skipText(s *source) {
	text, i := s.Text, s.pos
	for i < len(text) && (text[i] != '#' || !startsLine(text, i)) {
		switch text[i] {
		case '"', '\'':
			i = quoteEnd(text, i, false)
		case '/':
			if end := commentEnd(text, i); end < 0 {
				i = len(text)
			} else {
				i = max(end, i+1)
			}
		default:
			i++
		}
	}
	skipped := text[s.pos:i]
	s.pos = i
	if p.config.Style == ForCompiler {
		p.keepLines(skipped)
	} else if !p.dropping {
		rest := bytes.TrimLeft(skipped, "\n")
		p.keepLines(skipped[:len(skipped)-len(rest)])
		p.dropping = len(rest) > 0
	}
}

// keepLines writes the line ends of a text that is left out.
func (p *Preprocessor) keepLines(text []byte) { p.newLines(countLines(text)) }

func (p *Preprocessor) newLines(count int) {
	for range count {
		p.out = append(p.out, '\n')
	}
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
