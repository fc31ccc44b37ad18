package shell

import (
	"efiloader/command"
)

// RunTool runs one port as a program of its own, with config.Args and no
// status line or summary. What the port starts is found as a script finds it.
// It does not print the error that it returns.
func RunTool(config Config, tool *command.Command) error {
	s := newSession(config)
	call := &command.Call{
		Args: append([]string{tool.Name}, s.Args...), Vars: s.Vars, Dir: s.Dir,
		Stdin: s.Stdin, Stdout: s.Stdout, Stderr: s.Stderr,
	}
	s.isTool, s.commands = true, nil // The original has none of the shell's commands.
	s.progress = newProgress(s.console, s.Now)
	starter{session: s}.attach(call)
	return tool.Run(call)
}
