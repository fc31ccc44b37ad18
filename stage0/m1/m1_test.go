package m1

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/internal/porttest"
	"efiloader/stage0/internal/source"
	"efiloader/vfs/memfs"
)

type files = porttest.Files

const (
	amd64 = "-A amd64 --little-endian"
	riscv = "-A riscv64 --little-endian"
)

// A row's message is an error, unless it says "warning".
type row struct{ flags, text, want, message string }

func arguments(cmd *command.Command, flags string) string {
	if cmd == M0 {
		return "in out"
	}
	return flags + " -f in -o out"
}

func check(t *testing.T, cmd *command.Command, rows ...row) {
	t.Helper()
	for _, r := range rows {
		c := porttest.Case{
			Name: fmt.Sprintf("%.30q", r.text), Before: files{"in": r.text, "out": "old"},
			Args: arguments(cmd, r.flags), Stderr: r.message, Status: 1,
		}
		if r.message == "" || strings.Contains(r.message, "warning") {
			c.Status, c.Changed = 0, files{"out": r.want}
		}
		porttest.Run(t, cmd, c)
	}
}

func TestM1Layout(t *testing.T) {
	check(t, M1,
		row{amd64, "DEFINE a 90\na a\n\n:l\t%l # c\n\"hi\" '0a' \"\"", "\n90 90\n:l %l\n68 69 00  0a 00 \n", ""},
		row{amd64, "\n# c\n:a#b 'x\ny'\"#\":c ; d\r:e", ":a#b x\ny 23 00  :c\n:e\n", ""},
		row{amd64, `"é"`, "C3 A9 00 \n", ""},
		row{"", `"a" "abc"`, "61 00 0000 61 62 63 00 \n", ""},
		row{amd64, "\"a\r\nb\"\r\n", "61 0D 0A 62 00 \n", "in:1:1: warning: this string spans lines that end in CRLF"},
		row{amd64, "\"\r\n\"\n", "0D 0A 00 \n", ""},
		row{amd64, "\"a\x00\"", "", "in:1:3: a zero byte"},
		row{amd64, "# nothing\n", "", "there is nothing to assemble"},
	)
}

func TestM1Definitions(t *testing.T) {
	check(t, M1,
		row{amd64, "a DEFINE a 01 a\nDEFINE a 02", "02\n02\n", ""},
		row{amd64, "DEFINE a 01\na\nDEFINE a 02", "\n02\n", ""},
		row{amd64, "!999 !256\nDEFINE !999 'x y'\nDEFINE !256 \"a\"", "x y a\n", ""},
		row{amd64, "DEFINE a b\nDEFINE b 01\na \"DEFINE\" # DEFINE a c", "\nb 44 45 46 49 4E 45 00 \n", ""},
		row{amd64, "DEFINE push_rax 50\n psuh_rax", "", "in:2:2: undefined macro \"psuh_rax\"; did you mean \"push_rax\"?\n     psuh_rax\n     ^"},
		row{amd64, "90", "", "put hex digits in single quotes"},
		row{amd64, "define a 90", "", "write DEFINE in upper case"},
		row{amd64, "DEFINE a\n90", "", "in:1:1: DEFINE needs a name and a value"},
	)
	porttest.Run(t, M1,
		porttest.Case{Name: "several files", Before: files{"a": "x", "b": "", "c": "DEFINE x 1\nx"}, Args: amd64 + " -f a -f b -f c", Stdout: "1\n1\n"},
		porttest.Case{Name: "no partial stdout", Before: files{"a": "<99999 bad"}, Args: "-f a", Status: 1, Stderr: "undefined macro"},
		porttest.Case{Name: "option without value", Args: "-f", Status: 1, Stderr: "-f needs a value"},
		porttest.Case{Name: "empty output name", Args: `-o ""`, Status: 1, Stderr: "the file name is empty"},
		porttest.Case{Name: "unknown architecture", Args: "-A z80", Status: 1, Stderr: `unknown architecture "z80"`},
	)
}

func TestSecondPassRepeatsNoWarning(t *testing.T) {
	got := commandtest.Run(M1, porttest.Host(t, nil), "-f", porttest.Pipe(t, "!256 a\nDEFINE a 90\n"))
	if got.Stdout != "00 90\n" || strings.Count(got.Stderr, "warning") != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestM1Numbers(t *testing.T) {
	check(t, M1,
		row{amd64, "!-1 @258 $0xffff ~1 %0xFFFFFFFF &010 !0xFFFFFFFF <2", "FF 0201 FFFF 010000 FFFFFFFF 08000000 FF 0000\n", ""},
		row{amd64, "%18446744073709551613 @18446744073709551614", "FDFFFFFF FEFF\n", ""},
		row{amd64, "%-0x10 %+1 %-0 %1st < ^~a :5", "%-0x10 %+1 %-0 %1st < ^~a :5\n", ""},
		row{"-A knight-posix", "%0 %7", "00000000 00000007\n", ""},
		row{"", "90 -1", "005A FFFF\n", ""},
		row{"-b", "!5 <1", "00000101 00000000\n", ""},
		row{amd64 + " -O", "@258 %-2 !-1", "002001 776777777777 377\n", ""},
		row{riscv, "!1 @33 ~0x1800 $1 %1 &1", ".00001000 .80000002 .00200000 0100 01000000 &1\n", ""},
		row{amd64, "!256", "00\n", `in:1:1: warning: "!256" is cut to 8 bits`},
		row{amd64, "!-129", "7F\n", "warning"},
		row{amd64, "%0x100000001", "01000000\n", "warning"},
		row{riscv, "!0x100000001", ".00001000\n", "warning"},
		row{amd64, "<-1", "", "negative"},
		row{amd64, "<0x7FFFFFFFFFFFFFFF", "", "larger than the limit"},
	)
	for _, number := range []string{"!257", "!-130", "@0xFFFF", "$65537", "~8388609", "65537", "!0x100000001"} {
		check(t, M1, row{"", number, "", "is out of range"})
	}
	for _, number := range []string{"%08", "%0X10", "%0foo", "!0x", "<09", "09"} {
		check(t, M1, row{"", number, "", "in:1:1: malformed number"})
	}
}

func TestM0(t *testing.T) {
	check(t, M0,
		row{"", "a DEFINE a 01 a DEFINE\na\n02 a \"hi\" :l %l", "a\n01\n02\n686900\n:l\n%l\n", ""},
		row{"", "'12'", "12\n", ""},
		row{"", "!-1 @0x9562 %010 %0 00", "FF\n6295\n0A000000\n00000000\n00\n", ""},
		row{"", "%1_0 %-0", "%1_0\n%-0\n", ""},
		row{"", "%18446744073709551613", "FDFFFFFF\n", ""},
		row{"", "DEFINE a '90' a", "'90\n", ""},
		row{"", "", "", ""},
		row{"", "DEFINE a 90", "", ""},
		row{"", "!0xab", "", `in:1:1: malformed number "!0xab"`},
		row{"", "!300", "2C\n", "warning: \"!300\" is cut to 8 bits"},
		row{"", "90", "00\n", `warning: M0 reads "90" as a number with the sigil 9, and writes the one byte 00`},
		row{"", "# one\r'90'", "", "a CR without LF"},
	)
}

func TestBothAssemblers(t *testing.T) {
	const program = "# first\nDEFINE nop 90\n:a\nnop ; c\n%1\nnop # last\n"
	long := strings.Repeat("9", 3*source.BufferSize)
	lines := strings.Repeat("90\n", source.BufferSize)
	for cmd, lead := range map[*command.Command]string{M0: "", M1: "\n"} {
		for _, text := range porttest.Resaved(program) {
			check(t, cmd, row{amd64, text, lead + ":a\n90\n01000000\n90\n", ""})
		}
		check(t, cmd,
			row{amd64, "DEFINE n" + long + " " + long + "\nn" + long, lead + long + "\n", ""},
			row{amd64, ":a\n'" + lines + "'\n:b", ":a\n" + lines + "\n:b\n", ""},
			row{amd64, ":a\n \"" + lines, "", `in:2:2: unterminated string: no closing "`},
			row{amd64, "'" + lines + "' DEFINE a", "", fmt.Sprintf("in:%d:3: DEFINE needs", source.BufferSize+1)},
			row{amd64, "DEFINE 'a' 90", "", "cannot be quoted"},
			row{amd64, "\xFF\xFE:\x00a\x00", "", "UTF-16"},
		)
		args := arguments(cmd, amd64)
		porttest.FailsWhenFull(t, cmd, files{"in": program, "out": "old"}, strings.Fields(args)...)
		porttest.Run(t, cmd,
			porttest.Case{Name: "missing input", Before: files{"out": "old"}, Args: args, Status: 1, Stderr: "in: file does not exist"},
			porttest.Case{Name: "in place", Before: files{"in": "!1"}, Args: strings.ReplaceAll(args, "out", "in"), Changed: files{"in": "01\n"}},
		)
	}
}

// Whatever falls on the edge of the input window, the result is the same.
func TestEveryWindowEdge(t *testing.T) {
	const tail = "DEFINE a\t'1\n2'\n\na \"x\ny\" # c\r\n:l\n"
	for _, cmd := range []*command.Command{M0, M1} {
		args := strings.Fields(arguments(cmd, amd64))
		dir := memfs.New(files{"in": tail})
		commandtest.Run(cmd, dir, args...)
		for cut := range len(tail) {
			check(t, cmd, row{amd64, strings.Repeat("\n", source.BufferSize-cut) + tail, porttest.List(t, dir)["out"], ""})
		}
	}
}

func FuzzAssemble(f *testing.F) {
	variants := []string{"M0", "", "-O", "-b", amd64, riscv}
	for i := range variants {
		f.Add(uint8(i), "DEFINE a 90\n:l a %l !1 @-2 ~0x3 \"s\" '0a' <2 # c\nDEFINE a '1'")
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) {
		cmd, flags := M1, variants[int(choice)%len(variants)]
		if flags == "M0" {
			cmd = M0
		}
		// Up to a gigabyte of zeros is valid, but too slow to explore.
		text = longCount.ReplaceAllString(text, "<9")
		dir := memfs.New(files{"in": text, "out": "old"})
		got := commandtest.Run(cmd, dir, strings.Fields(arguments(cmd, flags))...)
		if got.Status != 0 && (!strings.Contains(got.Stderr, cmd.Name+": in:") || porttest.List(t, dir)["out"] != "old") {
			t.Errorf("a failure must name its file and keep the output: %+v", got)
		}
	})
}

var longCount = regexp.MustCompile(`<\w{6,}`)

func BenchmarkM1(b *testing.B) {
	text := "DEFINE push_rax 50\nDEFINE lea_rax,[rbp+DWORD] 488D85\nDEFINE call E8\n" +
		strings.Repeat("lea_rax,[rbp+DWORD] %-8 # load an argument\npush_rax # keep it\ncall %FUNCTION_name\n", 20_000)
	dir, args := memfs.New(files{"in": text}), strings.Fields(arguments(M1, amd64))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if got := commandtest.Run(M1, dir, args...); got.Status != 0 {
			b.Fatal(got.Stderr)
		}
	}
}
