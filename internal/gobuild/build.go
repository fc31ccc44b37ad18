// Package gobuild builds a Go main package into an EFI application.
package gobuild

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"efiloader/elf2efi"
)

// Options say what to build.
type Options struct {
	Package string // an import path, a directory or a .go file, as for go build
	Dir     string // where the go command runs; empty for the current directory
	TamaGo  string // the go command of the TamaGo compiler; empty for stock Go
	// Variables sets strings in the program, each as importpath.name=value.
	Variables []string
}

const (
	runtimeModule = "efiloader"
	entrySymbol   = "efientry"

	// Package runtime handles this trap as a system call.
	trapForSyscall = `-asmflags=all="-D=SYSCALL=INT $4"`
)

type builder struct {
	Options
	scratch string
	env     []string
	sources []string // what the go command is told to build
}

// Build returns the PE image.
func Build(options Options) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "efikit-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	b := &builder{Options: options, scratch: scratch, sources: []string{options.Package}}
	b.env = []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64", "GOAMD64=v1"}
	if b.TamaGo != "" {
		if b.TamaGo, err = exec.LookPath(b.TamaGo); err != nil {
			return nil, fmt.Errorf("the TamaGo compiler: %w", err)
		}
		if b.TamaGo, err = filepath.Abs(b.TamaGo); err != nil {
			return nil, err
		}
		b.env = append(b.env, "GOROOT=", "GOTOOLCHAIN=local")
	}
	if err := b.provideRuntime(); err != nil {
		return nil, err
	}
	if b.TamaGo != "" {
		b.env = append(b.env, "GOOS=tamago", "GOOSPKG="+runtimeModule)
	}
	if err := b.importRuntime(); err != nil {
		return nil, err
	}
	if b.TamaGo != "" {
		return b.buildWithTamaGo()
	}
	return b.buildWithStockGo()
}

func (b *builder) buildWithStockGo() ([]byte, error) {
	program, err := b.link("", "-buildmode=pie", trapForSyscall)
	if err != nil {
		return nil, err
	}
	if err := checkNoSyscall(program); err != nil {
		return nil, err
	}
	return elf2efi.Convert(program, elf2efi.Options{})
}

// buildWithTamaGo links twice, as TamaGo has no position-independent mode: the
// differences are the relocations.
func (b *builder) buildWithTamaGo() ([]byte, error) {
	const flags = "-checklinkname=0 -R 0x1000 -T "
	program, err := b.link(flags + "0x10010000")
	if err != nil {
		return nil, err
	}
	twin, err := b.link(flags + "0x20010000")
	if err != nil {
		return nil, err
	}
	return elf2efi.Convert(program, elf2efi.Options{Twin: twin})
}

// link returns the ELF file, with its symbols.
func (b *builder) link(linkFlags string, buildFlags ...string) ([]byte, error) {
	for _, variable := range b.Variables {
		if strings.Contains(variable, "'") {
			return nil, fmt.Errorf("%s: the linker cannot take a value with a quote", variable)
		}
		linkFlags += " -X '" + variable + "'"
	}
	output := filepath.Join(b.scratch, "program.elf")
	_, err := b.run(slices.Concat([]string{
		"build", "-o", output, "-trimpath", "-buildvcs=false", "-overlay", b.overlayFile(),
		"-ldflags=-w -buildid= -E " + entrySymbol + " " + linkFlags,
	}, buildFlags, []string{"--"}, b.sources)...)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

func (b *builder) overlayFile() string { return filepath.Join(b.scratch, "overlay.json") }

// importRuntime adds a file that imports package runtime, without touching the user's tree.
func (b *builder) importRuntime() error {
	listing, err := b.run("list", "-f", "{{.Name}} {{.DefaultGODEBUG}}\n{{.Dir}}", "--", b.Package)
	if err != nil {
		return err
	}
	name, dir, _ := strings.Cut(strings.TrimSpace(listing), "\n")
	name, settings, _ := strings.Cut(name, " ")
	// The current crypto packages hold 32 MiB of bss for FIPS mode, which the
	// firmware would have to clear at every start. The frozen ones do not.
	if strings.Contains(settings, "fips140=off") {
		b.env = append(b.env, "GOFIPS140=v1.0.0")
	}
	if name != "main" || strings.Contains(dir, "\n") {
		return fmt.Errorf("%s is not one main package", b.Package)
	}
	const added = "efikit_runtime_import.go"
	if strings.HasSuffix(b.Package, ".go") {
		b.sources = []string{filepath.Join(dir, filepath.Base(b.Package)), filepath.Join(dir, added)}
	}
	source := filepath.Join(b.scratch, added)
	if err := os.WriteFile(source, []byte("package main\n\nimport _ \""+runtimeModule+"/runtime\"\n"), 0o666); err != nil {
		return err
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{filepath.Join(dir, added): source}})
	if err != nil {
		return err
	}
	return os.WriteFile(b.overlayFile(), overlay, 0o666)
}

// run runs the go command and returns its output.
func (b *builder) run(args ...string) (string, error) {
	cmd := exec.Command(cmp.Or(b.TamaGo, "go"), args...)
	cmd.Dir = b.Dir
	cmd.Env = append(cmd.Environ(), b.env...)
	var messages bytes.Buffer
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(messages.Bytes()))
	}
	return string(output), nil
}
