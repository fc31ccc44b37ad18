// Package kaem holds the ports of stage0's two script runners.
package kaem

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/shell/interp"
	"efiloader/shell/syntax"
)

// Kaem is the port of kaem 1.7.0.
var Kaem = options.Define("kaem version 1.7.0", command.Command{
	Name:    "kaem",
	Summary: "run a script exactly as upstream's kaem reads it",
	Usage: `[OPTION...] [-- ARG...]
  -f, --file FILE    the script (default kaem.run)
  -v, --verbose      print each command before it runs
  --strict           stop when a command fails (the default)
  --non-strict       go on when a command fails
  -i, --init-mode    inherit no variables
  --warn             say that "set -a" does nothing
  --show-exit-codes  print the status of each program
  --fuzz             start no program, and count each as failed`,
	Example: "kaem --verbose --file kaem.run",
	Run:     runKaem,
})

func runKaem(call *command.Call) error {
	var (
		script                       = "kaem.run"
		verbose, lenient, warn, bare bool
		args                         []string
		children                     = starter{start: call.Start}
	)
	err := options.Parse(call,
		options.String(&script, "-f", "--file"),
		options.Flag(&verbose, "-v", "--verbose"),
		options.Set(&lenient, false, "--strict"),
		options.Flag(&lenient, "--non-strict"),
		options.Flag(&bare, "-i", "--init-mode"),
		options.Flag(&warn, "--warn"),
		options.Flag(&children.showsStatus, "--show-exit-codes"),
		options.Flag(&children.refuses, "--fuzz"),
		options.Rest(&args, "--"),
		options.Operand(func(word string) error {
			return options.Usagef("unexpected argument %q; to run a script, write --file %s", word, word)
		}))
	if err != nil {
		return err
	}

	own := *call
	if bare {
		own.Vars = nil
	}
	if _, ok := own.Lookup("SHELL"); !ok {
		own.Vars = slices.Concat([]string{"SHELL=" + call.Args[0]}, own.Vars)
	}
	own.SearchPath, own.Start = defaultPath(&own), children.run

	runner := interp.New(&own, syntax.Kaem)
	runner.Verbose, runner.Lenient, runner.Warn = verbose, lenient, warn
	if args != nil {
		runner.Args = append([]string{"--"}, args...)
	}
	return runScript(runner, script, call.Stderr)
}

// runScript reports a failed program with the words of the originals, which people search logs for.
func runScript(runner *interp.Runner, script string, stderr io.Writer) error {
	err := runner.RunFile(script)
	if failure, ok := err.(*interp.Failure); ok && !runner.Exited() {
		if exit, ok := failure.Cause.(*interp.ExitError); ok {
			fmt.Fprintf(stderr, "Subprocess error %d\n", uint64(command.StatusOf(exit)))
		}
	}
	return err
}

func defaultPath(call *command.Call) string {
	if user, ok := call.Lookup("LOGNAME"); ok {
		return "/home/" + user + "/bin:/usr/local/bin:/usr/bin:/bin:/usr/local/games:/usr/games"
	}
	return "/root/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
}

// A starter starts kaem's children as its options say.
type starter struct {
	start                func(*command.Call) error
	refuses, showsStatus bool
}

func (s *starter) run(call *command.Call) error {
	if s.refuses {
		return &interp.ExitError{Name: call.Args[0], Cause: command.Status(1)}
	}
	err := s.start(call)
	if s.showsStatus && !errors.Is(err, interp.ErrNoProgram) {
		fmt.Fprintf(call.Stderr, "\n%s normal termination, exit status = %d\n\n\n", call.Args[0], uint64(command.StatusOf(err)))
	}
	return err
}

// Optional is the port of kaem-optional, the seed's script runner.
var Optional = options.Define("kaem-optional 1.9.1", command.Command{
	Name:    "kaem-optional",
	Summary: "run a plain list of commands, as the seed does",
	Usage:   "[SCRIPT]\n  The default is kaem.amd64.",
	Example: `kaem-optional amd64\mescc-tools-mini-kaem.kaem`,
	Run:     runOptional,
})

func runOptional(call *command.Call) error {
	var scripts []string
	if err := options.Parse(call, options.Operands(&scripts)); err != nil {
		return err
	}
	if len(scripts) > 1 {
		return options.Usagef("more than one script is named")
	}
	own := *call
	own.Start = func(child *command.Call) error {
		// The original searches no PATH: a bare name is a file in the working directory.
		if name := child.Args[0]; !strings.ContainsAny(name, `/\`) {
			if info, err := child.Dir.Stat(name); err == nil && !info.IsDir() {
				child.Args[0] = "./" + name
			}
		}
		return call.Start(child)
	}
	runner := interp.New(&own, syntax.Optional)
	runner.Verbose = true
	return runScript(runner, append(scripts, "kaem.amd64")[0], call.Stderr)
}
