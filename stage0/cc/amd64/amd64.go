// Package amd64 generates M1 assembly text from a syntax tree.
//
// The text is M2-Planet's byte for byte, so its comments and its stray line
// breaks are part of the format. A value is computed in rax, with the other
// operand in rbx. Arguments lie below rbp and locals below r13.
package amd64

import (
	"strconv"

	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// WordSize is the size of a pointer and of an int.
const WordSize = 8

// Options select the form of the text.
type Options struct {
	Debug bool // leave the end of the image to blood-elf
	ForM0 bool // write only what M0 reads rightly

	// MaxBytes is the length past which the text is left unfinished.
	MaxBytes int
}

// A Generator collects the text of one program.
type Generator struct {
	options Options
	symbols *token.Table

	code, data, strings text
	ownLabels           int // strings whose contents cannot serve as their label

	nodes []tree.Node
	spine []tree.Ref
	function
}

// New returns a generator that builds its text in buffer.
func New(symbols *token.Table, options Options, buffer []byte) *Generator {
	return &Generator{options: options, symbols: symbols, code: append(buffer[:0], "\n# Core program\n"...)}
}

// Add generates a definition.
func (g *Generator) Add(t *tree.Tree, definition tree.Ref) {
	g.nodes = t.Nodes
	g.statement(definition)
}

// Len is the size of the text so far.
func (g *Generator) Len() int { return len(g.code) + len(g.data) + len(g.strings) }

func (g *Generator) isFull() bool { return g.Len() > g.options.MaxBytes }

// Finish returns the whole text.
func (g *Generator) Finish() []byte {
	if g.options.Debug {
		g.code.add("\n:ELF_data\n")
	}
	g.code.named("\n# Program global variables\n", g.data, "\n# Program strings\n")
	g.code = append(g.code, g.strings...)
	if !g.options.Debug {
		g.code.add("\n:ELF_end\n")
	}
	return g.code
}

// A text is a section of the output.
type text []byte

func (t *text) add(s string) { *t = append(*t, s...) }

func (t *text) named(before string, name []byte, after string) {
	*t = append(append(append(*t, before...), name...), after...)
}

func (t *text) numbered(before string, number int64, after string) {
	*t = append(strconv.AppendInt(append(*t, before...), number, 10), after...)
}

// unsigned writes a negative number as its 64-bit pattern.
func (t *text) unsigned(before string, number int64, after string) {
	*t = append(strconv.AppendUint(append(*t, before...), uint64(number), 10), after...)
}
