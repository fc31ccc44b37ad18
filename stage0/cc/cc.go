// Package cc is a compiler for the C dialect of M2-Planet 1.13.1, and the
// ports that it serves: M2-Planet and cc_amd64.
//
// Its stages are the packages lex, preprocess, parse and amd64. Tokens stream
// through them, and only one definition at a time exists as a tree.
package cc

import (
	"errors"
	"io"
	"strings"
	"sync"

	"efiloader/command"
	"efiloader/stage0/cc/amd64"
	"efiloader/stage0/cc/lex"
	"efiloader/stage0/cc/parse"
	"efiloader/stage0/cc/preprocess"
	"efiloader/stage0/cc/source"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
	"efiloader/stage0/internal/output"
)

// MaxOutputBytes limits the text that one compilation makes.
const MaxOutputBytes = 256 << 20

const defaultMaxString = 4096

// A job is one compilation.
type job struct {
	inputs         []string // none for standard input
	output         string   // empty for standard output
	macros         []string // NAME or NAME=value
	maxString      int
	preprocessOnly bool
	warnings       verbosity

	target     target
	preprocess preprocess.Options
	parse      parse.Options
	generate   amd64.Options
}

// A workspace is the bulk of a compilation's memory.
type workspace struct {
	symbols token.Table
	tree    tree.Tree
	text    []byte
}

// workspaces spares the collector, since the chain runs some twenty compilations in a row.
var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (j *job) run(call *command.Call) error {
	room := workspaces.Get().(*workspace)
	defer workspaces.Put(room)
	room.symbols.Reset()
	context := &lex.Context{Set: new(source.Set), Symbols: &room.symbols, MaxString: j.maxString}
	files, size, err := j.read(call, context.Set)
	if err != nil {
		return err
	}
	if expected := min(size*outputPerInputByte, MaxOutputBytes/4); cap(room.text) < expected {
		room.text = make([]byte, 0, expected)
	}
	err = source.Catch(func() { room.text = j.translate(context, files, room) })
	j.warnings.report(call, context.Set)
	if err != nil {
		return err
	}
	return output.Write(call, j.output, 0o666, room.text)
}

// outputPerInputByte is a little more than ordinary code needs.
const outputPerInputByte = 11

func (j *job) read(call *command.Call, set *source.Set) (files []*source.File, size int, err error) {
	names, read := j.inputs, call.Dir.ReadFile
	if len(names) == 0 {
		names = []string{"STDIN"}
		read = func(string) ([]byte, error) { return io.ReadAll(io.LimitReader(call.Stdin, source.MaxBytes+1)) }
	}
	for _, name := range names {
		data, err := read(name)
		if err != nil {
			return nil, 0, err
		}
		file, err := set.Add(name, data)
		if err != nil {
			return nil, 0, err
		}
		files, size = append(files, file), size+len(file.Text)
	}
	if size == 0 {
		return nil, 0, errors.New("there is nothing to compile in " + strings.Join(names, ", "))
	}
	return files, size, nil
}

func (j *job) translate(context *lex.Context, files []*source.File, room *workspace) []byte {
	j.preprocess.KeepNewlines = j.preprocessOnly
	tokens := preprocess.New(context, files, j.preprocess)
	for _, definition := range j.macros {
		name, value, _ := strings.Cut(definition, "=")
		tokens.Predefine(name, value)
	}
	if j.preprocessOnly {
		return tokens.AppendText(room.text[:0], MaxOutputBytes)
	}
	j.generate.MaxBytes = MaxOutputBytes
	generator := j.target.newGenerator(context.Symbols, j.generate, room.text)
	j.parse.WordSize = j.target.wordSize
	parse.Program(context, tokens, j.parse, &room.tree, func(definition tree.Ref) {
		if generator.Add(&room.tree, definition); generator.Len() > MaxOutputBytes {
			context.Failf(room.tree.At(definition).Pos, "the output is longer than the limit of %d MiB", MaxOutputBytes>>20)
		}
	})
	return generator.Finish()
}
