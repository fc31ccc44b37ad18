package cc

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/internal/diag"
	"efiloader/vfs/memfs"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, path := range programs(t, "testdata/*/*.c") {
		text := readFile(t, path)
		for _, flags := range [][]string{nil, {"-E"}} {
			want := compile(text, flags...)
			for name, variant := range map[string]string{
				"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
				"BOM":              "\uFEFF" + text,
				"no final newline": strings.TrimSuffix(text, "\n"),
			} {
				if diff := cmp.Diff(want, compile(variant, flags...)); diff != "" {
					t.Errorf("%s with %s %v:\n%s", path, name, flags, diff)
				}
			}
		}
	}
}

func TestFilesAreOneText(t *testing.T) {
	dir := memfs.New(map[string]string{"a.h": "#define N 3", "empty.h": "", "b.c": "int a = N; // no newline", "c.c": "int b;"})
	got := commandtest.Run(M2Planet, dir, "-f", "a.h", "--file", "empty.h", "b.c", "--architecture", "amd64", "c.c")
	if diff := cmp.Diff(compile("int a = 3; int b;"), got); diff != "" {
		t.Error(diff)
	}
}

func TestStandardInput(t *testing.T) {
	var out strings.Builder
	err := M2Planet.Run(&command.Call{Args: []string{"M2-Planet", "-A", "amd64"}, Stdin: strings.NewReader("int a;"), Stdout: &out})
	if want := compile("int a;").Stdout; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func TestFailureLeavesTheOutput(t *testing.T) {
	dir := memfs.New(map[string]string{"bad.c": "int good; int f() { return bad; }", "out": "before"})
	for _, result := range []commandtest.Result{
		commandtest.Run(M2Planet, dir, "-o", "out", "-A", "amd64", "bad.c"),
		commandtest.Run(M2Planet, dir, "-o", "out", "-A", "amd64", "missing.c"),
		commandtest.Run(CCAmd64, dir, "bad.c", "out"),
	} {
		if out, _ := dir.ReadFile("out"); result.Status != 1 || string(out) != "before" {
			t.Errorf("status %d and output %q after %s", result.Status, out, result.Stderr)
		}
	}
}

func TestRefusedCommandLines(t *testing.T) {
	dir := memfs.New(map[string]string{"a.c": "int a;", "empty.c": "", "wide.c": "\xFF\xFEi\x00"})
	for line, message := range map[string]string{
		"a.c":                         "name the architecture",
		"a.c -A riscv64":              "only for amd64, not for riscv64",
		"a.c -A z80":                  `"z80" is not one of amd64, x86`,
		"a.c -A amd64 --max-string x": "not a positive number",
		"a.c -A amd64 --max-string 3": "longer than 2 bytes",
		"empty.c -A amd64":            "nothing to compile in empty.c",
		"wide.c -A amd64":             "UTF-16",
	} {
		if result := commandtest.Run(M2Planet, dir, strings.Fields(line)...); result.Status != 1 || !strings.Contains(result.Stderr, message) {
			t.Errorf("%s: status %d, %s", line, result.Status, result.Stderr)
		}
	}
}

func TestDebugEndsTheCode(t *testing.T) {
	const want = "\n# Core program\n\n:ELF_data\n\n# Program global variables\n:GLOBAL_a\nNULL\n\n# Program strings\n"
	if got := compile("int a;", "--debug").Stdout; got != want {
		t.Errorf("got %q", got)
	}
}

func TestPreprocessOnly(t *testing.T) {
	for _, c := range []struct{ text, flags, want string }{
		{"a+=1; /* x */ \"s\" 'c'", "", `a += 1 ; "s" 'c' |`},
		{"a&&!b->c\\\n--d", "", "a &&! b -> c -- d |"},
		{"#define A 1\nA\n#if 0\nx\n#endif\n", "", "|1 ||"},
		{"#define A 1\nA # dropped\n", "--bootstrap-mode", "|A |"},
		{"#include <missing.h>\n", "", "|"},
		{"__M2__ __x86_64__ __FILE__ __LINE__;", "", `42 1 "a.c" 1 ; |`},
		{"__riscv_xlen", "-A riscv32", "32 |"},
		{"#FILENAME dir\\b.c 70\n__FILE__ __LINE__;", "", `|"dir\\b.c" 70 ; |`},
		{"(A B C)", `-D A=1+x -D B="s" -D C`, `( 1 + x "s" ) |`},
		{"#if A < 0 && defined B\nyes\n#endif", "-D A=-1 -D B", "|yes ||"},
		{"#define F(a, b) [a b]\nF(, (1, 2))", "", "|[ ( 1 , 2 ) ] |"},
	} {
		result := compile(c.text, append(strings.Fields(c.flags), "-E")...)
		want := "\n/* Preprocessed source */\n" + strings.ReplaceAll(c.want, "|", "\n ")
		if result.Stdout != want || result.Stderr != "" {
			t.Errorf("%q %s\n got %q %s\nwant %q", c.text, c.flags, result.Stdout, result.Stderr, want)
		}
	}
}

func TestIncludeSearch(t *testing.T) {
	dir := memfs.New(map[string]string{
		"src/a.c":          "#include \"near.h\"\n#include <near.h>\n#include <sys/far.h>\n#include \"library.h\"\nend",
		"src/near.h":       "beside",
		"one/near.h":       "first",
		"two/near.h":       "second",
		"two/sys/far.h":    `#include "next.h"`,
		"two/sys/next.h":   "nested",
		"M2libc/library.h": "last",
	})
	result := commandtest.Run(M2Planet, dir, "-E", "--expand-includes", "-I", "one", "-I", "two", `src\a.c`)
	if got := strings.Join(strings.Fields(result.Stdout)[4:], " "); got != "beside first nested last end" {
		t.Errorf("got %q %s", got, result.Stderr)
	}
	wantError(t, "#include @<no.h>", "tried inc/no.h, ./M2libc/no.h", "--expand-includes", "-I", "inc")
}

func TestRenamedLinesInErrors(t *testing.T) {
	got := compile("int a;\n#FILENAME my\u00A0file.c 40\nint b;\nwrong c;\n").Stderr
	if !strings.HasPrefix(got, "M2-Planet: my\u00A0file.c:41:1: ") || !strings.Contains(got, "wrong c;") {
		t.Error(got)
	}
}

func TestWhoseWarningsAreShown(t *testing.T) {
	const odd = "int a = 1L;\n"
	for _, c := range []struct {
		name, text, flag string
		shown            int
		counted          string
	}{
		{"mine.c", odd, "", 1, ""},
		{"mine.c", odd, "--no-warnings", 0, ""},
		{"mine.c", strings.Repeat(odd, diag.MaxWarnings+3), "", diag.MaxWarnings, "3"},
		{"mine.c", strings.Repeat(odd, diag.MaxWarnings+3), "--all-warnings", diag.MaxWarnings + 3, ""},
		{"M2libc/stdio.c", odd, "", 0, ""},
		{"M2libc/stdio.c", odd, "--all-warnings", 1, ""},
		{"M2libc/stdio.c", "#warning old\n#pragma once\n#if 1\n", "", 3, ""},
		{"mescc-tools/Kaem/kaem.c", odd + odd, "", 0, "2"},
		{"pasted.c", "#FILENAME ../M2libc/a.c 1\n" + odd + "#FILENAME mine.c 2\n" + odd, "", 1, ""},
		{"pasted.c", "// #FILENAME <a.h> 1\n" + odd + "// #FILENAME mine.c 2\n" + odd, "", 1, ""},
	} {
		result := commandtest.Run(M2Planet, memfs.New(map[string]string{c.name: c.text}), strings.Fields("-A amd64 "+c.name+" "+c.flag)...)
		_, counted, _ := strings.Cut(result.Stderr, "not shown: ")
		counted, _, _ = strings.Cut(counted, " ")
		if result.Status != 0 || strings.Count(result.Stderr, "warning: ") != c.shown || counted != c.counted {
			t.Errorf("%s %s: want %d shown and %q counted; got status %d,\n%s", c.name, c.flag, c.shown, c.counted, result.Status, result.Stderr)
		}
	}
}
