package cc

import (
	"errors"
	"fmt"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/cc/amd64"
	"efiloader/stage0/cc/literal"
	"efiloader/stage0/cc/parse"
	"efiloader/stage0/cc/preprocess"
	"efiloader/stage0/internal/output"
)

// M2Planet is the port of M2-Planet.
var M2Planet = options.Define("M2-Planet v1.13.1", command.Command{
	Name:    "M2-Planet",
	Summary: "compile a dialect of C to M1 assembly",
	Usage: `--architecture amd64 [OPTION...] [[-f] FILE]... [-o FILE]
  -f, --file FILE          a source file; all are read as one text (default: standard input)
  -o, --output FILE        where to write (default: standard output)
  -A, --architecture NAME  amd64; with -E, any that the original knows
  -D NAME[=VALUE]          define a macro
  -E                       only preprocess
  --expand-includes        obey #include, which is otherwise ignored
  -I DIR                   look for included files in DIR, before ./M2libc
  -g, --debug              leave the end of the image to blood-elf
  --bootstrap-mode         no preprocessor, and only what cc_amd64 can compile
  --max-string N           the limit on the length of a token (default: 4096)
  --all-warnings           show every warning, also in the sources of stage0 itself
  --no-warnings            show none`,
	Example: "M2-Planet --architecture amd64 -f hello.c -o hello.M1",
	Run:     runM2Planet,
})

// CCAmd64 is the port of cc_amd64. Its text is not the original's, but serves the same next steps.
var CCAmd64 = options.Define("cc_amd64, served by M2-Planet v1.13.1", command.Command{
	Name:    "cc_amd64",
	Summary: "compile the bootstrap subset of C to assembly for M0",
	Usage:   "INPUT OUTPUT",
	Example: "cc_amd64 M2-0.c M2-0.M1",
	Run:     runCCAmd64,
})

func standardMacros() []string {
	return []string{
		"__M2__=42", "__M2C__=1", "__M2C_MINOR__=13", "__M2C_PATCHLEVEL__=1",
		`__DATE__="Jan  1 1970"`, `__TIME__="00:00:00"`,
		"__STDC__=1", "__STDC_HOSTED__=1", "__STDC_VERSION__=199409",
	}
}

func runM2Planet(call *command.Call) error {
	j := job{macros: standardMacros(), maxString: defaultMaxString}
	var bootstrap bool
	err := options.Parse(call,
		options.List(&j.inputs, "-f", "--file"),
		options.Operands(&j.inputs),
		output.Option(&j.output),
		options.Value(j.setTarget, "-A", "--architecture"),
		options.List(&j.macros, "-D"),
		options.Flag(&j.preprocessOnly, "-E"),
		options.Flag(&j.preprocess.ExpandIncludes, "--expand-includes"),
		options.List(&j.preprocess.IncludePath, "-I"),
		options.Flag(&j.generate.Debug, "-g", "--debug"),
		options.Flag(&bootstrap, "--bootstrap-mode"),
		options.Value(j.setMaxString, "--max-string"),
		options.Set(&j.warnings, allWarnings, "--all-warnings"),
		options.Set(&j.warnings, noWarnings, "--no-warnings"),
	)
	if err != nil {
		return err
	}
	switch {
	case j.target.name == "" && j.preprocessOnly:
		err = j.setTarget(defaultTarget)
	case j.target.name == "":
		err = options.Usagef("name the architecture: the default is %s, and this port generates code only for amd64", defaultTarget)
	case j.target.newGenerator == nil && !j.preprocessOnly:
		err = fmt.Errorf("this port generates code only for amd64, not for %s", j.target.name)
	}
	if err != nil {
		return err
	}
	j.preprocess.Dir, j.preprocess.Bootstrap = call.Dir, bootstrap
	j.parse = parse.Options{Bootstrap: bootstrap, LibraryTypes: bootstrap}
	return j.run(call)
}

func (j *job) setTarget(name string) (err error) {
	j.target, err = findTarget(name)
	j.macros = append(j.macros, strings.Fields(j.target.macros)...)
	return err
}

func (j *job) setMaxString(text string) error {
	if j.maxString = int(literal.Number(text)); j.maxString <= 0 {
		return errors.New(diag.Quote(text) + " is not a positive number")
	}
	return nil
}

func runCCAmd64(call *command.Call) error {
	input, result, err := output.Operands(call)
	if err != nil {
		return err
	}
	j := job{
		inputs: []string{input}, output: result,
		maxString:  defaultMaxString,
		warnings:   noWarnings,
		preprocess: preprocess.Options{Bootstrap: true},
		parse:      parse.Options{LibraryTypes: true},
		generate:   amd64.Options{ForM0: true},
	}
	if err := j.setTarget("amd64"); err != nil {
		return err
	}
	return j.run(call)
}
