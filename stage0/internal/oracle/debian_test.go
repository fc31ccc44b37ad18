// Package oracle_test compares the ports with Debian's mescc-tools on
// generated programs. Version 1.4.0 differs from 1.7.0 in range checks, in "$"
// and "&" numbers, in quoted definitions and in knight's numbers, so the
// programs keep clear of those.
package oracle_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/bloodelf"
	"efiloader/stage0/hex"
	"efiloader/stage0/internal/porttest"
	"efiloader/stage0/m1"
	"efiloader/stage0/machine"
	"efiloader/vfs"
)

// agree runs the original and the port, and returns the output of both.
func agree(t *testing.T, cmd *command.Command, dir vfs.Dir, line string) string {
	t.Helper()
	var stderr bytes.Buffer
	original := exec.Command(cmd.Name, strings.Fields(line)...)
	original.Dir, original.Stderr = dir.Path, &stderr
	want, err := original.Output()
	if err != nil {
		t.Fatalf("Debian's %s %s: %v\n%s", cmd.Name, line, err, &stderr)
	}
	got := commandtest.Run(cmd, dir, strings.Fields(line)...)
	if diff := cmp.Diff(string(want), got.Stdout); diff != "" || got.Status != 0 {
		t.Fatalf("%s %s: %s(-Debian +port):\n%.2000s", cmd.Name, line, got.Stderr, diff)
	}
	return got.Stdout
}

type generator struct {
	*rand.Rand
	architecture string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) number(bits int) string {
	value := g.Int64N(1<<(bits-1)-1) + 1
	return fmt.Sprintf(g.pick("%d", "-%d", "0x%X", "0x%x", "0%o", "0b%b"), value)
}

// statement returns whole words of code that refer to the labels near and far.
func (g generator) statement(near, far string) string {
	word := fmt.Sprintf("op%d", g.IntN(macros))
	choices := []string{
		word, word + " " + word, fmt.Sprintf("'%08X'", g.Uint32()),
		"%" + far, "&" + far, "%" + far + ">" + near, `"abc"`, "\"a #;'\n.\"",
	}
	if g.architecture != "knight-native" {
		choices = append(choices, "%"+g.number(32))
	}
	switch g.architecture {
	case "riscv32", "riscv64":
		return g.pick(append(choices, "!"+g.number(12)+" "+word, "@"+g.number(12)+" "+word, "~"+g.number(31)+" "+word,
			"@"+near+" "+word, "$"+far+" "+word, "~"+far+" "+word+" !"+far+" "+word, "'01' <")...)
	case "armv7l", "aarch64":
		choices = append(choices, "^~"+far+" 'EB'", "'01' <")
	case "ppc64le":
		choices = append(choices, "^@"+far+" '0048'")
	}
	if g.architecture != "knight-native" {
		choices = append(choices, "!"+g.number(8)+" ~"+g.number(24), "@"+g.number(16)+" '0000'")
	}
	return g.pick(append(choices, "!"+near+" ~"+far, "@"+far+" $"+near)...)
}

const macros, labels = 20, 60

// program returns two files, with definitions before and after their uses.
func (g generator) program() porttest.Files {
	var code, late strings.Builder
	for i := range macros {
		fmt.Fprintf(&code, "DEFINE op%d %08X\n", i, g.Uint32())
	}
	code.WriteString(":ELF_base\n:ELF_text\n")
	for i := range labels {
		fmt.Fprintf(&code, ":_l%d\n:twice\n", i)
		for range g.IntN(6) {
			far := g.pick(fmt.Sprintf("_l%d", g.IntN(labels)), "twice")
			code.WriteString(g.statement(fmt.Sprintf("_l%d", i), far) + g.pick(" ", "\t", "\n", "\n\n", " # a \"note\n", " ; :x\n"))
		}
	}
	if g.IntN(2) == 0 {
		fmt.Fprintf(&late, "DEFINE op0 %08X\n", g.Uint32())
	}
	return porttest.Files{"code": code.String() + "\n", "late": late.String() + ":ELF_data\n"}
}

func TestGeneratedPrograms(t *testing.T) {
	for _, architecture := range strings.Fields("x86 amd64 armv7l aarch64 ppc64le riscv32 riscv64 knight-native") {
		t.Run(architecture, func(t *testing.T) {
			for seed := range uint64(12) {
				g := generator{rand.New(rand.NewPCG(seed, 0)), architecture}
				dir := porttest.Host(t, g.program())
				order := g.pick("--little-endian", "--little-endian", "--big-endian")
				flags := order + " --architecture " + architecture
				footer := agree(t, bloodelf.Command, dir, order+g.pick("", " --64", " --64 --entry _l1")+" -f code -f late")
				porttest.Must(t, dir.WriteFile("footer", []byte(footer), 0o666))
				text := agree(t, m1.M1, dir, flags+" -f code -f late -f footer")
				porttest.Must(t, dir.WriteFile("text", []byte(text), 0o666))
				agree(t, hex.Hex2, dir, flags+" --non-executable -f text --base-address "+g.pick("0", "0x1000", "4100"))
			}
		})
	}
}

func TestGetMachine(t *testing.T) {
	for _, line := range []string{"", "--exact", "--os", "--blood", "--endian", "--hex2", "--override x"} {
		agree(t, machine.Command, porttest.Host(t, nil), line)
	}
}
