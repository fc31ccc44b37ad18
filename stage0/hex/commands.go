// Package hex ports the linkers of stage0: hex0, hex1, hex2-0 and hex2. Each
// language is the one before it with more ways to refer to an address.
//
// The input is read once. Bytes go straight to the image, and references are
// filled in at the end, since the last definition of a label is the one that counts.
package hex

import (
	"bytes"
	"fmt"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/internal/target"
)

// Hex0 turns hex digits into bytes.
var Hex0 = options.Define("hex0 (stage0-uefi 1.9.1)", command.Command{
	Name:    "hex0",
	Summary: "turn commented hex digits into bytes",
	Usage:   "INPUT OUTPUT",
	Example: "hex0 hex1.hex0 hex1.efi",
	Run:     func(call *command.Call) error { return runStage(call, hex0, 0) },
})

// Hex1 adds labels of one character.
var Hex1 = options.Define("hex1 (stage0-uefi 1.9.1)", command.Command{
	Name:    "hex1",
	Summary: "link hex digits with one-character labels",
	Usage:   "INPUT OUTPUT",
	Example: "hex1 hex2.hex1 hex2-0.efi",
	Run:     func(call *command.Call) error { return runStage(call, hex1, 0) },
})

// Hex2Zero is the bootstrap's first hex2, for amd64 only.
var Hex2Zero = options.Define("hex2-0 (stage0-uefi 1.9.1)", command.Command{
	Name:    "hex2-0",
	Summary: "link hex digits with named labels, for amd64",
	Usage:   "INPUT OUTPUT",
	Example: "hex2-0 M0.hex2 M0.efi",
	Run:     func(call *command.Call) error { return runStage(call, hex2Zero, hex2ZeroBase) },
})

const hex2ZeroBase = 0x600000

// Hex2 is the linker of mescc-tools.
var Hex2 = options.Define("hex2 1.7.0", command.Command{
	Name:    "hex2",
	Summary: "link hex digits with named labels, for any stage0 architecture",
	Usage: `[OPTION...] -f FILE [-f FILE...] [-o OUTPUT]
  -f, --file FILE                an input; all share their labels
  -o, --output FILE              default: standard output
  -A, --architecture NAME        default: knight-native
  -B, --base-address N           address of the first byte; default: 0
  --non-executable               do not set the output's mode to 0750` + target.FormatUsage + `
The default order is big-endian. The architectures are
` + target.ArchitectureNames + ".",
	Example: "hex2 -A amd64 --little-endian -f PE32-amd64.hex2 -f hello.hex2 -o hello.efi",
	Run:     runHex2,
})

func runStage(call *command.Call, language language, base int32) error {
	input, name, err := output.Operands(call)
	if err != nil {
		return err
	}
	l, err := link(call, config{language, target.X86, target.Format{Order: target.LittleEndian}, base}, input)
	if err != nil {
		return err
	}
	return output.Write(call, name, 0o700, l.image)
}

func runHex2(call *command.Call) error {
	var (
		inputs        []string
		name          string
		nonExecutable bool
	)
	c := config{language: hex2}
	err := options.Parse(call, append(c.Options(),
		options.List(&inputs, "-f", "--file"),
		output.Option(&name),
		c.architecture.Option(),
		options.Value(c.setBase, "-B", "--base-address"),
		options.Flag(&nonExecutable, "--non-executable"),
	)...)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return options.Usagef("no input: name one with -f")
	}
	l, err := link(call, c, inputs...)
	if err != nil {
		return err
	}
	l.warnOfDefaults()
	if err := output.Write(call, name, 0o666, l.image); err != nil || nonExecutable || output.IsStream(call.Dir, name) {
		return err
	}
	return call.Dir.Chmod(name, 0o750)
}

func (c *config) setBase(text string) error {
	value, ok := target.ParseNumber([]byte(text))
	if !ok {
		return fmt.Errorf("malformed number %s; %s", diag.Quote(text), target.NumberSyntax)
	}
	if !target.Fits(value, 4) {
		return fmt.Errorf("%s does not fit in 32 bits", diag.Quote(text))
	}
	c.base = int32(value)
	return nil
}

// warnOfDefaults points out a forgotten option, if it made a difference.
func (l *linker) warnOfDefaults() {
	if l.architecture == target.Knight {
		return
	}
	// A PE image counts its addresses from wherever it is loaded.
	if l.base == 0 && l.sawAddress && !bytes.HasPrefix(l.image, []byte("MZ")) {
		fmt.Fprintln(l.in.Warnings.Out, "hex2: warning: addresses count from 0; unless this is a ROM image, give --base-address")
	}
	if l.Order == target.UnstatedOrder && l.architecture != target.PPC64LE && len(l.references) > 0 {
		fmt.Fprintln(l.in.Warnings.Out, "hex2: warning: references are big-endian by default; this architecture needs --little-endian")
	}
}
