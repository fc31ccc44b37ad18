package cpp_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/internal/diag"
	"efiloader/stage0/mesoplanet/cpp"
	"efiloader/vfs/memfs"
)

type files = map[string]string

// preprocess reads main.c, with the library in lib and one more directory, extra.
func preprocess(style cpp.Style, tree files) (text, warnings string, err error) {
	dir := memfs.New(tree)
	var warned strings.Builder
	p := cpp.New(cpp.Config{
		Style: style, Dir: dir, IncludeDirs: []string{"extra"}, Foreign: "linux", Warnings: &diag.Warnings{Out: &warned},
		Library:     func(name string) (*diag.File, error) { return diag.Read(dir, "lib/"+name) },
		LibraryName: "lib",
	})
	file, err := diag.Read(dir, "main.c")
	if err == nil {
		err = p.Add(file)
	}
	return string(p.Text()), warned.String(), err
}

// words returns the program in a text for the compiler, with single blanks.
func words(t *testing.T, tree files) string {
	t.Helper()
	text, warnings, err := preprocess(cpp.ForCompiler, tree)
	if err != nil || warnings != "" {
		t.Fatalf("%q: %v\n%s", tree["main.c"], err, warnings)
	}
	var words []string
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "#FILENAME") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}

func TestMacrosAndConditionals(t *testing.T) {
	for source, want := range map[string]string{
		"#define A 1\ncase A: \"A\" 'A' /* A */ A_ 0A // A":                                      `case 1: "A" 'A' /* A */ A_ 0A // A`,
		"#define A A + B\n#define B A\nA B":                                                      "A + A A + B",
		"#define F(x) [x]\nF(1) F(2) F((3,4)) F F (5) F\n(6)":                                    "[1] [2] [(3,4)] F [5] [6]",
		"#define F() x\nF() F( )":                                                                "x x",
		"#define F (x)\nF":                                                                       "(x)",
		"#define N -1\n#define E\n-N -E-1 a E=E= b":                                              "- -1 - -1 a = = b",
		"#define F(x) x\nF(a)F(b)F(c)d":                                                          "a b c d",
		"#define S(x) #x\nS( a  \"b\\n\" ) S()":                                                  `"a \"b\\n\"" ""`,
		"#define J(a, b) a ## b\nJ(x, 1) J(, y) J(z, ) J(<, <) J(a b, c d)":                      "x1 y z << a bc d",
		"#define V(a, ...) a(__VA_ARGS__)\nV(f) V(g, 1, 2)":                                      "f() g( 1, 2)",
		"#define L 1 \\\n + 2 // c\nL":                                                           "1 + 2",
		"#define F(x) x\nF(1 // c\n) 2":                                                          "1 2",
		"#define A 1\n#define A 2\nA\n#undef A\nA":                                               "2 A",
		"  #  define\tA\t1\n// c\n#if\tA\nyes\n#endif /* c */":                                   "// c yes",
		"#if 0\n#if 1\nno\n#endif\n#undef __M2__\n#error no\n#endif\n#if __M2__\n__M2__\n#endif": "__M2__",
		"#if 0\ndon't\n#elif 2 * 3 + 1 == 7\nyes\n#elif 1 / 0\n#else\nno\n#endif":                "yes",
		"#if 0\n/*\n#endif\n*/\n#include <missing.h>\n#else\nyes\n#endif":                        "yes",
		"#define A B\n#define B (1 + 1)\n#if A == 2 && defined A && !defined(C)\nyes\n#endif":    "yes",
		"#pragma once\n#\n\"a\n#define B\"":                                                      `"a #define B"`,
	} {
		if got := words(t, files{"main.c": source}); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
	}
}

// randomProgram defines macros that use each other, and themselves, and then uses them.
func randomProgram(r *rand.Rand) string {
	var text func(atoms []string, depth int) string
	text = func(atoms []string, depth int) string {
		var parts []string
		for range r.IntN(4) {
			switch n := r.IntN(6); {
			case n == 0 && depth > 0:
				parts = append(parts, "F("+text(atoms, depth-1)+")")
			case n == 1 && depth > 0:
				parts = append(parts, "G("+text(atoms, depth-1)+","+text(atoms, depth-1)+")")
			default:
				parts = append(parts, atoms[r.IntN(len(atoms))])
			}
		}
		return strings.Join(parts, " ")
	}
	atoms := strings.Fields("A B F 1 w (w) +")
	return fmt.Sprintf("#define A %s\n#define B %s\n#define F(x) %s\n#define G(x, y) %s\n%s ;\n#undef A\n#undef B\n#undef F\n#undef G\n",
		text(atoms, 1), text(atoms, 1), text(append(atoms, "x", "x"), 1), text(append(atoms, "x", "y", "x y"), 1), text(atoms, 3))
}

func TestExpandsAsGCCDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var programs []string
	for range 2000 {
		programs = append(programs, randomProgram(r))
	}
	gcc := exec.Command("gcc", "-E", "-P", "-")
	gcc.Stdin = strings.NewReader(strings.Join(programs, ""))
	printed, err := gcc.Output()
	if err != nil {
		t.Fatal(err)
	}
	want := strings.SplitAfter(strings.Join(strings.Fields(string(printed)), ""), ";")
	for i, program := range programs {
		if got := strings.ReplaceAll(words(t, files{"main.c": program}), " ", ""); got != want[i] {
			t.Fatalf("%s got %s\nwant %s", program, got, want[i])
		}
	}
}

func TestIncludes(t *testing.T) {
	got := words(t, files{
		"main.c": `#if 0
			#include <late.h>
			#endif
			#include "a/x.h"
			#include "b/x.h"
			#include "a/x.h"
			#include <both.h>
			#include "both.h"
			#define NAME <late.h>
			#include NAME
			#include <only.h>
			#include <amd64/linux/x.c>
			#include "../gcc_req.h"
			#include "M2libc/bootstrappable.h"`,
		"a/x.h": "#include \"near.h\"\n#include \"top.h\"", "a/near.h": "near-a", "a/top.h": "hidden", "top.h": "top",
		"b/x.h": `#include "near.h"`, "b/near.h": "near-b",
		"lib/both.h": "library\n#include <both.h>", "extra/both.h": "extra", "lib/late.h": "late", "extra/only.h": "only",
		"lib/bootstrappable.h": "bootstrappable",
	})
	if want := "near-a top near-b library extra late only bootstrappable"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

var layoutSample = files{
	"main.c": `/* head */
#include <a.h>
#include <a.h> /* again */
#ifdef MISSING

#define D 1
dropped
#include "dead.h"

#else
#define F(x, y)  x + y /* c */
int a = F(1,
          2) + SIZE;
#endif
// comment
#define LEFT 5
	#ifdef DEBUG
	LEFT SIZE
	#endif
#include "last.h"
end
`,
	"lib/a.h": "#define SIZE\t8\n", "dead.h": "dead\n", "last.h": "last\n",
}

// The original's -E gives this text for the sample.
func TestListingHasTheOriginalsLayout(t *testing.T) {
	want := "// #FILENAME main.c 1\n/* head */\n// #FILENAME <a.h> 1\n\n// #FILENAME main.c 3\n\n\n\n /* again */\n\n\n\n\n\n" +
		"int a = 1 + \n          2 + \t8;\n\n// comment\n#define LEFT 5\n\t#ifdef DEBUG\n\tLEFT \t8\n\t#endif\n" +
		"// #FILENAME \"last.h\" 1\nlast\n// #FILENAME main.c 23\n\n\nend\n"
	got, _, err := preprocess(cpp.Listing, layoutSample)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestListingTakesBackWhatItLeftToTheCompiler(t *testing.T) {
	got, _, _ := preprocess(cpp.Listing, files{"main.c": " #define A 1\n#if A\nA\n#endif\n#undef A\nA\n"})
	if want := " #define A 1\n\nA\n\n#undef A\nA\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestCompilerSeesEachLineAtItsOwnNumber(t *testing.T) {
	text, _, err := preprocess(cpp.ForCompiler, layoutSample)
	if err != nil {
		t.Fatal(err)
	}
	places := map[string]string{}
	var name string
	var number int
	for line := range strings.Lines(text) {
		if n, _ := fmt.Sscanf(line, "#FILENAME %s %d", &name, &number); n == 2 {
			continue
		}
		if fields := strings.Fields(line); len(fields) > 0 {
			places[fields[0]] = fmt.Sprint(name, ":", number)
		}
		number++
	}
	want := map[string]string{"/*": "main.c:1", "int": "main.c:12", "+": "main.c:13", "//": "main.c:15", "last": "last.h:1", "end": "main.c:21"}
	if diff := cmp.Diff(want, places); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := words(t, layoutSample)
	for name, save := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":              func(s string) string { return "\uFEFF" + s },
		"tabs":             func(s string) string { return strings.ReplaceAll(s, " ", "\t") },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	} {
		saved := files{}
		for path, text := range layoutSample {
			saved[path] = save(text)
		}
		if got := words(t, saved); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// doubling defines M0 as seed, and each later macro as twice the one before.
func doubling(seed string, levels int) string {
	text := "#define M0 " + seed + "\n"
	for i := range levels {
		text += fmt.Sprintf("#define M%d M%d M%[2]d\n", i+1, i)
	}
	return text
}

func TestErrors(t *testing.T) {
	tree := files{"lib/open.h": "\n#if 1\n", "lib/close.h": "#endif\n"}
	for i := range cpp.MaxIncludeDepth + 1 {
		tree[fmt.Sprintf("lib/%d.h", i)] = fmt.Sprintf("#include <%d.h>", i+1)
	}
	deep := cpp.MaxMacroDepth + 1
	for source, want := range map[string]string{
		"\n #error don't  go":          "main.c:2:2: #error don't  go",
		"#include <no.h>":              `main.c:1:1: cannot find "no.h" in lib or extra/`,
		"#include no.h":                `#include takes one "file" or <file>`,
		"#include <open.h>\n#endif":    "lib/open.h:2:1: this conditional has no #endif",
		"#if 1\n#include <close.h>":    "lib/close.h:1:1: #endif without #if",
		"#if 1\n#else\n#elif 1":        "main.c:3:1: #elif after #else",
		"#if 0\n#else if 1\n#endif":    `unexpected "if" after #else`,
		"#if 1 +\n#endif":              "main.c:1:1: expected a value",
		"#if defined(\n#endif":         `"defined" takes one name`,
		"#ifdef A B\n#endif":           "#ifdef takes one name",
		"#define 1":                    "a macro needs a name",
		"#define F(a, a)":              `two parameters are called "a"`,
		"#define F(a":                  `expected ")"`,
		"#define F(a) #b":              `"#" must be followed by a parameter`,
		"#define F(a) a ##":            `"##" needs a token on each side`,
		"#define F(a) a ## +\nF(x)":    `main.c:2:1: "x" and "+" do not join`,
		"#define F(a) a\nx F(1, 2)":    `main.c:2:3: "F": the macro has 1 parameters, but is given 2`,
		"#define F(a) a\nF(1":          `no closing ")"`,
		"#define F(a) a\nF(\n#if 1\n)": "a directive cannot stand among",
		"a \"b":                        `main.c:1:3: this " is never closed`,
		"a /*/":                        "main.c:1:3: this comment is never closed",
		"int a;\x00":                   "main.c:1:7: a zero byte",
		"a = 1;\rb = 2;\r":             "main.c:1:7: a carriage return",
		"#include <0.h>":               "includes nest more than",

		"#define F(a) a\n" + strings.Repeat("F(", deep) + strings.Repeat(")", deep): "macro calls nest more than",
		doubling("", 60) + "M60": "expands to more than",
		doubling(`"`+strings.Repeat("x", 1<<20)+`"`, 3) + strings.Repeat("M3 ", 9):                            "MiB in all",
		"#define J(a) a ## a\n#define T(a) J(a)\n" + strings.Repeat("T(", 60) + "x" + strings.Repeat(")", 60): "MiB in all",
	} {
		tree["main.c"] = source
		if _, _, err := preprocess(cpp.ForCompiler, tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", source, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	_, got, err := preprocess(cpp.ForCompiler, files{"main.c": "#warning take care\n#inclde <x.h>\n"})
	for _, want := range []string{"main.c:1:1: warning: #warning take care", `main.c:2:1: warning: the directive "inclde"`, `did you mean "include"?`} {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("got %v and %q, want %q", err, got, want)
		}
	}
}

func FuzzPreprocess(f *testing.F) {
	f.Add(layoutSample["main.c"])
	f.Add("#define F(a, ...) #a a ## __VA_ARGS__ F\n#if defined F && F(1, 2)\n#elif '\\0'\nF(x,y)(z)\\\n#endif")
	f.Fuzz(func(t *testing.T, source string) {
		tree := files{"main.c": source, "lib/a.h": layoutSample["lib/a.h"], "dead.h": "", "last.h": "last"}
		preprocess(cpp.Listing, tree)
		preprocess(cpp.Dump, tree)
		text, _, err := preprocess(cpp.ForCompiler, tree)
		// One line names the file, and one ends it.
		if want := strings.Count(source, "\n") + 2; err == nil && strings.Count(text, "\n") < want {
			t.Errorf("%q has lost lines: %q", source, text)
		}
	})
}

func BenchmarkPreprocess(b *testing.B) {
	var source strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&source, "#define LIMIT_%[1]d %[1]d\n/* Counts up to a limit,\n * and says so. */\nint count_%[1]d(char* name)\n{\n"+
			"\tint total = 0;\n\twhile(total < LIMIT_%[1]d) total = total + 1;\n\tfputs(\"done\\n\", stdout);\n\treturn total;\n}\n", i)
	}
	file := &diag.File{Name: "main.c", Text: []byte(source.String())}
	b.SetBytes(int64(len(file.Text)))
	b.ReportAllocs()
	for b.Loop() {
		if err := cpp.New(cpp.Config{}).Add(file); err != nil {
			b.Fatal(err)
		}
	}
}
