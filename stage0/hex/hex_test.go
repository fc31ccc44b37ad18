package hex

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/internal/porttest"
	"efiloader/stage0/internal/source"
	"efiloader/vfs/memfs"
)

type files = porttest.Files

const amd64 = "-A amd64 --little-endian -B 0x600000"

// example links text over an old output. A message without "warning" is an error.
func example(cmd *command.Command, flags, text, want, message string) porttest.Case {
	c := porttest.Case{Name: fmt.Sprintf("%.30q", text), Before: files{"in": text, "out": "old and longer"}, Args: "in out", Stderr: message}
	if cmd == Hex2 {
		c.Args = flags + " -f in -o out"
	}
	if message == "" || strings.Contains(message, "warning") {
		c.Changed = files{"out": want}
	} else {
		c.Status = 1
	}
	return c
}

type row struct{ flags, text, want, message string }

func check(t *testing.T, cmd *command.Command, rows ...row) {
	t.Helper()
	for _, r := range rows {
		porttest.Run(t, cmd, example(cmd, r.flags, r.text, r.want, r.message))
	}
}

func zeros(n int) (digits, bytes string) { return strings.Repeat("00", n), strings.Repeat("\x00", n) }

func TestDigitsInEveryStage(t *testing.T) {
	const program = "# first\n48 89e7 ; 11\nC3 # 22\n"
	for _, cmd := range []*command.Command{Hex0, Hex1, Hex2Zero, Hex2} {
		check(t, cmd,
			row{amd64, program, "\x48\x89\xe7\xc3", ""},
			row{amd64, "", "", ""},
			row{amd64, "2A 0 1 A0", "\x2a\x01\xa0", ""},
			row{amd64, "123\n45 6\n", "\x12\x34\x56", "in:1:3: warning: this byte has only 1 of its 2 digits"},
			row{amd64, "12 3", "\x12", "in:1:4: warning"},
			row{amd64, "0x12", "\x01", `in:1:2: warning: "x" is ignored`},
			row{amd64, "90\nthe end\n", "\x90\xee", `in:2:1: warning: "t" is ignored`},
			row{amd64, "\xFF\xFE9\x000\x00", "", "in: the file is UTF-16"},
		)
		for _, text := range porttest.Resaved(program) {
			check(t, cmd, row{amd64, text, "\x48\x89\xe7\xc3", ""})
		}
		c := example(cmd, amd64, "90", "", "")
		porttest.FailsWhenFull(t, cmd, c.Before, strings.Fields(c.Args)...)
		porttest.Run(t, cmd,
			porttest.Case{Name: "missing input", Before: files{"out": "old"}, Args: c.Args, Status: 1, Stderr: "in: file does not exist"},
			porttest.Case{Name: "in place", Before: files{"in": "41"}, Args: strings.ReplaceAll(c.Args, "out", "in"), Changed: files{"in": "A"}},
			porttest.Case{Name: "no arguments", Status: 1, Stderr: "usage: " + cmd.Name},
		)
	}
}

func TestCommentsEndedByCR(t *testing.T) {
	check(t, Hex0, row{"", "# one\r41\r", "", "in:1:6: a CR without LF"})
	check(t, Hex1, row{"", "# one\r41\r", "A", ""})
}

func TestHex1(t *testing.T) {
	check(t, Hex1,
		row{"", ":a E9%A :A90 %a", "\xe9\x00\x00\x00\x00\x90\xf6\xff\xff\xff", ""},
		row{"", ":a %a :a", "\x00\x00\x00\x00", ""},
		row{"", ":a\n%b", "", `in:2:2: undefined label "b"`},
		row{"", "90 %", "", "in:1:4: the file ends before"},
	)
}

func TestHex2Zero(t *testing.T) {
	far, gap := zeros(200)
	check(t, Hex2Zero,
		row{"", "90 :a !a @a %a $a &a %b>a :b", "\x90\xff\xfd\xff\xf9\xff\xff\xff\x01\x00\x01\x00\x60\x00\x11\x00\x00\x00", ""},
		row{"", "!far " + far + " :far", "\xc8" + gap, `in:1:1: warning: the distance of label "far" is 200, but ! holds -128 to 127`},
		row{"", "~face", "\xfa\xce", `warning: "~" is ignored`},
		row{"", "%none", "", `in:1:2: undefined label "none"`},
	)
}

func TestHex2(t *testing.T) {
	near, gap := zeros(127)
	long := strings.Repeat("n", 3*source.BufferSize)
	check(t, Hex2,
		row{"", "90 :a ~a $a &a", "\x90\xff\xff\xfd\x00\x01\x00\x00\x00\x01", ""},
		row{amd64, ":a &a 90 :a", "\x05\x00\x60\x00\x90", ""},
		row{amd64, ":a#b &a#b>a#b", "\x00\x00\x60\x00", ""},
		row{amd64, ":" + long + " !" + long, "\xff", ""},
		row{amd64, ":a 0 &a 1", "\x00\x00\x60\x00\x01", "in:1:4: warning"},
		row{amd64, "!a " + near + " :a", "\x7f" + gap, ""},
		row{amd64, "!a 00" + near + " :a", "", `in:1:1: the distance of label "a" is 128`},
		row{amd64, ":a " + near + "00 !a", "", "is -129"},
		row{"-B 0xFFFF", ":a $a", "\xff\xff", ""},
		row{"-B 0x10000", ":a $a", "", `the address of label "a" is 65536`},
		row{amd64, ":start\n  E8 %strat\n", "", "in:2:7: undefined label \"strat\"; did you mean \"start\"?\n      E8 %strat\n          ^"},
		row{amd64, ":a %a>base", "", `in:1:7: undefined label "base"`},
		row{"-O", "101 777", "A\xff", ""},
		row{"-b", "0100 0001", "A", ""},
		row{"-A armv7l --little-endian -B 4", ":a 90 < ^~a EB", "\x90\x00\x00\x00\xfd\xff\xff\xeb", ""},
		row{"-A armv7l --little-endian -B 4", "90 :a ^~a", "", "must be at a multiple of 4"},
		row{"-A aarch64 --little-endian -B 4", "^~a 14 00000000 :a", "\x02\x00\x00\x14\x00\x00\x00\x00", ""},
		row{"-A ppc64le -B 4", "^@a 0000 :a", "\x00\x05\x00\x00", ""},
		row{"-A amd64 --little-endian", ":a &a", "\x00\x00\x00\x00", "warning: addresses count from 0"},
		row{"-A amd64 --little-endian", ":a 4D5A &a", "MZ\x00\x00\x00\x00", ""},
		row{"-A amd64", ":a @a", "\xff\xfe", "warning: references are big-endian"},
		row{"-B 600000x", "", "", `-B: malformed number "600000x"`},
		row{"-B 0x100000000", "", "", "does not fit in 32 bits"},
		row{"-A amd46", "", "", `did you mean "amd64"?`},
	)
	for _, text := range porttest.Resaved(":a\nE8 %b\n:b 90 &a\n") {
		check(t, Hex2, row{amd64, text, "\xe8\x00\x00\x00\x00\x90\x00\x00\x60\x00", ""})
	}
}

func TestRISCV(t *testing.T) {
	const flags = "-A riscv64 --little-endian -B 0x100"
	far, _ := zeros(4092)
	check(t, Hex2,
		row{flags, ".80000000 .0001 # split\n0000 13000000", "\x93\x01\x00\x00", ""},
		row{flags, ":a 13000000 $a 6F000000", "\x13\x00\x00\x00\x6f\xf0\xdf\xff", ""},
		row{flags, "@a 63000000 13000000 :a", "\x63\x04\x00\x00\x13\x00\x00\x00", ""},
		row{flags, ":a .01020304 10 &a < 20 30 40", "\x11\x00\x01\x00\x00\x00\x00\x00\x22\x33\x44", ""},
		row{flags, "@a 63000000 " + far + " :a", "", "is 4096, but @ holds even numbers from -4096 to 4094"},
		row{flags, "$a 00 :a", "", "holds even numbers"},
		row{flags, "90\n.0102", "", `in:2:1: "." needs 4 bytes of digits, but has 2`},
	)
}

func TestPlacesPastTheFirstWindowAndFile(t *testing.T) {
	const lines = source.BufferSize
	long := "\uFEFF" + strings.Repeat("90\n", lines)
	porttest.Run(t, Hex2, porttest.Case{
		Before: files{"a": long, "empty": "", "b": long + " &none\n" + long[3:], "c": "90"},
		Args:   "-f a -f empty -f b -f c", Status: 1, Stderr: fmt.Sprintf("b:%d:3: undefined", lines+1),
	})
}

func TestOnTheHost(t *testing.T) {
	dir := porttest.Host(t, files{"in": "41"})
	if got := commandtest.Run(Hex2, dir, "-f", porttest.Pipe(t, "!a 41 :a")); got != (commandtest.Result{Stdout: "\x01A"}) {
		t.Errorf("from a pipe: %+v", got)
	}
	if got := commandtest.Run(Hex2, dir, "-f", porttest.Pipe(t, "41\n!a")); !strings.Contains(got.Stderr, ":2:2: undefined") {
		t.Errorf("an error in a pipe: %+v", got)
	}
	for flag, want := range map[string]fs.FileMode{"--big-endian": 0o750, "--non-executable": 0o604} {
		porttest.Must(t, dir.WriteFile("out", nil, 0o666))
		porttest.Must(t, dir.Chmod("out", 0o604))
		commandtest.Run(Hex2, dir, "-f", "in", "-o", "out", flag)
		if info, err := dir.Stat("out"); err != nil || info.Mode() != want {
			t.Errorf("with %s: %v, %v; want mode %v", flag, info, err, want)
		}
	}
}

func FuzzLink(f *testing.F) {
	variants := []string{"", "-O", "-b", amd64, "-A armv7l", "-A aarch64 -B 1", "-A ppc64le", "-A riscv64 --little-endian"}
	stages := []*command.Command{Hex0, Hex1, Hex2Zero}
	for i := range len(variants) + len(stages) {
		f.Add(uint8(i), ":a 90 # c\n%a>a !a @a $a ^~a &a < .01020304 05060708")
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) {
		cmd, flags := Hex2, ""
		if i := int(choice) % (len(variants) + len(stages)); i < len(variants) {
			flags = variants[i]
		} else {
			cmd = stages[i-len(variants)]
		}
		c := example(cmd, flags, text, "", "")
		dir := memfs.New(c.Before)
		got := commandtest.Run(cmd, dir, strings.Fields(c.Args)...)
		if got.Status != 0 && (!strings.Contains(got.Stderr, cmd.Name+": in:") || porttest.List(t, dir)["out"] != c.Before["out"]) {
			t.Errorf("a failure must name its file and keep the output: %+v", got)
		}
	})
}

func BenchmarkHex2(b *testing.B) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, ":FUNCTION_number_%d\n50\n4889E7\n488D85 F8FFFFFF\n488B00\nE8 %%FUNCTION_number_%d\n4889EC\n415D\nC3\n", i, i/2)
	}
	dir, args := memfs.New(files{"in": text.String()}), strings.Fields(amd64+" -f in -o out")
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if got := commandtest.Run(Hex2, dir, args...); got.Status != 0 {
			b.Fatal(got.Stderr)
		}
	}
}
