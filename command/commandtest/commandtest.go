// Package commandtest runs commands in tests.
package commandtest

import (
	"strings"

	"efiloader/command"
	"efiloader/vfs"
)

// A Result is what a user would see of one run. Stderr includes the error.
type Result struct {
	Status         command.Status
	Stdout, Stderr string
}

// Run runs a command in dir, with no variables and empty input.
func Run(cmd *command.Command, dir vfs.Dir, args ...string) Result {
	var stdout, stderr strings.Builder
	err := cmd.Run(&command.Call{
		Args:   append([]string{cmd.Name}, args...),
		Dir:    dir,
		Stdin:  strings.NewReader(""),
		Stdout: &stdout,
		Stderr: &stderr,
	})
	command.Report(&stderr, cmd.Name, err)
	return Result{command.StatusOf(err), stdout.String(), stderr.String()}
}
