package interp

import (
	"fmt"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/shell/syntax"
)

// MaxCommandBytes is the size of the longest command, after expansion.
const MaxCommandBytes = 8 << 20

func commandTooLong() error {
	return command.Abort(fmt.Errorf("the command expands to more than %d MiB or %d words", MaxCommandBytes>>20, syntax.MaxWords))
}

// expand returns the arguments that words stand for. They are valid until the next call.
func (r *Runner) expand(words []syntax.Word) ([]string, error) {
	args, size := r.scratch[:0], 0
	for _, word := range words {
		known := len(args)
		if alias, ok := r.aliases.get(word.Text); ok {
			for field := range strings.FieldsFuncSeq(alias, func(c rune) bool { return c == ' ' || c == '\t' }) {
				args = append(args, field)
			}
		} else if r.dialect == syntax.Own && len(word.Parts) == 1 && word.Parts[0].Kind == syntax.Arguments {
			args = append(args, r.Args...)
		} else if text, err := r.expandWord(word); err != nil {
			return nil, err
		} else if text != " " || r.dialect == syntax.Optional { // kaem's scripts use a space for "no flag"
			args = append(args, text)
		}
		for _, arg := range args[known:] {
			size += len(arg)
		}
		if size > MaxCommandBytes || len(args) > syntax.MaxWords {
			return nil, commandTooLong()
		}
	}
	r.scratch = args
	return args, nil
}

func (r *Runner) expandWord(word syntax.Word) (string, error) {
	switch len(word.Parts) {
	case 0:
		return word.Text, nil
	case 1:
		return r.expandPart(word.Parts[0]), nil
	}
	text := r.wordScratch[:0]
	for _, part := range word.Parts {
		if part.Kind == syntax.Arguments && r.dialect == syntax.Kaem {
			text = text[:0] // as upstream does
		}
		value := r.expandPart(part)
		if len(text)+len(value) > MaxCommandBytes {
			return "", commandTooLong()
		}
		text = append(text, value...)
	}
	r.wordScratch = text
	return string(text), nil
}

func (r *Runner) expandPart(part syntax.Part) string {
	switch part.Kind {
	case syntax.Literal:
		return part.Text
	case syntax.Arguments:
		return strings.Join(r.Args, " ")
	}
	if value, ok := r.vars.get(part.Text); ok {
		return value
	}
	if r.dialect == syntax.Own {
		if n, err := strconv.Atoi(part.Text); err == nil && 1 <= n && n <= len(r.Args) {
			return r.Args[n-1]
		}
	}
	return part.Default
}
