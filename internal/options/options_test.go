package options

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/vfs"
)

func TestCommandLines(t *testing.T) {
	tool := Define("tool 1.0", command.Command{
		Name: "tool", Summary: "test", Usage: "[-v] WORD...\n  -v  talk", Example: "tool a",
		Run: func(call *command.Call) error {
			var (
				verbose            bool
				output             string
				files, words, rest []string
			)
			err := Parse(call, Flag(&verbose, "-v", "--verbose"), String(&output, "-o", "--output"), List(&files, "-f"),
				Value(func(s string) error { _, err := strconv.Atoi(s); return err }, "-n"),
				Do(func() error { return ErrDone }, "--stop"), Rest(&rest, "--rest"), Operands(&words))
			if err == nil {
				fmt.Fprint(call.Stdout, verbose, " ", output, files, words, rest)
			}
			return err
		},
	})
	const usage = "\nusage: tool [-v] WORD...\n"
	for line, want := range map[string]commandtest.Result{
		"-f a x -o 1 -f -v -o 2 -": {Stdout: "false 2[a -v] [x -] []"},
		"-v -- -f --":              {Stdout: "true [] [-f --] []"},
		"--rest -v x":              {Stdout: "false [] [] [-v x]"},
		"--stop --bad":             {},
		"-V":                       {Stdout: "tool 1.0\n"},
		"x --help":                 {Stdout: "tool: test\n\nusage: tool [-v] WORD...\n  -v  talk\n\nexample: tool a\n"},
		"-f":                       {Status: 1, Stderr: "tool: -f needs a value" + usage},
		"--verbos":                 {Status: 1, Stderr: `tool: unknown option "--verbos"; did you mean "--verbose"?` + usage},
		"-x":                       {Status: 1, Stderr: `tool: unknown option "-x"` + usage},
		"--output=a":               {Status: 1, Stderr: `tool: unknown option "--output=a"; write it as two words: --output a` + usage},
		"-n x":                     {Status: 1, Stderr: `tool: -n: strconv.Atoi: parsing "x": invalid syntax` + usage},
	} {
		if got := commandtest.Run(tool, vfs.Dir{}, strings.Fields(line)...); got != want {
			t.Errorf("tool %s:\n got %+v\nwant %+v", line, got, want)
		}
	}
}

func TestOperandNeedsARow(t *testing.T) {
	err := Parse(&command.Call{Args: []string{"tool", "word"}})
	if err == nil || err.Error() != `unexpected argument "word"` {
		t.Errorf("got %v", err)
	}
}
