package loadoptions

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func wide(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return string(data)
}

const (
	guid      = "\x4e\xac\x08\x81\x11\x9f\x59\x4d\x85\x0e\xe2\x1a\x52\x2c\x59\xb2"
	entryHead = "\x01\x00\x00\x00\x0c\x00L\x00\x00\x00" + "\x04\x04\x08\x00a\x00\x00\x00" + "\x7f\xff\x04\x00"
)

var shapes = []struct {
	name, options string
	fromBootEntry bool
	want          []string
}{
	{"nothing", "", true, nil},
	{"shell line", wide("app.efi a \"b c\"\t^\"d\x00"), false, []string{"a", "b c", `"d`}},
	{"no final NUL", wide("app a"), false, []string{"a"}},
	{"a parent's lone name", wide("./app"), false, nil},
	{"a boot entry's lone name", wide(`\EFI\APP.EFI`), true, nil},
	{"a boot entry's lone script", wide("build.kaem"), true, []string{"build.kaem"}},
	{"options with no name", wide("--ports x"), true, []string{"--ports", "x"}},
	{"dummy first word", wide("dummy build.kaem"), true, []string{"build.kaem"}},
	{"whole boot entry", entryHead + wide("-c demo\x00"), true, []string{"-c", "demo"}},
	{"boot entry with no data", entryHead, true, nil},
	{"boot entry with a GUID", entryHead + guid, true, nil},
	{"three bytes of junk", "-\x00x", true, nil},
	{"a GUID", guid, true, nil},
	{"trailing GUID", wide("app a\x00") + guid, true, []string{"a"}},
	{"NUL, then garbage", "\x00\x00" + wide("-x y"), true, nil},
	{"8-bit data", "WINDOWS\x00\x01\x00\x00\x00", true, nil},
	{"control characters", wide("-a\x01b"), true, nil},
	{"beyond ASCII", wide("app é 𝄞"), false, []string{"é", "𝄞"}},
}

func TestShapesSeenInTheField(t *testing.T) {
	for _, c := range shapes {
		line := CommandLine([]byte(c.options))
		got := Split(line)
		if StartsWithName(AppendWords(nil, line), c.fromBootEntry) {
			got = got[1:]
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSplitUndoesJoin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringOf(rapid.SampledFrom([]rune("a \t\"^\\é𝄞")))).Draw(t, "words")
		if got := Split(Text(wide(Join(words)))); !slices.Equal(got, words) {
			t.Fatalf("%q came back from %s as %q", words, Join(words), got)
		}
	})
}

// Start-up gives these functions fixed buffers, which they must never outgrow.
func FuzzCommandLine(f *testing.F) {
	for _, c := range shapes {
		f.Add([]byte(c.options))
	}
	f.Fuzz(func(t *testing.T, options []byte) {
		words := AppendWords(nil, CommandLine(options))
		StartsWithName(words, true)
		if size := max(len(words), len(Text(options).AppendUTF8(nil))); size > MaxGrowth*len(options) {
			t.Fatalf("%d bytes became %d", len(options), size)
		}
		if len(words) > 0 && !strings.HasSuffix(string(words), "\x00") {
			t.Fatalf("%q does not end with NUL", words)
		}
	})
}
