// Package mesoplanet is the port of M2-Mesoplanet: a C preprocessor, and a
// driver that runs M2-Planet, blood-elf, M1 and hex2 on what it writes.
package mesoplanet

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/mesoplanet/cpp"
	"efiloader/vfs"
)

// Command is M2-Mesoplanet.
var Command = options.Define("M2-Mesoplanet v1.13.0", command.Command{
	Name:    "M2-Mesoplanet",
	Summary: "compile and link a C program, for UEFI or Linux",
	Usage: `[OPTION...] FILE... [-o OUTPUT]
  -f, --file FILE             C source, or an object FILE.o; "-" is standard input
  -o, --output FILE           default a.out
  --os, --operating-system S  UEFI or Linux; default Linux with M2libc, else UEFI
  -A, --architecture NAME     default amd64
  -D NAME[=TEXT]              define a macro
  -I DIR                      also look for included files in DIR
  -c                          compile to an object, and do not link
  -E, --preprocess-only       only preprocess
  --dump-mode                 only follow includes
  --no-includes               do not follow includes
  --no-debug                  leave out the symbols of a Linux program
  --temp-directory DIR        default $TMPDIR, else /tmp, else the current directory
  --dirty-mode                keep the temporary files
  --debug-mode N              above 0, show each step
  --fuzz                      start no other program
  --max-string N              accepted and ignored
The C library is $M2LIBC_PATH, else ./M2libc, else the built-in one.`,
	Example: "M2-Mesoplanet -f hello.c -o hello.efi",
	Run:     run,
})

const standardInput = "-"

// settings is the command line.
type settings struct {
	inputs, definitions, includeDirs []string
	output, architecture, system     string
	tempDir                          string
	style                            cpp.Style
	compileOnly, noIncludes, noDebug bool
	keepTemporary, verbose, dryRun   bool
}

func (s *settings) parse(call *command.Call) error {
	var listing, dump bool
	err := options.Parse(withValuesApart(call),
		options.Operands(&s.inputs),
		options.List(&s.inputs, "-f", "--file"),
		output.Option(&s.output),
		options.String(&s.architecture, "-A", "--architecture"),
		options.String(&s.system, "--os", "--operating-system"),
		options.List(&s.definitions, "-D"),
		options.List(&s.includeDirs, "-I"),
		options.Flag(&s.compileOnly, "-c"),
		options.Flag(&listing, "-E", "--preprocess-only"),
		options.Flag(&dump, "--dump-mode"),
		options.Flag(&s.noIncludes, "--no-includes"),
		options.Flag(&s.noDebug, "--no-debug"),
		options.String(&s.tempDir, "--temp-directory"),
		options.Flag(&s.keepTemporary, "--dirty-mode"),
		options.Flag(&s.dryRun, "--fuzz"),
		number(func(level uint64) { s.verbose = level > 0 }, "--debug-mode"),
		number(func(uint64) {}, "--max-string"),
	)
	if err != nil {
		return err
	}
	if dump {
		s.style = cpp.Dump
	} else if listing {
		s.style = cpp.Listing
	}
	if len(s.inputs) == 0 {
		if _, strict := call.Lookup("M2MESOPLANET_NEW_ARGUMENTLESS_BEHAVIOR"); strict {
			return options.Usagef("no input file")
		}
		s.inputs = []string{standardInput}
	}
	if s.output == "" && s.style == cpp.ForCompiler {
		s.output = "a.out"
		if s.compileOnly && s.inputs[0] != standardInput {
			name := path.Base(strings.ReplaceAll(s.inputs[0], `\`, "/"))
			s.output = strings.TrimSuffix(name, path.Ext(name)) + ".o"
		}
	}
	for _, input := range s.inputs {
		if s.output != "" && input != standardInput && sameFile(call.Dir, input, s.output) {
			return fmt.Errorf("%s is both an input and the output", input)
		}
	}
	return nil
}

// sameFile leaves it to the store whether letter case tells two names apart.
func sameFile(dir vfs.Dir, a, b string) bool {
	if vfs.Fold(dir.Resolve(a)) != vfs.Fold(dir.Resolve(b)) {
		return false
	}
	first, errA := dir.Stat(a)
	second, errB := dir.Stat(b)
	return errA == nil && errB == nil && first.Name() == second.Name()
}

// withValuesApart turns -DNAME and -IDIR, as other compilers take them, into two words.
func withValuesApart(call *command.Call) *command.Call {
	apart := command.Call{}
	for _, word := range call.Args {
		if len(word) > 2 && (word[:2] == "-D" || word[:2] == "-I") {
			apart.Args, word = append(apart.Args, word[:2]), word[2:]
		}
		apart.Args = append(apart.Args, word)
	}
	return &apart
}

func number(use func(uint64), name string) options.Option {
	return options.Value(func(text string) error {
		n, err := strconv.ParseUint(text, 0, 64)
		if err != nil {
			return fmt.Errorf("%s is not a number", diag.Quote(text))
		}
		use(n)
		return nil
	}, name)
}

func run(call *command.Call) error {
	b := &build{call: call, warnings: diag.Warnings{Out: call.Stderr}}
	if err := b.parse(call); err != nil {
		return err
	}
	if err := b.chooseTarget(); err != nil {
		return err
	}
	if err := b.readInputs(); err != nil {
		return err
	}
	switch b.style {
	case cpp.Dump:
		return output.Write(call, b.output, 0o644, b.source)
	case cpp.Listing:
		return output.Write(call, b.output, 0o644, append([]byte("/* M2-Mesoplanet Preprocessed source */\n"), b.source...))
	}
	return b.make()
}

// readInputs preprocesses all C files into one text, and sets the objects aside.
func (b *build) readInputs() error {
	config := b.preprocessorConfig(b.header)
	config.Style, config.IncludeDirs, config.NoIncludes = b.style, b.includeDirs, b.noIncludes
	p := cpp.New(config)
	for _, definition := range b.definitions {
		if err := p.Define(definition); err != nil {
			return options.Usagef("-D %s: %w", diag.Quote(definition), err)
		}
	}
	b.target.defineMacros(p)
	empty := true
	for _, name := range b.inputs {
		file, err := b.readInput(name)
		if err != nil {
			return err
		}
		empty = empty && len(file.Text) == 0
		if strings.HasSuffix(name, ".o") {
			b.objects = append(b.objects, file)
		} else if err := p.Add(file); err != nil {
			return err
		}
	}
	if empty && b.style == cpp.ForCompiler {
		return errors.New("the input is empty")
	}
	b.source, b.usesStdio = p.Text(), p.UsesStdio()
	return nil
}

func (b *build) readInput(name string) (*diag.File, error) {
	if name != standardInput {
		return diag.Read(b.call.Dir, name)
	}
	text, err := io.ReadAll(b.call.Stdin)
	if err != nil {
		return nil, err
	}
	return diag.NewFile("STDIN", text)
}
