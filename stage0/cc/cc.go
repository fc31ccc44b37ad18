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
const MaxOutputBytes = 1 << 30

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

// buffers keeps the room for the output from one compilation to the next,
// since the chain runs some twenty in a row.
var buffers sync.Pool

func (j *job) run(call *command.Call) error {
	context := &lex.Context{Set: new(source.Set), Symbols: token.NewTable(), MaxString: j.maxString}
	files, size, err := j.read(call, context.Set)
	if err != nil {
		return err
	}
	buffer, _ := buffers.Get().(*[]byte)
	if expected := size * outputPerInputByte; buffer == nil || cap(*buffer) < expected {
		buffer = new(make([]byte, 0, expected))
	}
	defer buffers.Put(buffer)

	err = source.Catch(func() { *buffer = j.translate(context, files, (*buffer)[:0]) })
	j.warnings.report(call, context.Set)
	if err != nil {
		return err
	}
	return output.Write(call, j.output, 0o666, *buffer)
}

// outputPerInputByte is a little more than ordinary code needs.
const outputPerInputByte = 10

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

func (j *job) translate(context *lex.Context, files []*source.File, buffer []byte) []byte {
	j.preprocess.KeepNewlines = j.preprocessOnly
	tokens := preprocess.New(context, files, j.preprocess)
	for _, definition := range j.macros {
		name, value, _ := strings.Cut(definition, "=")
		tokens.Predefine(name, value)
	}
	if j.preprocessOnly {
		return tokens.AppendText(buffer, MaxOutputBytes)
	}
	generator := j.target.newGenerator(context.Symbols, j.generate, buffer)
	j.parse.WordSize = j.target.wordSize
	parse.Program(context, tokens, j.parse, func(t *tree.Tree, definition tree.Ref) {
		if generator.Add(t, definition); generator.Len() > MaxOutputBytes {
			context.Failf(t.At(definition).Pos, "the output is longer than the limit of %d MiB", MaxOutputBytes>>20)
		}
	})
	return generator.Finish()
}
