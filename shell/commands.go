package shell

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/shell/builtin"
	"efiloader/shell/interp"
)

// builtIns returns every built-in command but those of the language.
func (s *session) builtIns() []*command.Command {
	version := Name + " " + s.Version
	own := []*command.Command{
		{Name: "clear", Summary: "clear the screen", Example: "clear", Run: s.clear},
		{Name: Name, Summary: "run a script, in any mode", Usage: usage, Example: Name + " --ports kaem.amd64"},
		{Name: "help", Summary: "list the commands, or explain some", Usage: "[COMMAND...]", Example: "help hexdump", Run: s.help},
		{Name: "history", Summary: "list the lines typed so far", Example: "history > session.kaem", Run: s.history},
		{Name: "resume", Summary: "carry on a failed script from the line that failed", Example: "resume", Run: s.resume},
		{Name: "time", Summary: "run a command and print how long it took", Usage: "COMMAND [ARG...]", Example: "time sha256sum kaem.run", Run: s.time},
	}
	for i, cmd := range own {
		own[i] = options.Define(version, *cmd)
	}
	return slices.Concat(s.Commands, own, builtin.Commands(version))
}

func (s *session) clear(call *command.Call) error {
	err := options.Parse(call)
	if err == nil {
		s.console.Clear()
	}
	return err
}

func (s *session) history(call *command.Call) error {
	err := options.Parse(call)
	if lines := s.editor.History.Lines(); err == nil && len(lines) > 0 {
		_, err = io.WriteString(call.Stdout, strings.Join(lines, "\n")+"\n")
	}
	return err
}

func (s *session) time(call *command.Call) error {
	if len(call.Args) == 1 {
		return options.Usagef("no command is named")
	}
	if strings.HasPrefix(call.Args[1], "-") {
		return options.Parse(call)
	}
	timed := *call
	timed.Args = call.Args[1:]
	began := s.Now()
	err := interp.RunCommand(&timed)
	fmt.Fprintf(call.Stderr, "%s took %.3f s\n", timed.Args[0], s.Now().Sub(began).Seconds())
	return err
}

// A topic is one group of commands in the help.
type topic struct {
	title    string
	commands []*command.Command
}

func (s *session) topics() []topic {
	var ports []*command.Command
	for _, port := range s.Ports {
		ports = append(ports, port.Command)
	}
	builtIns := slices.SortedFunc(slices.Values(s.commands), func(a, b *command.Command) int { return strings.Compare(a.Name, b.Name) })
	return []topic{{"The language", interp.Builtins()}, {"Built-in commands", builtIns}, {"Ports of the stage0 tools", ports}}
}

func (s *session) commandNames() iter.Seq[string] {
	var names []string
	for _, topic := range s.topics() {
		for _, cmd := range topic.commands {
			names = append(names, cmd.Name)
		}
	}
	return slices.Values(names)
}

func (s *session) help(call *command.Call) error {
	var names []string
	if err := options.Parse(call, options.Operands(&names)); err != nil {
		return err
	}
	var text strings.Builder
	if len(names) == 0 {
		s.listCommands(&text)
	}
	for _, name := range names {
		if !s.explain(&text, name) {
			return fmt.Errorf("there is no command %s%s", diag.Quote(name), diag.DidYouMean(name, s.commandNames()))
		}
	}
	_, err := io.WriteString(call.Stdout, text.String())
	return err
}

func (s *session) listCommands(text io.Writer) {
	for _, topic := range s.topics() {
		fmt.Fprintf(text, "%s:\n", topic.title)
		for _, cmd := range topic.commands {
			fmt.Fprintf(text, "  %-14s %s\n", cmd.Name, cmd.Summary)
		}
	}
	io.WriteString(text, `
"help COMMAND" gives its options and an example. The name of a program or of a
.kaem script runs it. NAME=VALUE sets a variable, and ${NAME} reads it.
"> FILE" and ">> FILE" redirect output. Tab completes, Up recalls, Ctrl-R
searches, and Ctrl-C stops.
`)
}

func (s *session) explain(text io.Writer, name string) (found bool) {
	for _, topic := range s.topics() {
		for _, cmd := range topic.commands {
			if cmd.Name == name {
				fmt.Fprintf(text, "%s: %s\n\nusage: %s\n\nexample: %s\n", name, cmd.Summary, strings.TrimSpace(name+" "+cmd.Usage), cmd.Example)
				return true
			}
		}
	}
	return false
}
