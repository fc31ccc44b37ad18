package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A generator makes inputs from a seed.
type generator struct {
	*rand.Rand
	words []string
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), words: make([]string, 5000)}
	for i := range g.words {
		for range 2 + g.IntN(9) {
			g.words[i] += string(rune('a' + g.IntN(26)))
		}
	}
	return g
}

// word prefers the first words, as prose and programs do.
func (g *generator) word() string { return g.words[g.IntN(1+g.IntN(1+g.IntN(1+g.IntN(len(g.words)))))] }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) line() string {
	words := make([]string, 1+g.IntN(9))
	for i := range words {
		words[i] = g.word()
	}
	return strings.Join(words, " ")
}

// fill joins pieces until there are size bytes.
func fill(size int, piece func(index int) string) []byte {
	var text []byte
	for i := 0; len(text) < size; i++ {
		text = append(text, piece(i)...)
	}
	return text
}

// text repeats some of its lines, so that it packs about as well as source code.
func (g *generator) text(size int) []byte {
	var lines []string
	return fill(size, func(i int) string {
		if i > 0 && g.IntN(2) == 0 {
			return lines[len(lines)-1-g.IntN(min(len(lines), 1000))]
		}
		lines = append(lines, g.line()+"\n")
		return lines[len(lines)-1]
	})
}

func (g *generator) hexLine(int) string {
	return fmt.Sprintf("% X\t# %s\n", []byte(g.word()), g.line())
}

func (g *generator) hex1Line(i int) string {
	const labels = "abcdefghijklmnopqrstuvwxyz"
	if i < len(labels) {
		return ":" + labels[i:i+1] + "\n" + g.hexLine(i)
	}
	return fmt.Sprintf("E8 %%%c\n%s", labels[g.IntN(min(i, len(labels)))], g.hexLine(i))
}

func (g *generator) scriptLine(int) string {
	name := fmt.Sprint("V", g.IntN(50))
	return fmt.Sprintf("%s=%s\ncd . # %s\nif cd .; then\n\tLAST=${%[1]s}\nfi\n", name, g.word(), g.line())
}

// expression and function keep to what cc_amd64 compiles.
func (g *generator) expression(functions, depth int) string {
	switch kind := g.IntN(6); {
	case depth == 0 || kind == 0:
		return g.pick("first", "second", "total", "node->value", "node->name[first]", "counter", fmt.Sprint(g.IntN(5000)))
	case kind == 1 && functions > 0:
		return fmt.Sprintf("function_%d(node->next, %s, second)", g.IntN(functions), g.expression(functions, depth-1))
	}
	operator := g.pick("+", "-", "*", "&", "|", "<", "==", "!=", ">>")
	return fmt.Sprintf("(%s %s %s)", g.expression(functions, depth-1), operator, g.expression(functions, depth-1))
}

func (g *generator) function(index int) string {
	text := fmt.Sprintf("/* %s */\nint function_%d(struct item* node, int first, int second)\n{\n\tint total = 0;\n", g.line(), index)
	for range 1 + g.IntN(6) {
		text += fmt.Sprintf(g.pick(
			"\ttotal = %[1]s;\n",
			"\tif(%[1]s)\n\t{\n\t\tnode->name = \"%[2]s\";\n\t}\n\telse return first;\n",
			"\twhile(%[1]s)\n\t{\n\t\tnode = node->next; /* %[2]s */\n\t}\n",
			"\tfor(first = 0; first < second; first = first + 1) counter = %[1]s;\n",
		), g.expression(index, 2), g.line())
	}
	return text + "\treturn total;\n}\n\n"
}

func (g *generator) program(size int) []byte {
	const declarations = "#include <stdio.h>\n#include <stdlib.h>\n\nstruct item\n{\n\tstruct item* next;\n\tchar* name;\n\tint value;\n};\n\nint counter;\n\n"
	return fmt.Appendf(nil, "%s%sint main()\n{\n\treturn 0;\n}\n", declarations, fill(size, g.function))
}

var mnemonic = regexp.MustCompile(`(?m)^\s*([a-zA-Z][^\s"]*)`)

// definitions gives random bytes to each instruction in a compiler's output.
func (g *generator) definitions(assembly []byte) (text []byte) {
	seen := map[string]bool{}
	for _, match := range mnemonic.FindAllSubmatch(assembly, -1) {
		if name := string(match[1]); !seen[name] {
			seen[name] = true
			text = fmt.Appendf(text, "DEFINE %s %06X\n", name, g.IntN(1<<24))
		}
	}
	return text
}

// archive returns a tar file of the directory "tree", with files of about 10 kB.
func (g *generator) archive(size int) []byte {
	var packed bytes.Buffer // which takes every write
	w := tar.NewWriter(&packed)
	for i := 0; packed.Len() < size; i++ {
		dir := fmt.Sprintf("tree/%d/", i/20)
		if i%20 == 0 {
			w.WriteHeader(&tar.Header{Name: dir, Mode: 0o755})
		}
		text := g.text(1 + g.IntN(min(size, 20_000)))
		w.WriteHeader(&tar.Header{Name: fmt.Sprint(dir, g.word(), i, ".txt"), Mode: 0o644, Size: int64(len(text))})
		w.Write(text)
	}
	w.Close()
	return packed.Bytes()
}

// makeInputs returns a directory with the files that jobs read, of about size bytes each.
func (b *bench) makeInputs(size int) (dir string, err error) {
	if dir, err = b.newDir(); err != nil {
		return "", err
	}
	write := func(name string, data []byte) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o777)
		}
	}
	output := func(program string, args ...string) (data []byte) {
		if cmd := exec.Command(program, args...); err == nil {
			cmd.Dir, cmd.Stderr = dir, os.Stderr
			data, err = cmd.Output()
		}
		return data
	}
	const assemblyPerSourceByte = 16
	g := newGenerator(b.seed)
	write("in.txt", g.text(size))
	write("in.hex0", fill(size, g.hexLine))
	write("in.hex1", fill(size, g.hex1Line))
	write("in.kaem", append(fill(size/50, g.scriptLine), "echo ${LAST}\n"...))
	write("in.list", bytes.Repeat([]byte("./nothing\n"), 1+size/50_000))
	write("in.c", g.program(size/assemblyPerSourceByte))
	assembly := output(b.efikit, "M2-Planet", "--no-warnings", "-A", "amd64", "-f", "in.c")
	write("in.M1", append(g.definitions(assembly), assembly...))
	write("in.hex2", output(b.efikit, "M1", "-A", "amd64", "--little-endian", "-f", "in.M1"))
	write("in.tar", g.archive(size))
	for suffix, packer := range map[string]string{".gz": "gzip", ".bz2": "bzip2", ".xz": "xz"} {
		write("in"+suffix, output(packer, "-c", "in.tar"))
	}
	if err == nil {
		err = os.Symlink("/bin/true", filepath.Join(dir, "nothing"))
	}
	// The original M2-Mesoplanet has no library of its own.
	if library, ok := b.tool("M2libc"); ok && err == nil {
		err = os.Symlink(library, filepath.Join(dir, "M2libc"))
	}
	return dir, err
}
