// Package bloodelf ports blood-elf, which lists a program's labels as ELF
// sections and symbols in M1 text, so that debuggers can name its functions.
package bloodelf

import (
	"bytes"
	"io"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/internal/scan"
	"efiloader/stage0/internal/target"
)

// Command is blood-elf.
var Command = options.Define("blood-elf 2.0.1", command.Command{
	Name:    "blood-elf",
	Summary: "write an ELF symbol table, as M1 text, for the labels of a program",
	Usage: `--little-endian|--big-endian [OPTION...] -f FILE [-f FILE...] [-o OUTPUT]
  -f, --file FILE                an M1 input
  -o, --output FILE              default: standard output
  --64                           write ELF64, not ELF32
  --entry NAME                   a symbol to put first` + target.FormatUsage + `
  -X, --hex                      bytes as hex digits (the default)`,
	Example: "blood-elf --64 --little-endian -f hello.M1 -o hello-footer.M1",
	Run:     run,
})

func run(call *command.Call) error {
	var (
		t               table
		inputs, entries []string
		name            string
	)
	err := options.Parse(call, append(t.Options(),
		options.Set(&t.Radix, target.Hex, "-X", "--hex"),
		options.List(&inputs, "-f", "--file"),
		output.Option(&name),
		options.Flag(&t.is64, "--64"),
		options.List(&entries, "--entry"),
	)...)
	switch {
	case err != nil:
		return err
	case len(inputs) == 0:
		return options.Usagef("no input: name one with -f")
	case t.Order == target.UnstatedOrder:
		return options.Usagef("give --little-endian or --big-endian")
	}
	for _, entry := range entries {
		t.entry = []byte(entry)
		t.symbols = append(t.symbols, t.entry)
	}
	for _, input := range inputs {
		file, err := diag.Read(call.Dir, input)
		if err != nil {
			return err
		}
		if err := t.addLabels(file); err != nil {
			return err
		}
	}
	return output.Stream(call, name, 0o666, func(w io.Writer) error { return t.write(w) })
}

// addLabels takes what follows any ":" outside comments and double quotes.
func (t *table) addLabels(file *diag.File) error {
	text := file.Text
	for i := 0; i < len(text); i++ {
		if text[i] > ';' {
			continue
		}
		switch text[i] {
		case '#', ';':
			i = scan.LineEnd(text, i)
		case '"':
			length := bytes.IndexByte(text[i+1:], '"')
			if length < 0 {
				return file.Errorf(i, `unterminated string: no closing "`)
			}
			i += 1 + length
		case ':':
			end := scan.LabelEnd(text, i+1)
			if end == i+1 {
				return file.Errorf(i, "this label has no name")
			}
			t.symbols = append(names.Reserve(t.symbols, 1), text[i+1:end])
			i = end
		}
	}
	return nil
}
