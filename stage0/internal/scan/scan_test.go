package scan

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestEndsAgreeWithIndexAny(t *testing.T) {
	characters := rapid.SampledFrom([]byte("aaaaaaaaaaaaaaaaaaaa \t\n\r>?=!\x00\x0b\x0e\x80\xa0\xbe\xff"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(characters, 20, 60).Draw(t, "text")
		for stops, end := range map[string]func([]byte, int) int{" \t\n\r": WordEnd, " \t\n\r>": LabelEnd, "\n\r": LineEnd} {
			for i := range len(text) + 1 {
				want := len(text)
				if found := bytes.IndexAny(text[i:], stops); found >= 0 {
					want = i + found
				}
				if got := end(text, i); got != want {
					t.Fatalf("first of %q from %d: got %d, want %d", stops, i, got, want)
				}
			}
		}
	})
}
