package files

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
)

// Match compares two words. It has no options, since either word may look like one.
var Match = &command.Command{
	Name:    "match",
	Summary: "succeed if two words are the same",
	Usage:   "A B",
	Example: "match ${ARCH} amd64",
	Run:     match,
}

// Replace replaces literal text.
var Replace = options.Define("replace (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "replace",
	Summary: "replace every occurrence of a literal text in a file",
	Usage: `-f FILE -m TEXT -r TEXT [-o OUTPUT]
  -f, --file FILE          the input
  -m, --match-on TEXT      what to look for
  -r, --replace-with TEXT  what to put in its place
  -o, --output FILE        may be the input; default: standard output`,
	Example: "replace -f hello.c -o hello.c -m Hello -r Goodbye",
	Run:     replace,
})

func match(call *command.Call) error {
	if len(call.Args) != 3 {
		return command.WithStatus(2, errors.New("give exactly two words"))
	}
	if call.Args[1] != call.Args[2] {
		return command.Status(1)
	}
	return nil
}

func replace(call *command.Call) error {
	var (
		input, name, pattern string
		replacements         []string
	)
	err := options.Parse(call,
		options.String(&input, "-f", "--file"),
		output.Option(&name),
		options.String(&pattern, "-m", "--match-on"),
		options.List(&replacements, "-r", "--replace-with"),
	)
	switch {
	case err != nil:
		return err
	case input == "" || pattern == "" || len(replacements) == 0:
		return options.Usagef("give -f, -r, and -m with some text")
	}
	return output.Stream(call, name, 0o666, func(w io.Writer) error {
		r := replacer{out: bufio.NewWriterSize(w, 64<<10), old: []byte(pattern), new: replacements[len(replacements)-1]}
		if err := copyFrom(&r, call.Dir, input); err != nil {
			return err
		}
		return r.Close()
	})
}

// A replacer holds back the end of each write, where a match may have begun.
type replacer struct {
	out       *bufio.Writer
	old, held []byte
	new       string
}

func (r *replacer) Write(p []byte) (int, error) {
	r.held = append(r.held, p...)
	for rest := r.held; ; {
		before, after, found := bytes.Cut(rest, r.old)
		if !found {
			settled := max(len(rest)-len(r.old)+1, 0)
			_, err := r.out.Write(rest[:settled])
			r.held = append(r.held[:0], rest[settled:]...)
			return len(p), err
		}
		r.out.Write(before)
		r.out.WriteString(r.new)
		rest = after
	}
}

func (r *replacer) Close() error {
	r.out.Write(r.held)
	return r.out.Flush()
}
