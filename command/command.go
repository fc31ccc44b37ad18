// Package command defines a command that runs alike in firmware and on the
// host: a function over arguments, variables, streams and a file system.
package command

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"efiloader/vfs"
)

// A Command is a port of a stage0 tool, or a built-in of the shell.
type Command struct {
	Name    string
	Summary string // one line, in lower case, without a full stop
	Usage   string // what follows the name on a command line, then optional lines on the options
	Example string // a whole command line

	// Run returns nil for status 0. It does not print the error that it
	// returns: the caller does, after the command's name.
	Run func(*Call) error
}

// A Call is one run of a command or a program.
type Call struct {
	Args   []string // Args[0] is the name as typed
	Vars   []string // NAME=value
	Dir    vfs.Dir
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer

	// Start runs another program for this one, as the shell would run
	// Args: an image or a process if the name is a path or is on the PATH
	// of Vars, else a port. It fills in the Start of the new call.
	Start func(*Call) error
	// IsPort, unless nil, reports whether Start would serve a call with a
	// port alone, and start no program.
	IsPort func(*Call) bool
	// SearchPath is where Start looks if Vars holds no PATH.
	SearchPath string
	// Origin is the line of a script that makes the call, if any does.
	Origin Origin
}

// An Origin is a line of a script that has Lines lines in all.
type Origin struct {
	Script      string
	Line, Lines int
}

// Lookup returns the value of a variable.
func (c *Call) Lookup(name string) (value string, ok bool) {
	for _, variable := range c.Vars {
		if key, value, _ := strings.Cut(variable, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// A Status is a failure that has nothing more to say than its number.
type Status uint64

func (s Status) Error() string { return "status " + strconv.FormatUint(uint64(s), 10) }

// WithStatus gives err a status other than 1, and keeps its message.
func WithStatus(status Status, err error) error { return &statusError{status, err} }

type statusError struct {
	status Status
	cause  error
}

func (e *statusError) Error() string   { return e.cause.Error() }
func (e *statusError) Unwrap() []error { return []error{e.status, e.cause} }

// StatusOf is the exit status that a result of [Command.Run] stands for.
func StatusOf(err error) Status {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[Status](err); ok {
		return status
	}
	return 1
}

// Report prints a command's failure, unless it is a bare [Status].
func Report(w io.Writer, name string, err error) {
	if _, silent := err.(Status); err != nil && !silent {
		fmt.Fprintf(w, "%s: %v\n", name, err)
	}
}
