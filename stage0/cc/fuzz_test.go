package cc

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/vfs/memfs"
)

var placedError = regexp.MustCompile(`(?s)^M2-Planet: .*(:-?\d+:\d+: |nothing to compile|UTF-16)`)

func fuzzWith(f *testing.F, flags ...string) {
	for _, path := range append(programs(f, "testdata/*/*.c"), "testdata/format.c") {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		loud, quiet := compile(text, append(flags, "--all-warnings")...), compile(text, append(flags, "--no-warnings")...)
		if loud.Status != quiet.Status || loud.Stdout != quiet.Stdout {
			t.Error("two runs differ")
		}
		if quiet.Status != 0 && (quiet.Stdout != "" || !placedError.MatchString(quiet.Stderr)) {
			t.Errorf("the error has no place, or output came with it: %s", quiet.Stderr)
		}
	})
}

func FuzzCompile(f *testing.F)    { fuzzWith(f) }
func FuzzBootstrap(f *testing.F)  { fuzzWith(f, "--bootstrap-mode") }
func FuzzPreprocess(f *testing.F) { fuzzWith(f, "-E", "--expand-includes") }

// largeProgram repeats the test programs, with new names each time.
func largeProgram(t testing.TB, size int) string {
	unit := readFile(t, "testdata/programs/data.c") + readFile(t, "testdata/programs/statements.c")
	renamed := regexp.MustCompile(`\b(point|either|nested|operation|add|twice|swap|classify|main|again|origin|table|counter)\b`)
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(renamed.ReplaceAllString(unit, fmt.Sprintf("${1}_%d", i)))
	}
	return text.String()
}

// The largest input of the chain has about 300 KB.
func BenchmarkCompile(b *testing.B) {
	for _, size := range []int{3_000, 300_000, 3_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			text := largeProgram(b, size)
			call := &command.Call{
				Args: []string{"M2-Planet", "-A", "amd64", "a.c"}, Dir: memfs.New(map[string]string{"a.c": text}),
				Stdout: io.Discard, Stderr: io.Discard,
			}
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := M2Planet.Run(call); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
