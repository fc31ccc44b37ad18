package syntax

import (
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"efiloader/internal/diag"
)

// outline shows commands with "|" between words and " / " between commands.
func outline(text string, dialect Dialect) (string, error) {
	file, err := diag.NewFile("s", []byte(text))
	if err != nil {
		return "", err
	}
	var commands []string
	for parser := NewParser(file, dialect); ; {
		c, err := parser.Next()
		if err == io.EOF {
			return strings.Join(commands, " / "), nil
		}
		if err != nil {
			return "", err
		}
		var words []string
		for _, word := range c.Words {
			words = append(words, showWord(word))
		}
		if c.Redirect != NoRedirect {
			words = append(words, [...]string{Replace: "TO ", Append: "ONTO "}[c.Redirect]+showWord(c.Target))
		}
		commands = append(commands, strings.Join(words, "|"))
	}
}

func showWord(word Word) (text string) {
	if word.Parts == nil {
		return word.Text
	}
	for _, part := range word.Parts {
		text += [...]string{Literal: part.Text, Variable: "<" + part.Text + ":" + part.Default + ">", Arguments: "<args>"}[part.Kind]
	}
	return text
}

func TestWords(t *testing.T) {
	const same = "="
	for _, test := range []struct{ text, own, kaem, optional string }{
		{"a  b\tc\n\n d", "a|b|c / d", same, same},
		{"a b; c", "a|b / c", same, "a|b;|c"},
		{"a b# c\n# d \\\ne", "a|b / e", same, same},
		{`a"b c"d "" "#;"`, "ab c|d|#;", same, same},
		{"a \"b\nc\"", "a|b\nc", same, same},
		{"a x  \nb \"x\" # c\nc x \"\"", "a|x / b|x / c|x", same, same},
		{`d\bin\new`, `d\bin\new`, "dbin\new", `d\bin\new`},
		{`\a\.\_\-\1\é`, `\a\.\_\-\1\é`, "a._-1é", `\a\.\_\-\1\é`},
		{`a\ b \" \\ \#`, `a b|"|\|#`, same, ""},
		{`"a\n\r\t\"\\"`, "a\n\rt\"\\", same, ""},
		{"a \\\n  b \\\nc", "a|b|c", same, same},
		{"a \\ \t\nb", "a|b", same, same},
		{"a\\\n b\\\nc", "a|bc", same, same},
		{"\"a\\\nb\"", "ab", same, "a\\\nb"},
		{"a\rb", "a / b", same, same},
		{`${A}x${B:-d} "${C:-a b}" a$@`, "<A:>x<B:d>|<C:a b>|a<args>", same, "${A}x${B:-d}|${C:-a b}|a$@"},
		{`d\${A}`, `d\<A:>`, "d<A:>", `d\${A}`},
		{`\$a "\${A}"`, "$a|${A}", "", ""},
		{"a > f", "a|TO f", "a|>|f", same},
		{"a >>${F} b", "a|b|ONTO <F:>", "a|>><F:>|b", ""},
		{`a %b>c ">" \>`, "a|%b>c|>|>", same, ""},
		{"cd \\\nls \\ > f\nx fs1:\\\ny fs1:\\ z", `cd|\ / ls|\|TO f / x|fs1:\ / y|fs1:\|z`, "", ""},
		{"if a; then b; else c; fi", "if|a / then / b / else / c / fi", "if|a / then|b / else|c / fi", "if|a;|then|b;|else|c;|fi"},
	} {
		want := ""
		for dialect, column := range []string{Own: test.own, Kaem: test.kaem, Optional: test.optional} {
			if column == "" {
				continue
			}
			if column != same {
				want = column
			}
			forms := []string{test.text, test.text + "\n", "\uFEFF" + test.text, strings.ReplaceAll(test.text+"\n", "\n", "\r\n")}
			for _, text := range forms {
				if got, err := outline(text, Dialect(dialect)); got != want || err != nil {
					t.Errorf("dialect %d reads %q as %q, %v; want %q", dialect, text, got, err, want)
				}
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		text, want string
		incomplete bool
	}{
		{"a\nb \"c\nd", "s:2:3: this quote is never closed", true},
		{"a \"b\\", "s:1:3: this quote", true},
		{"if a\nif b\nfi\n", `s:1:1: this "if" has no "fi"`, true},
		{"a \\\n", "s:1:3: the last line is continued", true},
		{"a $HOME", `s:1:3: "$HOME" is no expansion`, false},
		{"if a\nb ${c\nfi", `s:2:3: "${c" has no closing`, false},
		{"fi", `s:1:1: this "fi" has no "if"`, false},
		{"if a; else; else; fi", `already has an "else"`, false},
		{"if a; elif b; fi", `there is no "elif"`, false},
		{"if a; fi b", "takes no arguments", false},
		{"if\nfi", "needs a command", false},
		{"a >", "names no file", false},
		{"a > ; b", "names no file", false},
		{"a > b > c", "already redirected", false},
		{"> f", "needs a command", false},
		{"a 2>&1", "only standard output", false},
		{"rm a && cp b c", `s:1:6: there is no "&&"`, false},
		{"a || b", `s:1:3: there is no "||"`, false},
		{"a ${A:-${B}}", "do not nest", false},
		{"a ${A${B}}", "do not nest", false},
		{"MZ\x00", "s:1:3: this is no script", false},
		{strings.Repeat("a ", MaxWords+1), "more than", false},
	} {
		_, err := outline(test.text, Own)
		if err == nil || !strings.Contains(err.Error(), test.want) || IsIncomplete(err) != test.incomplete {
			t.Errorf("%.40q: got %v (incomplete: %v), want %q (%v)", test.text, err, IsIncomplete(err), test.want, test.incomplete)
		}
	}
}

func warningsOf(text string) (string, error) {
	var out strings.Builder
	err := Check(&diag.File{Name: "s", Text: []byte(text)}, &diag.Warnings{Out: &out})
	return out.String(), err
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		`cp a "my dir\b"`: "s:1:13: warning: inside quotes this backslash is dropped",
		`a > "d\1"`:       "s:1:7: warning: inside quotes",
		"a | b":           `s:1:3: warning: "|" is an ordinary argument`,
		"a < b":           `s:1:3: warning: "<" is`,
		"a &":             `s:1:3: warning: "&" is`,
		"a b\u00a0c":      `s:1:4: warning: '\u00a0' is part of a word`,
		"\x1b[32ma":       `s:1:1: warning: '\x1b' is`,
		"a “b c”":         "s:1:3: warning: '“' is",

		`a "\n\r\\b\"\${A}" d\b "|" "&&" \| &label <4 "“b”"`: "",
	} {
		if got, err := warningsOf(text); err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	if got, err := outline("a && ${A:-${B}}", Kaem); got != "a|&&|<A:${B>}" {
		t.Errorf("kaem reads %q, %v", got, err)
	}
}

func TestQuoteIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("an2 \t\r\n\\\"#;>${}@:é&|<“")), 1, 8, -1).Draw(t, "text")
		if got, err := outline("x "+Quote(text)+" y", Own); got != "x|"+text+"|y" {
			t.Fatalf("%s is read as %q, %v", Quote(text), got, err)
		}
		if got, _ := warningsOf("x " + Quote(text)); got != "" {
			t.Fatal(got)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("A=\"b\\n\" # c\nif x ${A:-d} $@ >> f; then cd \\\nelse y \\\r\n z\\a; fi")
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []Dialect{Own, Kaem, Optional} {
			file := &diag.File{Text: []byte(text)}
			parser := NewParser(file, dialect)
			parser.Warnings = &diag.Warnings{Out: io.Discard}
			for end := 0; ; {
				c, err := parser.Next()
				if _, placed := errors.AsType[*diag.Error](err); placed || err == io.EOF {
					break
				}
				if err != nil || c.Start < end || c.End <= c.Start || c.End > len(text) {
					t.Fatalf("after offset %d: %+v, %v", end, c, err)
				}
				end = c.End
			}
		}
		if strings.Contains(text, "\r") || strings.Contains(text, "\x00") {
			return
		}
		clean, err := outline(text, Own)
		windows, windowsErr := outline(strings.ReplaceAll(text, "\n", "\r\n"), Own)
		if clean != windows || (err == nil) != (windowsErr == nil) {
			t.Fatalf("with LF: %q, %v; with CRLF: %q, %v", clean, err, windows, windowsErr)
		}
	})
}
