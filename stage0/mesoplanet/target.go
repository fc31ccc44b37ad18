package mesoplanet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/mesoplanet/cpp"
	"efiloader/stage0/mesoplanet/libc"
	"efiloader/vfs"
)

type architecture struct {
	name            string
	baseAddress     string // on Linux
	macros          string
	is64, bigEndian bool
}

var architectures = [...]architecture{
	{name: "amd64", baseAddress: "0x00600000", macros: "__x86_64__=1", is64: true},
	{name: "x86", baseAddress: "0x8048000", macros: "__i386__=1"},
	{name: "armv7l", baseAddress: "0x10000", macros: "__arm__=1"},
	{name: "aarch64", baseAddress: "0x400000", macros: "__aarch64__=1", is64: true},
	{name: "riscv32", baseAddress: "0x600000", macros: "__riscv=1 __riscv_xlen=32"},
	{name: "riscv64", baseAddress: "0x600000", macros: "__riscv=1 __riscv_xlen=64", is64: true},
	{name: "knight-native", baseAddress: "0x0", bigEndian: true},
	{name: "knight-posix", baseAddress: "0x0", bigEndian: true},
}

// A target is what a program is built for, and with which library.
type target struct {
	architecture
	system libc.System
	// m2libc is the directory of M2libc, or empty for the built-in library.
	m2libc string
}

func (b *build) variable(name string) string {
	value, _ := b.call.Lookup(name)
	return value
}

func (b *build) chooseTarget() error {
	name := cmp.Or(b.architecture, b.variable("ARCHITECTURE_OVERRIDE"), "amd64")
	index := slices.IndexFunc(architectures[:], func(a architecture) bool { return a.name == name })
	if index < 0 {
		var names []string
		for _, known := range architectures {
			names = append(names, known.name)
		}
		return options.Usagef("unknown architecture %s; choose from %s", diag.Quote(name), strings.Join(names, ", "))
	}
	t := &b.target
	t.architecture = architectures[index]
	t.m2libc = b.findM2libc()
	if t.m2libc == "" && name != "amd64" && b.style == cpp.ForCompiler {
		return fmt.Errorf("the built-in C library is for amd64 only; set M2LIBC_PATH to build for %s", name)
	}

	switch system := cmp.Or(b.system, b.variable("OS_OVERRIDE")); {
	case strings.EqualFold(system, "UEFI"), system == "" && t.m2libc == "":
		t.system = libc.UEFI
	case system == "" && strings.HasSuffix(vfs.Fold(b.output), ".efi"):
		fmt.Fprintf(b.call.Stderr, "%s: warning: this will be a Linux program; with M2libc, an EFI application needs --os UEFI\n", b.output)
	case system != "" && !strings.EqualFold(system, "Linux"):
		return options.Usagef("unknown operating system %s; choose UEFI or Linux", diag.Quote(system))
	}
	return nil
}

func (b *build) findM2libc() string {
	if given := b.variable("M2LIBC_PATH"); given != "" {
		return given
	}
	if _, err := b.call.Dir.Chdir("M2libc"); err == nil {
		return "./M2libc"
	}
	for _, dir := range b.includeDirs {
		if _, err := b.call.Dir.Stat(b.target.definitions(dir)); err == nil {
			return dir
		}
	}
	return ""
}

// definitions is the file of an M2libc that names the instructions.
func (a architecture) definitions(m2libc string) string {
	return m2libc + "/" + a.name + "/" + a.name + "_defs.M1"
}

func (a architecture) byteOrder() string {
	if a.bigEndian {
		return "--big-endian"
	}
	return "--little-endian"
}

func (t *target) defineMacros(p *cpp.Preprocessor) {
	macros := t.macros
	if t.system == libc.UEFI {
		macros += " __uefi__=1"
	}
	for definition := range strings.FieldsSeq(macros) {
		_ = p.Define(definition) // they are well formed
	}
}

func (b *build) preprocessorConfig(library func(string) (*diag.File, error)) cpp.Config {
	config := cpp.Config{Dir: b.call.Dir, Library: library, LibraryName: "the built-in C library", Warnings: &b.warnings}
	// M2libc's files include those of both systems, and count on this.
	if b.target.m2libc != "" {
		config.LibraryName, config.Foreign = b.target.m2libc, "uefi"
		if b.target.system == libc.UEFI {
			config.Foreign = "linux"
		}
	}
	return config
}

func (b *build) header(name string) (*diag.File, error) {
	if b.target.m2libc == "" {
		return libc.Header(name)
	}
	return diag.Read(b.call.Dir, b.target.m2libc+"/"+name)
}
