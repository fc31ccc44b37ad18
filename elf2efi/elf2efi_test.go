package elf2efi_test

import (
	"bytes"
	"debug/elf"
	"debug/pe"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"efiloader/elf2efi"
	"efiloader/internal/cbuild"
)

var targets = []struct {
	name    string
	target  cbuild.Target
	objdump string
	machine uint16
}{
	{"x86-64", cbuild.AMD64, "objdump", 0x8664},
	{"i386", cbuild.I386, "objdump", 0x14c},
	{"AArch64", cbuild.ARM64, "aarch64-linux-gnu-objdump", 0xaa64},
	{"ARM", cbuild.ARM, "llvm-objdump", 0x1c2}, // Debian builds GNU objdump without PE for ARM
}

// unrelaxed makes the linker go through the global offset table.
const unrelaxed = "-fpic -Wl,--no-relax -Wa,-mrelax-relocations=no"

func TestEveryWayToLink(t *testing.T) {
	for _, target := range targets {
		for _, flags := range []string{cbuild.PIE, cbuild.PIE + " -Wl,-q", "-fpic -shared -e _start", cbuild.KeepRelocations + " -g -fpic -Wl,--no-relax", cbuild.PIE + " -Wl,-z,pack-relative-relocs"} {
			t.Run(target.name+" "+flags, func(t *testing.T) {
				t.Parallel()
				program := link(t, target.target, tables, flags)
				data := convert(t, program)
				if !bytes.Equal(data, convert(t, program)) {
					t.Error("two conversions differ")
				}
				if len(data) > 16<<10 {
					t.Errorf("the file has %d bytes: bss or gaps take room", len(data))
				}
				if !bytes.Contains(data, binary.LittleEndian.AppendUint16([]byte("PE\x00\x00"), target.machine)) {
					t.Errorf("the machine is not %#x", target.machine)
				}
				image := parse(t, data)
				image.checkSections(t)
				checkTable(t, parseELF(t, program), image)

				name := filepath.Join(t.TempDir(), "a.efi")
				must(0, os.WriteFile(name, data, 0o666))(t)
				if listing, err := exec.Command(target.objdump, "-x", name).CombinedOutput(); err != nil || !regexp.MustCompile(`(?s)EFI application.*\.text.*\.data.*\.reloc`).Match(listing) {
					t.Errorf("objdump: %v\n%s", err, listing)
				}
			})
		}
	}
}

func checkTable(t *testing.T, program *elf.File, image image) {
	const base = 0x7654_3000
	memory := image.load(t, base)
	address := map[string]uint64{}
	for _, symbol := range must(program.Symbols())(t) {
		address[symbol.Name] = base + uint64(image.entry) + symbol.Value - program.Entry
	}
	wordSize := 4 * int(program.Class)
	for i, want := range []uint64{address["twice"], address["square"], address["counter"], address["big"], address["big"] + 24<<20, 0} {
		var word [8]byte
		copy(word[:wordSize], memory[int(address["table"]-base)+i*wordSize:])
		if got := binary.LittleEndian.Uint64(word[:]); got != want {
			t.Errorf("table[%d] = %#x, want %#x", i, got, want)
		}
	}
}

// checkMoves loads an image where another link of its program lies. The linker is the oracle for every byte.
func checkMoves(t *testing.T, data, elsewhere []byte) {
	image, want := parse(t, data), parseELF(t, elsewhere)
	base := want.Entry - uint64(image.entry)
	memory := image.load(t, base)
	for _, section := range want.Sections {
		if section.Type == elf.SHT_PROGBITS && section.Flags&elf.SHF_ALLOC != 0 && !bytes.HasPrefix(memory[section.Addr-base:], must(section.Data())(t)) {
			t.Errorf("section %s differs from the linker's", section.Name)
		}
	}
}

func TestKeptRelocationsMoveAsTheLinkerWould(t *testing.T) {
	for _, test := range []struct {
		target cbuild.Target
		flags  string
	}{
		{cbuild.AMD64, ""},
		{cbuild.AMD64, unrelaxed},
		{cbuild.AMD64, "-fno-pie -mcmodel=large"},
		{cbuild.I386, ""},
		{cbuild.I386, unrelaxed},
		{cbuild.I386, "-fno-pie"},
		{cbuild.I386, "-fno-pie -fno-plt -fno-inline -Wl,--no-relax"},
		{cbuild.ARM64, "-fpic"},
		{cbuild.ARM64, "-fPIC"},
		{cbuild.ARM64, "-fno-pie"},
		{cbuild.ARM, "-fpic"},
		{cbuild.ARM, "-fno-pie -marm -mword-relocations"},
	} {
		t.Run(string(test.target)+" "+test.flags, func(t *testing.T) {
			t.Parallel()
			at := func(address string) []byte {
				return link(t, test.target, tables, cbuild.KeepRelocations, test.flags, "-Wl,-Ttext-segment="+address)
			}
			checkMoves(t, convert(t, at("0x100000")), at("0x6540000"))
		})
	}
}

func TestAbsoluteAddressOfAGOTSlot(t *testing.T) {
	const source = `int value; efi_status efi_main(void) { asm volatile("pushl value@GOT; pop %%eax" ::: "eax"); return 0; }`
	at := func(address string) []byte {
		return link(t, cbuild.I386, source, cbuild.KeepRelocations, "-Wl,-Ttext-segment="+address)
	}
	checkMoves(t, convert(t, at("0x100000")), at("0x6540000"))
}

func TestTwin(t *testing.T) {
	at := func(address, source string, flags ...string) []byte {
		return link(t, cbuild.AMD64, source, append(flags, "-static -no-pie -Wl,-Ttext-segment="+address)...)
	}
	const source = `char data[9]; char *volatile pointers[] = {data, data + 9}; efi_status efi_main(void) { print("text"); return pointers[1][-1]; }`
	first := at("0x100000", source)
	for _, address := range []string{"0x1ff000", "0x10100000", "0x10000"} {
		checkMoves(t, must(elf2efi.Convert(first, elf2efi.Options{Twin: at(address, source)}))(t), at("0x6540000", source))
	}
	for _, test := range []struct {
		want          string
		program, twin []byte
	}{
		{"whole number of pages", first, first},
		{"the twin: not an ELF", first, []byte("text")},
		{"other than a 64-bit address", first, at("0x200000", strings.Replace(source, "text", "next", 1))},
		{"other than a 64-bit address", at("0x100000", source, "-fno-pie"), at("0x200000", source, "-fno-pie")},
		{"differently|another program", first, at("0x200000", strings.Replace(source, "text", "longer text", 1), "-O0")},
	} {
		checkRefused(t, test.program, elf2efi.Options{Twin: test.twin}, test.want)
	}
}

func checkRefused(t *testing.T, program []byte, options elf2efi.Options, want string) {
	t.Helper()
	if data, err := elf2efi.Convert(program, options); err == nil || data != nil || !regexp.MustCompile(want).MatchString(err.Error()) {
		t.Errorf("got %v, want an error like %q", err, want)
	}
}

func TestRefusals(t *testing.T) {
	const usesGlobal = "int global[4]; efi_status efi_main(void) { return (efi_status)global; }"
	for _, test := range []struct {
		target              cbuild.Target
		source, flags, want string
	}{
		{cbuild.AMD64, usesGlobal, cbuild.KeepRelocations + " -fno-pie", `R_X86_64_32S? against global at 0x40\w+`},
		{cbuild.ARM, usesGlobal, cbuild.KeepRelocations + " -fno-pie", `R_ARM_THM_MOVW_ABS_NC against \S+ at 0x`},
		{cbuild.ARM64, "__thread int own; efi_status efi_main(void) { return own; }", cbuild.KeepRelocations, `R_AARCH64_TLS\w+ against \S+ at 0x`},
		{cbuild.I386, "int missing(void); efi_status efi_main(void) { return missing(); }", "-shared -fpic -e _start", `R_386_JMP_SLOT against missing at 0x\w+: the symbol is undefined`},
		{cbuild.AMD64, "extern char port[]; efi_status efi_main(void) { return *port; }", cbuild.KeepRelocations + " -Wl,--defsym=port=0x1000", "R_X86_64_PC32 against port .* fixed address"},
		{cbuild.AMD64, tables, "-static -no-pie", "link with -pie or -q"},
		{cbuild.AMD64, usesGlobal, cbuild.KeepRelocations + " -Wl,-N", "both writable and executable"},
		{cbuild.AMD64, usesGlobal, "-c", "not a linked program"},
		{cbuild.AMD64, usesGlobal, cbuild.PIE + " -e global", "entry point"},
		{cbuild.AMD64, usesGlobal, "-pie -Wl,--no-as-needed -lc", "shared library libc"},
		{cbuild.AMD64, usesGlobal, "-mx32 -static-pie -D__attribute__(x)=", "cannot convert EM_X86_64 .ELFCLASS32"},
		{cbuild.AMD64, "char huge[3ul << 30]; efi_status efi_main(void) { return 0; }", cbuild.PIE + " -mcmodel=medium", "more than 2048 MiB"},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			checkRefused(t, link(t, test.target, test.source, test.flags), elf2efi.Options{}, test.want)
		})
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	program := link(t, cbuild.AMD64, tables, cbuild.PIE)
	for size := range program {
		if _, err := elf2efi.Convert(program[:size], elf2efi.Options{}); err == nil || !strings.Contains(err.Error(), "truncated") && size >= 4 {
			t.Fatalf("%d of %d bytes: got %v", size, len(program), err)
		}
	}
}

func TestHeaders(t *testing.T) {
	program := link(t, cbuild.ARM64, tables, cbuild.PIE)
	data := convert(t, program)
	plain := parse(t, data)
	var sum uint32
	for word := range slices.Chunk(data, 2) {
		sum += uint32(binary.LittleEndian.Uint16(word))
	}
	sum -= plain.checksum>>16 + plain.checksum&0xffff
	if want := (sum-1)%0xffff + 1 + uint32(len(data)); plain.checksum != want {
		t.Errorf("CheckSum = %#x, want %#x", plain.checksum, want)
	}

	driver := parse(t, must(elf2efi.Convert(link(t, cbuild.ARM64, tables, cbuild.PIE, "-Wl,-z,separate-code"), elf2efi.Options{Subsystem: elf2efi.RuntimeDriver}))(t))
	driver.checkSections(t)
	if plain.subsystem != 10 || driver.subsystem != 12 || driver.alignment != 64<<10 {
		t.Errorf("subsystems %d and %d, the driver aligned to %d", plain.subsystem, driver.subsystem, driver.alignment)
	}
	checkRefused(t, program, elf2efi.Options{Subsystem: 3}, "subsystem 3")

	other := parse(t, convert(t, bytes.Replace(program, []byte("right"), []byte("wrong"), 1)))
	if other.TimeDateStamp == plain.TimeDateStamp {
		t.Error("TimeDateStamp ignores the contents")
	}
	stacky := parse(t, convert(t, link(t, cbuild.AMD64, tables, cbuild.PIE, "-Wl,-z,execstack")))
	if plain.dllFlags&pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT == 0 || stacky.dllFlags&pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT != 0 {
		t.Errorf("NX_COMPAT: flags %#x, and %#x with an executable stack", plain.dllFlags, stacky.dllFlags)
	}
}

// ld -q leaves no trace in a program that has nothing to relocate.
func TestProgramWithoutAddresses(t *testing.T) {
	const source = "efi_status efi_main(void) { return 0; } efi_status bare(void) { return 7; }"
	convert(t, link(t, cbuild.AMD64, source, cbuild.KeepRelocations, "-ffunction-sections -Wl,--gc-sections -e bare"))
}

func FuzzConvert(f *testing.F) {
	const small = "-Wl,-z,max-page-size=4096 -Wl,-z,noseparate-code -Wl,--build-id=none"
	source := strings.Replace(tables, "24 << 20", "64", 1)
	for _, target := range targets {
		f.Add(link(f, target.target, source, small, "-s -fpic -shared -e _start -Wl,-z,pack-relative-relocs"), false)
		f.Add(link(f, target.target, source, small, cbuild.KeepRelocations, "-fpic -Wl,--no-relax"), false)
	}
	const bare = "char *volatile text = \"a\"; efi_status efi_main(void) { return *text; }"
	f.Add(link(f, cbuild.AMD64, bare, small, "-s -static -no-pie"), true)
	twin := link(f, cbuild.AMD64, bare, small, "-s -static -no-pie -Wl,-Ttext-segment=0x800000")
	f.Fuzz(func(t *testing.T, program []byte, useTwin bool) {
		var options elf2efi.Options
		if useTwin {
			options.Twin = twin
		}
		if data, err := elf2efi.Convert(program, options); err == nil {
			image := parse(t, data)
			if image.checkSections(t); image.size < 1<<20 {
				image.load(t, 1<<20)
			}
		}
	})
}

func BenchmarkConvert(b *testing.B) {
	program := link(b, cbuild.AMD64, "char a; char *table[] = {[0 ... 99999] = &a}; efi_status efi_main(void) { return 0; }", cbuild.PIE)
	b.SetBytes(int64(len(program)))
	for b.Loop() {
		convert(b, program)
	}
}
