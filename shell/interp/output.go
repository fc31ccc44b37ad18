package interp

import (
	"bufio"
	"errors"
	"io"

	"efiloader/command"
	"efiloader/shell/syntax"
	"efiloader/vfs"
)

// An output gathers what the language's own commands print, until something
// else may print too. After an error it drops text until it is flushed.
type output struct {
	to      io.Writer
	pending []byte
	err     error
}

const outputBuffer = 16 << 10

// line prints words with spaces between them.
func (r *Runner) line(before string, words []string, after string) {
	o := &r.out
	if len(o.pending) >= outputBuffer {
		o.err = o.flush()
	}
	o.to = r.call.Stdout
	o.pending = append(o.pending, before...)
	for i, word := range words {
		if i > 0 {
			o.pending = append(o.pending, ' ')
		}
		o.pending = append(o.pending, word...)
	}
	o.pending = append(append(o.pending, after...), '\n')
}

func (o *output) flush() error {
	err := o.err
	if err == nil && len(o.pending) > 0 {
		_, err = o.to.Write(o.pending)
	}
	o.pending, o.err = o.pending[:0], nil
	return err
}

func (r *Runner) trace(args []string) {
	after := ""
	if r.dialect == syntax.Kaem {
		after = " "
	}
	r.line(" +> ", args, after)
}

// A redirection is the file that takes a command's output. It remembers a
// failed write, which a program may have ignored, until Close.
type redirection struct {
	buffer  *bufio.Writer
	name    string
	isEmpty bool
	store   func() error
	discard func()
}

func redirect(dir vfs.Dir, name string, appends bool) (*redirection, error) {
	if name == "" {
		return nil, fatalf("the name of the output file is empty")
	}
	if appends {
		file, err := dir.Append(name)
		if err != nil {
			return nil, languageError{error: err}
		}
		return &redirection{bufio.NewWriter(file), name, true, file.Close, func() { file.Close() }}, nil
	}
	draft, err := dir.Create(name, 0o666)
	if err != nil {
		return nil, languageError{error: err}
	}
	return &redirection{bufio.NewWriter(draft), name, true, draft.Commit, draft.Discard}, nil
}

func (r *redirection) Write(p []byte) (int, error) {
	r.isEmpty = r.isEmpty && len(p) == 0
	return r.buffer.Write(p)
}

// didNotGetToWork tells a mistyped command, which must not empty the file of its
// redirection, from a program or a script that ran and had nothing to print.
func didNotGetToWork(err error) bool {
	_, ran := err.(*ExitError)
	return err != nil && !ran && !isFailure(err)
}

func (r *redirection) Close() error {
	err := r.buffer.Flush()
	if err == nil {
		err = r.store()
	} else {
		r.discard()
	}
	if err == nil {
		return nil
	}
	if _, named := errors.AsType[*vfs.Error](err); !named {
		err = &vfs.Error{Name: r.name, Err: err}
	}
	return command.Abort(err)
}
