package mesoplanet_test

import (
	"bytes"
	"debug/elf"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command"
	"efiloader/stage0/bloodelf"
	"efiloader/stage0/cc"
	"efiloader/stage0/hex"
	"efiloader/stage0/m1"
	"efiloader/stage0/mesoplanet"
	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

type files = map[string]string

const hello = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n"

// A machine runs the command in a volume that records each change.
type machine struct {
	vfs.Store
	dir     vfs.Dir
	vars    []string
	stdin   string
	images  bool // the steps count as images, which see only the volume
	steps   []string
	changed []string
	printed strings.Builder
}

func newMachine(tree files, vars ...string) *machine {
	m := &machine{vars: vars, dir: memfs.New(tree)}
	m.Store, m.dir.Store = m.dir.Store, m
	return m
}

func (m *machine) Create(path string, perm fs.FileMode) (vfs.Draft, error) {
	m.changed = append(m.changed, path)
	return m.Store.Create(path, perm)
}

func (m *machine) Mkdir(path string, perm fs.FileMode) error {
	m.changed = append(m.changed, path)
	return m.Store.Mkdir(path, perm)
}

func (m *machine) start(call *command.Call) error {
	m.steps = append(m.steps, strings.Join(call.Args, " "))
	if m.images {
		call.Dir = m.dir
	}
	tools := []*command.Command{cc.M2Planet, bloodelf.Command, m1.M1, hex.Hex2}
	return tools[slices.IndexFunc(tools, func(c *command.Command) bool { return c.Name == call.Args[0] })].Run(call)
}

func (m *machine) run(line string) error {
	return mesoplanet.Command.Run(&command.Call{
		Args: strings.Fields("M2-Mesoplanet " + line), Vars: m.vars, Dir: m.dir,
		Stdin: strings.NewReader(m.stdin), Stdout: &m.printed, Stderr: &m.printed,
		Start: m.start, IsPort: func(*command.Call) bool { return !m.images },
	})
}

// build runs a line that must succeed, and returns the file that it made.
func (m *machine) build(t testing.TB, line, output string) []byte {
	t.Helper()
	if err := m.run(line); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	data, err := m.dir.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (m *machine) list(dir string) (names []string) {
	entries, _ := m.dir.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestTemporaryFiles(t *testing.T) {
	tree := files{"hello.c": hello, "bad.c": "int main() { return x; }", "M2-Mesoplanet-1": "mine", "t/M2-Mesoplanet-1/program.c": "mine"}
	ports := newMachine(tree, "TMPDIR=t")
	want := ports.build(t, "-f hello.c -o hello.efi", "hello.efi")
	if !slices.Equal(ports.changed, []string{"/hello.efi"}) || ports.printed.Len() > 0 {
		t.Errorf("with ports: changed %q and printed %q, want only the output", ports.changed, &ports.printed)
	}

	images := newMachine(tree, "TMPDIR=t")
	images.images = true
	if got := images.build(t, "-f hello.c -o hello.efi", "hello.efi"); !bytes.Equal(got, want) {
		t.Error("the program differs between ports and images")
	}
	if images.run("bad.c -o hello.efi") == nil {
		t.Error("bad.c was compiled")
	}
	kept, _ := images.dir.ReadFile("hello.efi")
	mine, _ := images.dir.ReadFile("t/M2-Mesoplanet-1/program.c")
	if left := images.list("t"); !bytes.Equal(kept, want) || string(mine) != "mine" || len(left) != 1 {
		t.Errorf("a failure changed the output or the user's file, or left %q", left)
	}

	ports.build(t, "hello.c --dirty-mode --temp-directory /", "M2-Mesoplanet-2/program.M1")
}

// m2libc has the shape of an M2libc, and nothing that would run.
func m2libc(t *testing.T, dir string) files {
	definitions, err := os.ReadFile("libc/amd64/definitions.M1")
	if err != nil {
		t.Fatal(err)
	}
	tree := files{"main.c": "int main() { return 0; }", "io.c": "#include <stdio.h>\nint main() { return 0; }", dir + "/stdio.h": ""}
	for name, text := range (files{
		"amd64_defs.M1": string(definitions), "libc-core.M1": `"core"`, "libc-full.M1": `"full"`, "uefi/libc-full.M1": `"uefi"`,
		"ELF-amd64.hex2": "41 &ELF_end", "ELF-amd64-debug.hex2": ":ELF_base :ELF_text 42 &ELF_sym", "uefi/PE32-amd64.hex2": "43",
	}) {
		tree[dir+"/amd64/"+name] = text
	}
	return tree
}

func TestStepsWithM2libc(t *testing.T) {
	for _, test := range []struct {
		dir, line string
		vars      []string
		steps     string
		start     string // matches the first bytes of the program
	}{
		{"M2libc", "main.c", nil, "M2-Planet blood-elf M1 hex2", "^42....6000" + "636F7265"},
		{"M2libc", "io.c --no-debug", nil, "M2-Planet M1 hex2", "^41....6000" + "66756C6C"},
		{"lib", "--os UEFI main.c", []string{"M2LIBC_PATH=lib"}, "M2-Planet M1 hex2", "^43" + "75656669"},
		{"stage0-linux", "-Istage0-linux io.c", []string{"OS_OVERRIDE=UEFI"}, "M2-Planet M1 hex2", "^43" + "75656669"},
	} {
		m := newMachine(m2libc(t, test.dir), test.vars...)
		program := m.build(t, test.line, "a.out")
		var tools []string
		for _, step := range m.steps {
			tools = append(tools, strings.Fields(step)[0])
		}
		if got := strings.Join(tools, " "); got != test.steps {
			t.Errorf("%s ran %s, want %s", test.line, got, test.steps)
		}
		if got := fmt.Sprintf("%X", program); !regexp.MustCompile(test.start).MatchString(got) {
			t.Errorf("%s made %.24s, want %s", test.line, got, test.start)
		}
	}
}

func TestWarnsOfALinuxProgramNamedEFI(t *testing.T) {
	m := newMachine(m2libc(t, "M2libc"))
	if m.build(t, "main.c -o main.EFI", "main.EFI"); !strings.Contains(m.printed.String(), "needs --os UEFI") {
		t.Errorf("printed %q", &m.printed)
	}
}

func TestPreprocessOnly(t *testing.T) {
	const heading = "/* M2-Mesoplanet Preprocessed source */\n"
	source := "#if A\nA B __uefi__ __x86_64__ __riscv_xlen\n#endif\n"
	for line, want := range map[string]string{
		"-E -D A -DB=2":                     heading + "// #FILENAME STDIN 1\n\n 2 1 1 __riscv_xlen\n\n",
		"-E -D A=3 -A riscv32 --os Linux -": heading + "// #FILENAME STDIN 1\n\n3 B __uefi__ __x86_64__ 32\n\n",
		"--dump-mode main.c":                "// #FILENAME main.c 1\n// #FILENAME \"x.h\" 1\n" + source + "// #FILENAME main.c 2\n\n\n",
		"-E --no-includes main.c":           heading + "// #FILENAME main.c 1\n// #FILENAME main.c 2\n\n\n",
	} {
		m := newMachine(files{"main.c": "#include \"x.h\"\n", "x.h": source})
		m.stdin = source
		err := m.run(line)
		if diff := cmp.Diff(want, m.printed.String()); err != nil || diff != "" || m.steps != nil {
			t.Errorf("%s: %v, ran %q (-want +got):\n%s", line, err, m.steps, diff)
		}
	}
}

func TestErrors(t *testing.T) {
	tree := files{
		"hello.c": hello, "empty.c": "", "junk.o": "\x7fELF",
		"my dir/x.h":   "#define ONE \\\n 1\nint f(void) { return missing; }\n",
		"header.c":     "#include <stdio.h>\n\t#include \"my dir/x.h\"\n",
		"after.c":      "#include <stdio.h>\n#if 0\n\n#endif\nint main(void) {\n\treturn missing;\n}\n",
		"undefined.c":  "int helper(void);\nint main(void) { return helper(); }\n",
		"no-main.c":    "int mian(void) { return 0; }\n",
		"absolute.c":   "int main(void) { asm(\"mov_rax, &FUNCTION_main\"); }\n",
		"no-such-io.c": "#include <sdtio.h>\n",
	}
	for line, want := range map[string]string{
		"header.c":                 "my\u00A0dir/x.h:3:",
		"after.c":                  "after.c:6:",
		"undefined.c":              `function "helper", which "main" uses, is declared but never defined`,
		"no-main.c":                "the program has no function main",
		"absolute.c":               `absolute.c: "&FUNCTION_main" in an asm statement is a fixed address`,
		"no-such-io.c":             `cannot find "sdtio.h" in the built-in C library`,
		"hello.c junk.o":           "junk.o is not an object file",
		"missing.c":                "missing.c: ",
		"empty.c":                  "the input is empty",
		"hello.c -o ./hello.c":     "both an input and the output",
		"hello.c -o HELLO.C":       "both an input and the output",
		"hello.c -A x86":           "for amd64 only",
		"hello.c -A z80":           `unknown architecture "z80"`,
		"hello.c --os Plan9":       `unknown operating system "Plan9"`,
		"hello.c -D 1":             "a macro needs a name",
		"hello.c --max-string big": "is not a number",
		"hello.c --fuzz":           "no program is started",
		"-c junk.o -o x.o":         "-c needs a C file",
		"hello.c --dirty-mode --temp-directory nowhere": "no place for temporary files",
	} {
		m := newMachine(tree)
		err := m.run(line)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
		if len(m.list("/")) != len(tree) {
			t.Errorf("%s left %q", line, m.list("/"))
		}
	}
}

func TestObjectsLinkIntoALinuxProgram(t *testing.T) {
	m := newMachine(files{
		"src/table.c": "long table[] = {4, 5};\nlong get(int i) { return table[i]; }\n",
		"own.c":       "int toupper(int c) { if (c == 0) return 0; return 30; }\n",
		"main.c":      "#include <stdio.h>\n#include <ctype.h>\nlong get(int i);\nint main(void) { printf(\"%ld\", get(1)); return toupper('a'); }\n",
	})
	m.build(t, "-c src/table.c", "table.o")
	m.build(t, "-c own.c -o other.o", "other.o")
	program := m.build(t, "--os linux main.c table.o other.o", "a.out")

	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		t.Fatal(err)
	}
	for _, segment := range file.Progs {
		if segment.Flags&(elf.PF_W|elf.PF_X) == elf.PF_W|elf.PF_X {
			t.Errorf("segment %v is writable and executable", segment.ProgHeader)
		}
	}
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, program, 0o700); err != nil {
		t.Fatal(err)
	}
	run := exec.Command(path)
	if printed, err := run.Output(); string(printed) != "5" || run.ProcessState.ExitCode() != 30 {
		t.Errorf("printed %q with %v, want 5 and status 30", printed, err)
	}
}

// The sizes move the end of the code across a page boundary.
func TestImagesAreWellFormed(t *testing.T) {
	for statements := 0; statements < 700; statements += 100 {
		source := "long gap[700];\nchar* text = \"marker\";\nint main(void) {" + strings.Repeat("main;", statements) + "}\n"
		image := newMachine(files{"main.c": source}).build(t, "main.c", "a.out")
		file, err := pe.NewFile(bytes.NewReader(image))
		if err != nil {
			t.Fatal(err)
		}
		h := file.OptionalHeader.(*pe.OptionalHeader64)
		memory, flags, end := make([]byte, h.SizeOfImage), map[string]uint32{}, h.SectionAlignment
		for _, s := range file.Sections {
			if s.VirtualAddress != end || s.Offset%h.FileAlignment != 0 || s.Size%h.FileAlignment != 0 {
				t.Errorf("section %+v is misplaced", s.SectionHeader)
			}
			end = (s.VirtualAddress + s.VirtualSize + 4095) &^ 4095
			flags[s.Name] = s.Characteristics & (pe.IMAGE_SCN_MEM_EXECUTE | pe.IMAGE_SCN_MEM_WRITE)
			copy(memory[s.VirtualAddress:], image[s.Offset:][:s.VirtualSize])
		}
		want := map[string]uint32{".text": pe.IMAGE_SCN_MEM_EXECUTE, ".data": pe.IMAGE_SCN_MEM_WRITE, ".reloc": 0}
		if !maps.Equal(flags, want) || end != h.SizeOfImage || h.DllCharacteristics&pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT == 0 {
			t.Errorf("sections %x, header %+v", flags, h)
		}

		var last uint64
		directory := h.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_BASERELOC]
		for table := memory[directory.VirtualAddress:][:directory.Size]; len(table) > 0; {
			page, size := binary.LittleEndian.Uint32(table), binary.LittleEndian.Uint32(table[4:])
			for entry := range slices.Chunk(table[8:size], 2) {
				if value := binary.LittleEndian.Uint16(entry); value != 0 {
					last = binary.LittleEndian.Uint64(memory[page+uint32(value&0xFFF):])
				}
			}
			table = table[size:]
		}
		if !bytes.HasPrefix(memory[last:], []byte("marker\x00")) {
			t.Errorf("the last relocated pointer is %#x, which is not the text", last)
		}
	}
}

func TestEachHeaderStandsAlone(t *testing.T) {
	err := fs.WalkDir(os.DirFS("libc/include"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			m := newMachine(files{"main.c": "#include <" + name + ">\n#include \"" + name + "\"\nint main(void) { return 0; }\n"})
			if m.build(t, "-c main.c", "main.o"); m.printed.Len() > 0 {
				t.Errorf("%s: %s", name, &m.printed)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkHello(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		newMachine(files{"hello.c": hello}).build(b, "hello.c", "a.out")
	}
}
