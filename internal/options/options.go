// Package options reads command lines as the stage0 tools do: options are
// whole words, taken left to right, with no bundling and no "--name=value".
//
//	var Tool = options.Define("tool 1.0", command.Command{Name: "tool", Run: run})
//
//	func run(call *command.Call) error {
//		var output string
//		err := options.Parse(call, options.String(&output, "-o", "--output"))
//		...
//	}
package options

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
)

// An Option is one row of a command's table.
type Option struct {
	names []string // none for the operands
	takes arity
	apply func(values []string) error
}

type arity uint8

const (
	takesNothing arity = iota
	takesValue
	takesRest
)

// Do calls act for an option that takes no value. Return [ErrDone] to end the command there.
func Do(act func() error, names ...string) Option {
	return Option{names, takesNothing, func([]string) error { return act() }}
}

// Set stores a fixed value, for an option that takes none.
func Set[T any](target *T, value T, names ...string) Option {
	return Do(func() error { *target = value; return nil }, names...)
}

// Flag sets target to true.
func Flag(target *bool, names ...string) Option { return Set(target, true, names...) }

// Value calls use with the word after the option. Its error becomes a usage
// error, after the name of the option.
func Value(use func(value string) error, names ...string) Option {
	return Option{names, takesValue, func(values []string) error { return use(values[0]) }}
}

// String stores the word after the option. The last one wins.
func String(target *string, names ...string) Option {
	return Value(func(value string) error { *target = value; return nil }, names...)
}

// List appends the word after the option, which may be repeated.
func List(target *[]string, names ...string) Option {
	return Value(func(value string) error { *target = append(*target, value); return nil }, names...)
}

// Rest stores all the words after the option, and so ends the parse.
func Rest(target *[]string, names ...string) Option {
	return Option{names, takesRest, func(values []string) error { *target = values; return nil }}
}

// Operand calls use, in its turn, for each word that is no option or follows "--".
func Operand(use func(word string) error) Option { return Value(use) }

// Operands appends each word that is no option or follows "--".
func Operands(target *[]string) Option { return List(target) }

// Parse applies table to the arguments of call. Unless the table has them
// itself, it also knows -h, --help, -V and --version. Return its error
// unchanged from a command made by [Define].
func Parse(call *command.Call, table ...Option) error {
	table = append(slices.Clip(table),
		Do(func() error { return errHelp }, "-h", "--help"),
		Do(func() error { return errVersion }, "-V", "--version"))
	operands := slices.IndexFunc(table, func(o Option) bool { return len(o.names) == 0 })
	optionsEnded := false
	for words := call.Args[1:]; len(words) > 0; {
		word := words[0]
		words = words[1:]
		row := slices.IndexFunc(table, func(o Option) bool { return slices.Contains(o.names, word) })
		var err error
		switch {
		case row >= 0 && !optionsEnded:
			words, err = table[row].take(word, words)
		case word == "--" && !optionsEnded:
			optionsEnded = true
		case len(word) > 1 && word[0] == '-' && !optionsEnded:
			err = unknown(word, table)
		case operands < 0:
			err = Usagef("unexpected argument %s", diag.Quote(word))
		default:
			err = table[operands].apply([]string{word})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take applies the option, written as name, and returns the words that it leaves.
func (o Option) take(name string, words []string) (rest []string, err error) {
	switch o.takes {
	case takesNothing:
		return words, o.apply(nil)
	case takesRest:
		return nil, o.apply(words)
	}
	if len(words) == 0 {
		return nil, Usagef("%s needs a value", name)
	}
	if err = o.apply(words[:1]); err != nil && !errors.Is(err, ErrDone) {
		err = Usagef("%s: %w", name, err)
	}
	return words[1:], err
}

func unknown(word string, table []Option) error {
	var names []string
	for _, option := range table {
		if name, value, _ := strings.Cut(word, "="); option.takes == takesValue && slices.Contains(option.names, name) {
			return Usagef("unknown option %s; write it as two words: %s %s", diag.Quote(word), name, value)
		}
		names = append(names, option.names...)
	}
	// Every short option is one edit from every other, so only their case is worth a hint.
	names = slices.DeleteFunc(names, func(name string) bool { return len(name) <= 2 && !strings.EqualFold(name, word) })
	return Usagef("unknown option %s%s", diag.Quote(word), diag.DidYouMean(word, slices.Values(names)))
}

// Usagef returns an error in the command line. [Define] adds the usage line to it.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }
