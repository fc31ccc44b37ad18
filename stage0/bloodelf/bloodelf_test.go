package bloodelf

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/hex"
	"efiloader/stage0/internal/porttest"
	"efiloader/stage0/m1"
	"efiloader/vfs/memfs"
)

const header64 = `:ELF_base '7F454C46 020101' <9 @2 @62 %1 &_start %0 <8 %ELF_section_headers>ELF_base %0
%0 @64 @0 @0 @64 @5 @2 :ELF_text`

func TestDebugELFReadsTheSymbols(t *testing.T) {
	const program = "# :comment\n:_start '90'\n:main\n\":string\" :_hidden '90'\n:ELF_data\n"
	for name, text := range porttest.Resaved(program) {
		dir := memfs.New(porttest.Files{"head": header64, "in": text})
		for _, step := range []struct {
			cmd  *command.Command
			args string
		}{
			{Command, "--64 --entry _start -f in -o foot"},
			{m1.M1, "-A amd64 -f head -f in -f foot -o text"},
			{hex.Hex2, "-A amd64 -B 0x1000 -f text -o elf"},
		} {
			if got := commandtest.Run(step.cmd, dir, strings.Fields("--little-endian "+step.args)...); got != (commandtest.Result{}) {
				t.Fatalf("%s: %+v", name, got)
			}
		}
		file, err := elf.NewFile(bytes.NewReader([]byte(porttest.List(t, dir)["elf"])))
		porttest.Must(t, err)
		symbols, err := file.Symbols()
		porttest.Must(t, err)
		var got []string
		for _, s := range symbols {
			got = append(got, fmt.Sprintf("%s %x %v", s.Name, s.Value, elf.ST_VISIBILITY(s.Other)))
		}
		want := []string{
			"_start 1040 STV_DEFAULT", "_start 1040 STV_DEFAULT", "main 1041 STV_DEFAULT",
			"_hidden 1049 STV_HIDDEN", "ELF_data 104a STV_DEFAULT",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestBadInput(t *testing.T) {
	const args = "--big-endian -f in -o out"
	porttest.Run(t, Command,
		porttest.Case{Name: "no order", Args: "-f in", Status: 1, Stderr: "give --little-endian or --big-endian"},
		porttest.Case{Name: "no input", Args: "--big-endian", Status: 1, Stderr: "no input"},
		porttest.Case{Name: "missing input", Args: args, Status: 1, Stderr: "in: file does not exist"},
		porttest.Case{Name: "string", Before: porttest.Files{"in": ":a\n\"", "out": "old"}, Args: args, Status: 1, Stderr: "in:2:1: unterminated"},
		porttest.Case{Name: "label", Before: porttest.Files{"in": ": a"}, Args: args, Status: 1, Stderr: "in:1:1: this label has no name"},
	)
	porttest.FailsWhenFull(t, Command, porttest.Files{"in": ":a", "out": "old"}, strings.Fields(args)...)
}

func FuzzLabels(f *testing.F) {
	f.Add(":a \"b :c\" # :d\n:_e>f")
	f.Fuzz(func(t *testing.T, text string) {
		got := commandtest.Run(Command, memfs.New(porttest.Files{"in": text}), "--big-endian", "-f", "in")
		if (got.Status == 0) != strings.HasSuffix(got.Stdout, ":ELF_end\n") {
			t.Errorf("got %+v", got)
		}
	})
}
