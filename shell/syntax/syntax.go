// Package syntax parses the kaem language, one command at a time. It runs
// nothing and knows no variable's value.
package syntax

import (
	"errors"
	"io"

	"efiloader/internal/diag"
)

// A Dialect is one of the ways to read a script.
type Dialect int

const (
	// Own is the application's: kaem with backslashes in paths, redirection,
	// and commands after "then" and "else".
	Own Dialect = iota
	// Kaem is upstream's full kaem, where every backslash is an escape.
	Kaem
	// Optional is kaem-optional: words, quotes, comments and continued lines.
	Optional
)

// A Keyword is a first word that gives a script its structure.
type Keyword int

const (
	None Keyword = iota
	If
	Then
	Else
	Fi
)

// A Command is one or more words. A keyword is still the first of them.
type Command struct {
	Keyword Keyword
	Words   []Word
	// Redirect says what becomes of standard output, and Target names the file.
	Redirect Redirect
	Target   Word
	// Start and End are the command's offsets in the file.
	Start, End int
}

// A Redirect is ">", ">>" or neither.
type Redirect int

const (
	NoRedirect Redirect = iota
	Replace
	Append
)

// A Word is text with its quotes and escapes gone. It is never empty.
type Word struct {
	Text  string
	Parts []Part // nil if there is nothing to expand
}

// A Part is a piece of a word.
type Part struct {
	Kind    PartKind
	Text    string // the literal, or the variable's name
	Default string // for a variable that is not set
}

// A PartKind tells literal text, "${NAME}" and "$@" apart.
type PartKind int

const (
	Literal PartKind = iota
	Variable
	Arguments
)

// incomplete is the cause of an error that more lines could mend.
type incomplete string

func (i incomplete) Error() string { return string(i) }

// IsIncomplete reports whether the text ended inside a quote, an "if" or a
// continued line, so that a prompt should ask for more.
func IsIncomplete(err error) bool {
	_, ok := errors.AsType[incomplete](err)
	return ok
}

// Check returns the first error in a script of the application's dialect. warnings may be nil.
func Check(file *diag.File, warnings *diag.Warnings) error {
	parser := NewParser(file, Own)
	parser.Warnings = warnings
	for {
		if _, err := parser.Next(); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}
