package cc

import (
	"fmt"
	"strings"
	"testing"

	"efiloader/stage0/cc/condition"
	"efiloader/stage0/cc/parse"
	"efiloader/stage0/cc/preprocess"
)

// wantError compiles text, in which @ marks the place of the error.
func wantError(t *testing.T, marked, message string, flags ...string) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "@")
	line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n")
	result := compile(before+after, append(flags, "--no-warnings")...)
	first, _, _ := strings.Cut(result.Stderr, "\n")
	place := fmt.Sprintf("M2-Planet: a.c:%d:%d: ", line, column)
	if result.Status != 1 || result.Stdout != "" || !strings.HasPrefix(first, place) || !strings.Contains(first, message) {
		t.Errorf("%q\n got: status %d, %s\nwant: %s...%s", marked, result.Status, first, place, message)
	}
}

func TestErrorShowsItsLine(t *testing.T) {
	got := compile("int count;\nint main()\n{\n\treturn cuont;\n}\n").Stderr
	want := "M2-Planet: a.c:4:9: \"cuont\" is not declared; did you mean \"count\"?\n    \treturn cuont;\n    \t       ^\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestErrorsInFiles(t *testing.T) {
	for text, message := range map[string]string{
		`char* s = @"open;`:                     "never closed",
		"// a comment@\rint a;\r":               "carriage return",
		"int a; @/* open":                       "never closed",
		"char* s = \"a@\x00\";":                 "zero byte",
		`char* s = @"\q";`:                      "not an escape",
		`char c = @'\x1';`:                      "two hexadecimal digits",
		"char c = @'';":                         "no character",
		"@#FILENAME x.c":                        "line number",
		"@#if 0\nint a;":                        "no #endif",
		"@#endif":                               "no #if",
		"#if 0\n#else\n@#elif 1\n#endif":        "after the #else",
		"#ifdef __M2__ @x\n#endif":              "unexpected",
		"@#if 1 / 0\n#endif":                    "divides by zero",
		"@#if (1\n#endif":                       `lacks a ")"`,
		"#define E\n@#if E\n#endif":             "empty",
		"@#error no  way":                       "#error no way",
		"@#define":                              "name of a macro",
		"#define F(@...) 1":                     "variable number",
		"#define F@(a":                          `no ")"`,
		"#define F(a) a\nint b = @F;":           "takes arguments",
		"#define F(a) a\nint b = @F(1, 2);":     "takes 1 arguments, not 2",
		"#define F(a) a\nint b = @F(1":          `no ")"`,
		"#define S(a) #a\nchar* s = @S(x);":     "no # or ##",
		"#define A 1 + A\nint a = @A;":          "use itself",
		"#define F(x) 1 + F(x)\nint a = @F(1);": "use itself",
		"@itn a;":                               `did you mean "int"`,
		"#include <stdio.h>\n@FILE* f;":         "without --expand-includes",
		"@float a;":                             "dialect lacks",
		"int @a\nint b;":                        `expected ";" after "a"`,
		"int f(int @a":                          "the input ends",
		"int f() @{":                            "never closed",
		"int f(int @(*g)());":                   "typedef",
		"int a[2]@[2];":                         "arrays of arrays",
		"int a[@0];":                            "from 1 to",
		"int a[@200000];":                       "from 1 to 131072",
		"int a[1] = { 1, @2 };":                 "only 1 elements",
		"int a[2 @* 2];":                        "only + and -",
		"int a = @(1);":                         "no parentheses",
		"int b; int a = @b;":                    "enum constant",
		`char a[] = @"text";`:                   "char*",
		"char a = @256;":                        "does not fit in 8 bits",
		"short a = @-32769;":                    "does not fit in 16 bits",
		"int* a = @1;":                          "initial value of a pointer",
		"int* a = &@b;":                         "not a function or a global",
		"struct s { int a@, b; };":              "one member",
		"struct s { @struct s a; };":            "not defined yet",
		"struct s { int a; }; struct @s {};":    "already defined",
		"struct s { int a; } v = { 1, @2 };":    "no more members",
		"enum e { A }; enum @e { B };":          "already a type",
	} {
		wantError(t, text, message)
	}
}

func TestErrorsInFunctions(t *testing.T) {
	const prelude = "struct s { int member; int other; }; struct later; typedef struct later early;\nint f(int a, struct s* p) { "
	for text, message := range map[string]string{
		"a @? 1 : 2;":     "no ?: operator",
		"a@, a;":          "no comma operator",
		"a@=!a;":          "put a space",
		"@;":              "no empty statement",
		"@*(p + 1);":      "only to a variable",
		"for (;@; a) a;":  "needs a condition",
		"for (; a; @) a;": "third clause",
		"@break;":         "not within a loop",
		"while (a) switch (a) { case 1: @continue; }": "within a switch",
		"switch (a) { default: @case 1: }":            "no case may follow default",
		"switch (a) { case 1: break; @a; }":           "case, default or }",
		"switch (a) { case 1@; }":                     `":"`,
		"@missing(1);":                                "not declared",
		"a@(1);":                                      "no function pointer",
		"p->@membr;":                                  `did you mean "member"`,
		"a->@member;":                                 `takes the operand for "int"`,
		"early* e; e->@member;":                       "were not defined",
		"struct s v; v @= v;":                         "16 bytes",
		"struct later @v;":                            "not defined yet",
		"struct later* l; l@++;":                      "not defined yet",
		"int b[2] @= { 1, 2 };":                       "cannot have an initial value",
		"int @while;":                                 "expected a name",
		"sizeof(p@->member);":                         "sizeof takes only",
		"@typedef int t;":                             "outside functions",
		"__va_start(@f, a);":                          "not a variable",
	} {
		wantError(t, prelude+text+" }", message)
	}
}

func TestBootstrapModeRefusals(t *testing.T) {
	for _, text := range []string{
		"int a@[2];", "enum { @A };", "@enum e { A = 1 };", "int f(int a, @...);",
		"int f(int a) { a @+= 1; }", "int f(int a) { @++a; }", "int f() { int a@[2]; }", "int f() { int a, @b; }",
		"int f() { while (1) { @int a; } }", "int f() { for (@int a; 1; 1) 1; }", "int f() { @static int a; }",
		"int f() { @switch (1) {} }", `int f() { "a" @"b"; }`, "struct s { int m; }; int f(struct s v) { v@.m; }",
	} {
		wantError(t, text, "--bootstrap-mode does not allow", "--bootstrap-mode")
		if result := compile(strings.Replace(text, "@", "", 1)); result.Status != 0 {
			t.Errorf("without the flag: %s", result.Stderr)
		}
	}
}

func TestLimits(t *testing.T) {
	inFunction := func(text string) string { return "int g(); int f(int a) { " + text + " }" }
	deep := func(open string) string { return strings.Repeat(open, parse.MaxNesting+1) }
	long := strings.Repeat("n", defaultMaxString-1)
	doubling := "#define M0 1\n"
	for i := range 40 {
		doubling += fmt.Sprintf("#define M%d 1 + M%d + M%d\n", i+1, i, i)
	}
	var huge strings.Builder
	for i := range parse.MaxDataBytes/parse.MaxArrayBytes + 1 {
		fmt.Fprintf(&huge, "char a%d[%d];", i, parse.MaxArrayBytes)
	}
	for name, c := range map[string]struct{ text, message string }{
		"parentheses": {inFunction(deep("(")), "nest more than"},
		"blocks":      {inFunction(deep("{")), "nest more than"},
		"prefixes":    {inFunction(deep("- ")), "nest more than"},
		"casts":       {inFunction(deep("(int)")), "nest more than"},
		"assignments": {inFunction(deep("a = ")), "nest more than"},
		"indices":     {inFunction(deep("a[")), "nest more than"},
		"calls":       {inFunction(deep("g(")), "nest more than"},
		"else if":     {inFunction(deep("if (a) a; else ")), "nest more than"},
		"structs":     {deep("struct {"), "types nest"},
		"enums":       {deep("enum { A = sizeof("), "types nest"},
		"pointers":    {deep("int (*f)("), "types nest"},
		"condition":   {"#if " + strings.Repeat("(", condition.MaxDepth+1), "nests more than"},
		"expansion":   {doubling + "int a = M40;", fmt.Sprint(preprocess.MaxExpansion, " tokens")},
		"includes":    {`#include "a.c"`, "include itself"},
		"frame":       {"struct s { char a[0x7000000]; }; int f() { struct s a[100]; }", "at most"},
		"struct":      {"struct s { int a[0x7FFFFFFF]; };", "at most"},
		"data":        {huge.String(), "at most 64 MiB"},
		"output":      {"#define L " + long + "\n#define K " + strings.Repeat("; L", 1000) + "\nint L; int f() { L" + strings.Repeat(" K", 1000) + "; }", "output is longer"},
		"token":       {"int " + strings.Repeat("a", defaultMaxString) + ";", "--max-string"},
	} {
		if result := compile(c.text, "--expand-includes"); result.Status != 1 || !strings.Contains(result.Stderr, c.message) {
			t.Errorf("%s: status %d, %.300s", name, result.Status, result.Stderr)
		}
	}
}

func TestChainsHaveNoLimit(t *testing.T) {
	const length = 3 * parse.MaxNesting
	for _, link := range []string{" + a", " && a", "[0]", "++"} {
		if result := compile("int f(char* a) { a"+strings.Repeat(link, length)+"; }", "--no-warnings"); result.Status != 0 {
			t.Errorf("%s: %s", link, result.Stderr)
		}
	}
}
