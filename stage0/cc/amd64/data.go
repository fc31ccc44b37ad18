package amd64

import (
	"bytes"
	"slices"
	"strconv"

	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

const hexDigits = "0123456789ABCDEF"

func (t *text) hex(before string, b byte, after string) {
	t.named(before, []byte{hexDigits[b>>4], hexDigits[b&15]}, after)
}

func (t *text) repeat(s string, count int64) {
	for range count {
		t.add(s)
	}
}

// defineData gives an array a pointer to its storage, which is what its name reads.
func (g *Generator) defineData(n *tree.Node) {
	name := g.symbols.Text(n.Sym)
	g.data.named(":GLOBAL_", name, "\n")
	if n.Op == tree.DefineArray {
		g.data.named("&GLOBAL_STORAGE_", name, " %0\n")
		g.data.named(":GLOBAL_STORAGE_", name, "\n")
	}
	if n.A == 0 {
		g.data.repeat("NULL\n", (n.Value+WordSize-1)/WordSize)
		return
	}
	g.initialValues(n.A)
	g.data.repeat("'00' ", -n.Value&(WordSize-1))
	g.data.add("\n")
}

func (g *Generator) initialValues(first tree.Ref) {
	for ref := first; ref != 0 && !g.isFull(); ref = g.nodes[ref].Next {
		switch n := &g.nodes[ref]; n.Op {
		case tree.InitialInteger:
			g.integer(n.Value, int64(n.Type.Size))
		case tree.InitialString:
			g.stringPointer(n.Sym)
		case tree.InitialAddress:
			target, prefix := &g.nodes[n.A], "&GLOBAL_"
			if target.Op == tree.Function {
				prefix = "&FUNCTION_"
			}
			g.data.named(prefix, g.symbols.Text(target.Sym), " %0 ")
		case tree.InitialRecord:
			g.initialValues(n.A)
			g.data.add("\n")
		case tree.InitialZeros:
			for range g.nodes[n.A].Value {
				g.zeroElement(n.Value)
			}
		}
	}
}

func (g *Generator) zeroElement(size int64) {
	if size == 1 || size == 4 || size == 8 {
		g.integer(0, size)
		return
	}
	g.data.repeat("%0 ", size/4)
	g.data.repeat("'00' ", size%4)
	g.data.add("\n")
}

func (g *Generator) integer(value, size int64) {
	switch {
	case size == 1:
		g.data.hex("'", byte(value), "' ")
	case g.options.ForM0 && size == 2:
		g.data.numbered("@", value, " ") // M0 takes $ for one byte
	case size == 2 && value < 0:
		g.data.unsigned("@", value, " ")
	case size == 2:
		g.data.unsigned("$", value, " ")
	case size == 4:
		g.data.unsigned("%", value, " ")
	case value >= 0:
		g.data.unsigned("%", value, " %0 ")
	case g.options.ForM0:
		g.data.numbered("%", value, " %-1 ") // M0 reads lower-case hexadecimal as 0
	default:
		g.data.unsigned("%", value, " %0xffffffff ")
	}
}

// stringPointer labels a string with its own contents, unless they would end the label.
func (g *Generator) stringPointer(sym token.Sym) {
	label := slices.Concat(g.symbols.Contents(sym), []byte("_contents"))
	if bytes.ContainsAny(label, " \t\r\n>") {
		g.ownLabels++
		label = strconv.AppendInt([]byte("STRING."), int64(g.ownLabels), 10)
	}
	g.data.named("&GLOBAL_", label, " %0 ")
	g.strings.named(":GLOBAL_", label, "\n")
	g.stringContents(sym)
}

func (g *Generator) stringAddress(sym token.Sym) {
	id := g.nextSerial()
	g.label("lea_rax,[rip+DWORD] %STRING_", id, " # primary expr string\n")
	g.labelIn(&g.strings, ":STRING_", id, "\n")
	g.stringContents(sym)
}

// maxM0String is the longest string that fits in one of M0's tokens.
const maxM0String = 254

// stringContents writes a string as text where M1 and blood-elf can read that, else in hexadecimal.
func (g *Generator) stringContents(sym token.Sym) {
	contents, start := g.symbols.Contents(sym), len(g.strings)
	g.strings.add(`"`)
	for rest := contents; len(rest) > 0; {
		c, length := rest[0], 1
		if c == '\\' {
			c, length = decode(rest)
		}
		rest = rest[length:]
		blank := c == ' ' || c == '\t' || c == '\n'
		if !blank && (c < ' ' || c > '~' || c == '"') || blank && len(rest) > 0 && rest[0] == ':' ||
			g.options.ForM0 && len(contents) > maxM0String {
			g.strings = g.strings[:start]
			g.hexString(contents)
			return
		}
		g.strings = append(g.strings, c)
	}
	g.strings.add("\"\n")
}

func (g *Generator) hexString(contents []byte) {
	g.strings.add("'")
	for written := 1; len(contents) > 0; written++ {
		c, length := decode(contents)
		contents = contents[length:]
		g.strings.hex(" ", c, "")
		if g.options.ForM0 && written%(maxM0String/3-1) == 0 {
			g.strings.add("'\n'")
		}
	}
	g.strings.add(" 00'\n")
}

// decode reads a character of a string that the parser has checked.
func decode(contents []byte) (c byte, length int) {
	value, length, _ := literal.Character(contents)
	return byte(value), length
}
