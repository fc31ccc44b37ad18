// Package m1 ports the macro assemblers of stage0, M0 and M1. They share
// their tokens, but differ in numbers, layout and the reach of a definition.
package m1

import (
	"io"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/internal/source"
	"efiloader/stage0/internal/target"
)

// M0 is the bootstrap's first assembler, for amd64 only.
var M0 = options.Define("M0 (stage0-uefi 1.9.1)", command.Command{
	Name:    "M0",
	Summary: "expand macros, numbers and strings into hex2-0 text",
	Usage:   "INPUT OUTPUT",
	Example: "M0 cc_amd64.M1 cc_amd64.hex2",
	Run:     runM0,
})

// M1 is the assembler of mescc-tools.
var M1 = options.Define("M1 1.7.0", command.Command{
	Name:    "M1",
	Summary: "expand macros, numbers and strings into hex2 text",
	Usage: `[OPTION...] -f FILE [-f FILE...] [-o OUTPUT]
  -f, --file FILE                an input; all share their definitions
  -o, --output FILE              default: standard output
  -A, --architecture NAME        default: knight-native` + target.FormatUsage + `
The default order is big-endian. The architectures are
` + target.ArchitectureNames + ".",
	Example: "M1 -A amd64 --little-endian -f amd64_defs.M1 -f hello.M1 -o hello.hex2",
	Run:     runM1,
})

func runM0(call *command.Call) error {
	input, name, err := output.Operands(call)
	if err != nil {
		return err
	}
	a := assembler{lexer: lexer{isM0: true}, Format: target.Format{Order: target.LittleEndian}}
	if a.in, err = source.New(call, input); err != nil {
		return err
	}
	return output.Whole(call, name, 0o600, func(w io.Writer) error { return a.assemble(w, a.translateM0) })
}

func runM1(call *command.Call) error {
	var (
		inputs []string
		name   string
	)
	var a assembler
	err := options.Parse(call, append(a.Options(),
		options.List(&inputs, "-f", "--file"),
		output.Option(&name),
		a.architecture.Option(),
	)...)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return options.Usagef("no input: name one with -f")
	}
	if a.in, err = source.New(call, inputs...); err != nil {
		return err
	}
	return a.assembleM1(func(fill func(io.Writer) error) error { return output.Whole(call, name, 0o666, fill) })
}
