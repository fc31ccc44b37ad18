package diag

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestErrorShowsLineAndCaret(t *testing.T) {
	long := strings.Repeat("é", 300)
	for _, c := range []struct{ text, want string }{
		{"one\n\tt^wo\r\nthree", "f:2:3: bad\n    \ttwo\n    \t ^"},
		{"one\rt^wo\rthree", "f:2:2: bad\n    two\n     ^"},
		{"é ^x", "f:1:3: bad\n    é x\n      ^"},
		{"\x1b[2J^\xff", "f:1:5: bad\n    ?[2J?\n        ^"},
		{"a\n^", "f:2:1: bad\n    \n    ^"},
		{long + "x^y" + long, "f:1:302: bad\n    ..." + long[:98] + "xy" + long[:98] + "...\n" + strings.Repeat(" ", 57) + "^"},
	} {
		file := &File{Name: "f", Text: []byte(strings.Replace(c.text, "^", "", 1))}
		if got := file.Errorf(strings.Index(c.text, "^"), "bad").Error(); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
	if err := new(File).Errorf(9, "%w", io.EOF); !errors.Is(err, io.EOF) {
		t.Errorf("%v does not wrap its cause", err)
	}
}

func TestLinesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for _, length := range rapid.SliceOf(rapid.IntRange(0, 2*blockSize)).Draw(t, "lines") {
			text += strings.Repeat("x", length) + "\n"
		}
		file := &File{Text: []byte(text)}
		for _, offset := range rapid.SliceOf(rapid.IntRange(0, len(text))).Draw(t, "offsets") {
			if got, want := file.Line(offset), 1+strings.Count(text[:offset], "\n"); got != want {
				t.Fatalf("Line(%d) = %d, want %d", offset, got, want)
			}
		}
	})
}

func TestEncodings(t *testing.T) {
	for _, wide := range []string{"\xFF\xFEa\x00", "\xFE\xFF\x00a", "a\x00b\x00", "\x00a\x00b", "\x00\x00\xFE\xFF"} {
		if _, err := NewFile("f", []byte(wide)); !errors.Is(err, ErrUTF16) {
			t.Errorf("NewFile(%q): %v", wide, err)
		}
	}
	if file, err := NewFile("f", []byte("\uFEFFtext")); err != nil || string(file.Text) != "text" {
		t.Errorf("with a mark: %v, %v", file, err)
	}
}

func TestWithLF(t *testing.T) {
	const refused = ""
	for text, want := range map[string]string{
		"a\nb": "a\nb", "a\r\nb\r\n": "a\nb\n", "a\r\n": "a\n", "a\r": "a\r", "a\r\r\n": "a\r\n", "a\n'\r'\n": "a\n'\r'\n",
		"// a\rb": refused, "#a\rb\r": refused, "a\rb\r\n": refused,
	} {
		file, err := (&File{Text: []byte(text)}).WithLF()
		if (err != nil) != (want == refused) || err == nil && string(file.Text) != want {
			t.Errorf("%q: got %v, %v", text, file, err)
		}
	}
}

func TestWarningsAreCapped(t *testing.T) {
	var out strings.Builder
	w := Warnings{Out: &out}
	for range 3 * MaxWarnings {
		w.Warnf(&File{Name: "f"}, 0, "odd")
	}
	if strings.Count(out.String(), "f:1:1: warning: odd\n") != MaxWarnings || strings.Count(out.String(), "not shown") != 1 {
		t.Errorf("got\n%s", &out)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"push_rbx", "push_rax", "pop_rax", "a", "START", "stars", "M0"}
	for name, want := range map[string]string{
		"psuh_rax": "push_rax", "push_rcx": "push_rax", "pxsh_rbxx": "push_rbx",
		"start": "START", "A": "a", "b": "", "call": "", "pop_rax": "", "Mië": "",
	} {
		if got, _ := Nearest(name, slices.Values(names)); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestNearestFindsOneSlipPastItsBudget(t *testing.T) {
	candidates := func(yield func(string) bool) {
		for i := range 100_000 {
			yield(fmt.Sprintf("label_number_%06d", i))
		}
		yield("function_the_wanted")
	}
	if got := DidYouMean("function_the_wnated", candidates); got != `; did you mean "function_the_wanted"?` {
		t.Errorf("got %q", got)
	}
}
