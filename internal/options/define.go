package options

import (
	"errors"
	"fmt"
	"strings"

	"efiloader/command"
)

// ErrDone ends a command early with status 0.
var ErrDone = errors.New("done")

var (
	errHelp    = errors.New("help was asked for")
	errVersion = errors.New("the version was asked for")
)

// Define completes a command whose Run calls [Parse]: it answers --help from
// the command's fields and --version with the line given, and follows a usage
// error with the first line of Usage.
func Define(version string, cmd command.Command) *command.Command {
	run := cmd.Run
	cmd.Run = func(call *command.Call) error {
		// Only the command's own errors count, so nothing is unwrapped:
		// a script must not end well because of what a command in it returned.
		err := run(call)
		switch err {
		case ErrDone:
			return nil
		case errHelp:
			_, err = fmt.Fprintf(call.Stdout, "%s: %s\n\nusage: %s %s\n\nexample: %s\n",
				cmd.Name, cmd.Summary, cmd.Name, strings.TrimRight(cmd.Usage, "\n"), cmd.Example)
		case errVersion:
			_, err = fmt.Fprintln(call.Stdout, version)
		}
		if _, ok := err.(usageError); ok {
			synopsis, _, _ := strings.Cut(cmd.Usage, "\n")
			return fmt.Errorf("%w\nusage: %s %s", err, cmd.Name, synopsis)
		}
		return err
	}
	return &cmd
}
