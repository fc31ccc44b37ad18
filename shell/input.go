package shell

import (
	"bufio"
	"io"
	"strings"

	"efiloader/shell/lineedit"
)

// An input is standard input for the prompt, and for ports and built-ins: the
// lines typed at the terminal, or else the session's Stdin.
type input struct {
	session  *session
	atPrompt bool
	piped    *bufio.Reader
	typed    strings.Reader
}

func (in *input) pipe() *bufio.Reader {
	if in.piped == nil {
		in.piped = bufio.NewReader(in.session.Stdin)
	}
	return in.piped
}

func (in *input) readLine(prompt string, editor *lineedit.Editor) (string, error) {
	if in.session.console.HasKeys() {
		return editor.ReadLine(prompt)
	}
	line, err := in.pipe().ReadString('\n')
	if line == "" {
		return "", err
	}
	line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF")
	in.session.console.Log.Write([]byte(prompt + line + "\n"))
	return line, nil
}

func (in *input) Read(p []byte) (int, error) {
	if !in.session.console.HasKeys() {
		return in.pipe().Read(p)
	}
	if in.typed.Len() == 0 {
		line, err := in.readLine("", &lineedit.Editor{Console: in.session.console})
		if err != nil {
			return 0, err
		}
		in.typed.Reset(line + "\n")
	}
	return in.typed.Read(p)
}

// forPrograms is standard input for a program, which must not swallow commands that are piped in.
func (in *input) forPrograms() io.Reader {
	if in.atPrompt && !in.session.console.HasKeys() {
		return strings.NewReader("")
	}
	return in.session.Stdin
}
