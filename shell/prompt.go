package shell

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/console"
	"efiloader/shell/interp"
	"efiloader/shell/lineedit"
	"efiloader/shell/syntax"
)

// typed names the source of commands from the prompt, in a syntax error.
const typed = "input"

// prompt reads and runs commands until the user leaves. Its result is that of
// the last command, unless a script that failed at the start is still unmended.
func (s *session) prompt(call *command.Call, result error) error {
	runner := interp.New(call, syntax.Own)
	s.stdin.atPrompt = true
	s.editor.Complete = func(before string) lineedit.Completion { return s.complete(runner, before) }
	s.loadHistory()
	if s.console.HasKeys() {
		s.console.Say(console.Normal, fmt.Sprintf(`%s %s. "help" lists the commands.`, Name, s.Version))
	}
	defer s.console.Log.Store()

	for offered := (*stoppedRun)(nil); ; {
		if s.stopped != offered {
			offered = s.stopped
			s.offerResume(runner)
		}
		text, err := s.readCommand(runner)
		switch {
		case errors.Is(err, command.ErrInterrupted), err == nil && strings.TrimSpace(text) == "":
			continue
		case err != nil, strings.TrimSpace(text) == "exit":
			if s.stopped != nil && s.stopped.atBoot && s.stopped.failure != nil {
				return s.stopped.failure
			}
			return result
		}
		result = s.run(false, func() error {
			s.console.StartPaging()
			return runner.RunText(typed, text)
		})
		if runner.Exited() {
			return result
		}
		s.noteStop(result)
	}
}

// readCommand reads lines until they make a whole command.
func (s *session) readCommand(runner *interp.Runner) (string, error) {
	prompt := Name + " " + runner.Dir().Path + "> "
	for text := ""; ; prompt = "> " {
		line, err := s.stdin.readLine(prompt, &s.editor)
		if err == io.EOF && text != "" {
			return text, nil // Running it says what is missing.
		}
		if err != nil {
			return "", err
		}
		s.remember(line)
		text += endPath(line) + "\n"
		if !syntax.IsIncomplete(syntax.Check(&diag.File{Text: []byte(text)}, nil)) {
			return text, nil
		}
	}
}

// endPath keeps the backslash of "ls EFI\" from continuing the line.
func endPath(line string) string {
	before, ok := strings.CutSuffix(line, `\`)
	if ok && before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\"\\") {
		return line + `\`
	}
	return line
}

// historyFile is beside the file of arguments. It is used only if the user
// has created it: nothing is written to a volume unasked.
func (s *session) historyFile() string {
	if s.ArgsFile == "" {
		return ""
	}
	name := strings.TrimSuffix(s.ArgsFile, command.BaseName(s.ArgsFile)) + Name + ".history"
	if _, err := s.Dir.Stat(name); err != nil {
		return ""
	}
	return name
}

func (s *session) loadHistory() {
	if name := s.historyFile(); name != "" {
		if file, err := diag.Read(s.Dir, name); err == nil {
			for line := range strings.Lines(string(file.Text)) {
				s.editor.History.Add(strings.TrimRight(line, "\r\n"))
			}
		}
	}
}

func (s *session) remember(line string) {
	if !s.editor.History.Add(line) {
		return
	}
	if name := s.historyFile(); name != "" {
		// A volume that is full or read-only must not get in the way of the command.
		_ = s.Dir.WriteFile(name, []byte(strings.Join(s.editor.History.Lines(), "\n")+"\n"), 0o666)
	}
}
