package cc

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/stage0/cc/amd64"
	"efiloader/stage0/hex"
	"efiloader/stage0/m1"
	"efiloader/vfs/memfs"
)

var update = flag.Bool("update", false, "rewrite testdata/format.M1")

func programs(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	return paths
}

// The programs mean the same in C, so they get no warning, and print what gcc's build does.
func TestProgramsAgreeWithGCC(t *testing.T) {
	for _, path := range programs(t, "testdata/programs/*.c") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := readFile(t, path)
			result := compile(text)
			if result.Status != 0 || result.Stderr != "" {
				t.Fatalf("status %d:\n%s", result.Status, result.Stderr)
			}
			status, got := runAssembly(t, result.Stdout)
			_, want := runWithGCC(t, text)
			if diff := cmp.Diff(want, got); status != 0 || len(got) == 0 || diff != "" {
				t.Errorf("status %d, output (-gcc +ours):\n%s", status, diff)
			}
		})
	}
}

// Besides M1 and hex2, what cc_amd64 writes must suit M0 and hex2-0.
func TestCCAmd64FeedsTheEarlyStages(t *testing.T) {
	for _, name := range []string{"data.c", "statements.c"} {
		text := readFile(t, "testdata/programs/"+name)
		source := memfs.New(map[string]string{"a.c": text})
		mustRun(t, CCAmd64, source, "a.c", "a.M1")
		assembly, _ := source.ReadFile("a.M1")
		for _, quoted := range regexp.MustCompile(`"[^"]*"|'[^']*'`).FindAll(assembly, -1) {
			if len(quoted) > 256 {
				t.Errorf("%s: a token of %d bytes is too long for the original M0", name, len(quoted))
			}
		}
		dir := withStartup(t, string(assembly))
		mustRun(t, m1.M0, dir, "a.M1", "body.hex2")
		body, _ := dir.ReadFile("body.hex2")
		dir = memfs.New(map[string]string{"a.hex2": elfHeader + string(body)})
		mustRun(t, hex.Hex2Zero, dir, "a.hex2", "a")
		status, got := runImage(t, dir)
		if _, want := runWithGCC(t, text); status != 0 || !bytes.Equal(got, want) {
			t.Errorf("%s: status %d, output (-gcc +ours):\n%s", name, status, cmp.Diff(want, got))
		}
	}
}

var (
	warningLine = regexp.MustCompile(`(?m)^a\.c:(\d+):\d+: warning: .* \[(.+)\]$`)
	annotation  = regexp.MustCompile(`WARN ([a-z-]+)`)
)

// A quirk's program marks each line that gets a warning, and returns 0 if the
// code behaves as the original's does.
func TestQuirks(t *testing.T) {
	declared := regexp.MustCompile(`Quirk = "(.+)"`).FindAllStringSubmatch(readFile(t, "quirk/quirk.go"), -1)
	if files := programs(t, "testdata/quirks/*.c"); len(files) != len(declared) {
		t.Errorf("%d quirks have %d programs", len(declared), len(files))
	}
	manual := readFile(t, "../../docs/c-dialect.md")
	for _, match := range declared {
		name := match[1]
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(manual, "| `"+name+"` |") {
				t.Error("the manual has no row for it")
			}
			text := readFile(t, "testdata/quirks/"+name+".c")
			if !strings.Contains(text, "WARN "+name) {
				t.Error("its program expects no warning of it")
			}
			result := compile(text, "--all-warnings")
			if result.Status != 0 {
				t.Fatal(result.Stderr)
			}
			var want, got []string
			for i, line := range strings.Split(text, "\n") {
				for _, mark := range annotation.FindAllStringSubmatch(line, -1) {
					want = append(want, fmt.Sprint(i+1, " ", mark[1]))
				}
			}
			for _, warning := range warningLine.FindAllStringSubmatch(result.Stderr, -1) {
				got = append(got, warning[1]+" "+warning[2])
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("warnings (-want +got):\n%s\n%s", diff, result.Stderr)
			}
			if status, _ := runAssembly(t, result.Stdout); status != 0 {
				t.Errorf("check %d of the program failed", status)
			}
		})
	}
}

// The published hashes cover only the bytes of the code, but a cross-check
// compares the text, comments and all.
func TestTextOfEveryConstruct(t *testing.T) {
	result := compile(readFile(t, "testdata/format.c"))
	if *update {
		if err := os.WriteFile("testdata/format.M1", []byte(result.Stdout), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readFile(t, "testdata/format.M1"), result.Stdout); diff != "" {
		t.Errorf("(-want +got):\n%s\n%s", diff, result.Stderr)
	}
	used := regexp.MustCompile(`(?m)^[a-zN][^ \n]*`).FindAllString(result.Stdout, -1)
	slices.Sort(used)
	if diff := cmp.Diff(slices.Sorted(slices.Values(amd64.Instructions())), slices.Compact(used)); diff != "" {
		t.Errorf("instructions (-listed +used):\n%s", diff)
	}
}
