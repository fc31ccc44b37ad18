package mesoplanet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/mesoplanet/cpp"
	"efiloader/stage0/mesoplanet/libc"
)

// A build is one run of the command.
type build struct {
	settings
	call     *command.Call
	warnings diag.Warnings
	target   target

	source    []byte // all C files, preprocessed; empty if there are none
	objects   []*diag.File
	usesStdio bool

	work *workspace
}

// make runs the steps in a workspace, so that a failure leaves the output as it was.
func (b *build) make() (err error) {
	if b.dryRun {
		return errors.New("--fuzz: no program is started")
	}
	if b.compileOnly && len(b.source) == 0 {
		return errors.New("-c needs a C file")
	}
	if b.work, err = b.newWorkspace(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, b.work.close()) }()

	var compiled []string
	if len(b.source) > 0 {
		object, err := b.compile("program", b.source)
		if err != nil {
			return err
		}
		if b.compileOnly {
			text, err := b.work.dir.ReadFile(object)
			if err != nil {
				return err
			}
			return b.call.Dir.WriteFile(b.output, text, 0o644)
		}
		compiled = append(compiled, object)
	}
	// The original links objects in reverse.
	for _, object := range slices.Backward(b.objects) {
		compiled = append(compiled, object.Name)
	}

	link := b.linkWithM2libc
	if b.target.m2libc == "" {
		link = b.linkWithBuiltIn
	}
	program, err := link(compiled)
	if err != nil {
		return err
	}
	if err := output.Write(b.call, b.output, 0o666, program); err != nil || output.IsStream(b.call.Dir, b.output) {
		return err
	}
	return b.call.Dir.Chmod(b.output, 0o750)
}

// hasSymbols reports whether the program gets ELF symbols from blood-elf.
func (b *build) hasSymbols() bool {
	return !b.noDebug && b.target.system == libc.Linux && b.target.m2libc != ""
}

// compile returns the name of the object.
func (b *build) compile(stem string, source []byte) (string, error) {
	input, object := b.work.file(stem+".c"), b.work.file(stem+".M1")
	if err := b.work.dir.WriteFile(input, source, 0o600); err != nil {
		return "", err
	}
	args := []string{"--file", input, "--output", object, "--architecture", b.target.name}
	if b.hasSymbols() {
		args = append(args, "--debug")
	}
	return object, b.work.run(compiler, args...)
}

func (b *build) linkWithM2libc(objects []string) ([]byte, error) {
	t := b.target
	dir := t.m2libc + "/" + t.name
	start, header, base := dir+"/libc-core.M1", dir+"/ELF-"+t.name, t.baseAddress
	// An object that was compiled with stdio.h holds the heap's start-up.
	hasHeap := func(object *diag.File) bool { return bytes.Contains(object.Text, []byte("__init_malloc")) }
	if t.system == libc.UEFI {
		start, header, base = dir+"/uefi/libc-full.M1", dir+"/uefi/PE32-"+t.name, "0x0"
	} else if b.usesStdio || slices.ContainsFunc(b.objects, hasHeap) {
		start = dir + "/libc-full.M1"
	}

	if b.hasSymbols() {
		symbols := b.work.file("symbols.M1")
		args := append(asFiles(objects), t.byteOrder(), "--output", symbols)
		if t.is64 {
			args = append(args, "--64")
		}
		if err := b.work.run(symbolizer, args...); err != nil {
			return nil, err
		}
		objects, header = append(objects, symbols), header+"-debug"
	}
	return b.assemble(slices.Concat([]string{t.definitions(t.m2libc), start}, objects), []string{header + ".hex2"}, base)
}

func (b *build) linkWithBuiltIn(names []string) ([]byte, error) {
	library, err := b.compileBuiltIn()
	if err != nil {
		return nil, err
	}
	var objects []libc.Object
	for _, name := range append([]string{library}, names...) {
		text, err := b.work.dir.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if name == b.work.file("program.M1") {
			name = b.inputs[0]
		}
		objects = append(objects, libc.Object{Name: name, Text: text})
	}
	layout, err := libc.Arrange(b.target.system, objects)
	if err != nil {
		return nil, err
	}
	whole := b.work.file("whole.M1")
	if err := b.work.dir.WriteFile(whole, layout.Text, 0o600); err != nil {
		return nil, err
	}
	linked, err := b.assemble([]string{whole}, nil, layout.BaseAddress())
	if err != nil {
		return nil, err
	}
	return layout.Wrap(linked)
}

func (b *build) compileBuiltIn() (object string, err error) {
	p := cpp.New(b.preprocessorConfig(libc.Source))
	b.target.defineMacros(p)
	unit, err := libc.Source(libc.Unit)
	if err == nil {
		err = p.Add(unit)
	}
	if err != nil {
		return "", err
	}
	return b.compile("library", p.Text())
}

// assemble runs M1 on sources, and hex2 on headers and the result.
func (b *build) assemble(sources, headers []string, base string) ([]byte, error) {
	digits, linked := b.work.file("program.hex2"), b.work.file("program.bin")
	machine := []string{"--architecture", b.target.name, b.target.byteOrder()}
	if err := b.work.run(assembler, slices.Concat(asFiles(sources), machine, []string{"--output", digits})...); err != nil {
		return nil, err
	}
	inputs := asFiles(append(headers, digits))
	if err := b.work.run(linker, slices.Concat(inputs, machine, []string{"--base-address", base, "--output", linked})...); err != nil {
		if text, readErr := b.work.dir.ReadFile(digits); readErr == nil {
			err = cmp.Or(undefinedFunction(text), err)
		}
		return nil, err
	}
	return b.work.dir.ReadFile(linked)
}

func asFiles(names []string) (args []string) {
	for _, name := range names {
		args = append(args, "--file", name)
	}
	return args
}

// undefinedFunction puts the usual cause of a failed link in terms of C, since
// hex2 can only point into a temporary file. It returns nil for any other cause.
func undefinedFunction(hex2 []byte) error {
	defined := map[string]bool{}
	for word := range bytes.FieldsSeq(hex2) {
		if name, ok := bytes.CutPrefix(word, []byte(":FUNCTION_")); ok {
			defined[string(name)] = true
		}
	}
	if !defined["main"] {
		return errors.New("the program has no function main")
	}
	var caller []byte
	for word := range bytes.FieldsSeq(hex2) {
		name, isFunction := bytes.CutPrefix(word[1:], []byte("FUNCTION_"))
		switch {
		case !isFunction:
		case word[0] == ':':
			caller = name
		case !defined[string(name)] && word[0] == '%':
			return fmt.Errorf("function %s, which %s uses, is declared but never defined", diag.Quote(name), diag.Quote(caller))
		}
	}
	return nil
}
