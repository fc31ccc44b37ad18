package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/syntax"
)

// Builtins describes the commands of the language, for help. They have no Run.
func Builtins() []*command.Command {
	return []*command.Command{
		{Name: "alias", Summary: "let one word stand for several, or list the aliases", Usage: "[NAME=TEXT]", Example: `alias CC="M2-Mesoplanet -A amd64 -f"`},
		{Name: "cd", Summary: "change the working directory", Usage: "DIR", Example: `cd \EFI\BOOT`},
		{Name: "echo", Summary: "print a line", Usage: "[WORD...]", Example: `echo "7F 45 4C 46" > magic.hex0`},
		{Name: "exec", Summary: "run a command and end the script with its status", Usage: "COMMAND [ARG...]", Example: "exec echo done"},
		{Name: "exit", Summary: "end the script, or leave the prompt", Usage: "[STATUS]", Example: "exit 1"},
		{Name: "if", Summary: "run commands only if another succeeds", Usage: "COMMAND; then COMMAND...; [else COMMAND...;] fi", Example: "if match a a; then echo same; else echo different; fi"},
		{Name: "pwd", Summary: "print the working directory", Example: "pwd"},
		{Name: "set", Summary: "stop at a failure (e) or trace commands (x); + turns either off", Usage: "[-e|+e] [-x|+x]", Example: "set -x"},
		{Name: "unset", Summary: "remove variables, which NAME=VALUE sets and ${NAME} reads", Usage: "NAME...", Example: "unset TMPDIR"},
	}
}

// A languageError comes from one of the language's own commands. It is a
// fault in the script, so it is not an answer for "if".
type languageError struct {
	error
	fatal bool // even to a lenient script
}

func (e languageError) Unwrap() error { return e.error }

func fatalf(format string, args ...any) error {
	return languageError{fmt.Errorf(format, args...), true}
}

func isLanguageError(err error) bool {
	_, ok := err.(languageError)
	return ok
}

func (r *Runner) builtin(args []string) (known bool, err error) {
	switch name, operands := args[0], args[1:]; name {
	case "alias":
		err = r.alias(operands)
	case "cd":
		err = r.cd(operands)
	case "echo":
		r.line("", operands, "")
	case "pwd":
		if err = r.cd([]string{"."}); err == nil { // The host's own directory has no path until then.
			r.line(r.call.Dir.Path, nil, "")
		}
	case "set":
		err = r.set(operands)
	case "unset":
		for _, name := range operands {
			r.vars.remove(name)
		}
	case "exit":
		if r.dialect != syntax.Own {
			return false, nil
		}
		err = r.exit(operands)
	default:
		return false, nil
	}
	return true, err
}

func (r *Runner) alias(operands []string) error {
	if len(operands) == 0 {
		for _, entry := range r.aliases.list() {
			r.line(entry, nil, "")
		}
		return nil
	}
	if !strings.Contains(operands[0], "=") {
		r.line("", operands, " ")
		return nil
	}
	entry := strings.Join(operands, " ")
	if name, text, _ := strings.Cut(entry, "="); name == "" || text == "" {
		return fatalf("alias: %s needs both a name and a text", diag.Quote(entry))
	}
	return r.aliases.set(entry)
}

func (r *Runner) cd(operands []string) error {
	if len(operands) == 0 || operands[0] == "" {
		return languageError{error: errors.New("cd: no directory is named")}
	}
	if len(operands) > 1 && r.dialect == syntax.Own {
		return fatalf("cd: more than one directory is named; quote a name that has spaces")
	}
	dir, err := r.call.Dir.Chdir(operands[0])
	if err != nil {
		return languageError{error: fmt.Errorf("cd: %w", err)}
	}
	r.call.Dir = dir
	return nil
}

func (r *Runner) set(operands []string) error {
	if len(operands) == 0 || operands[0] == "" {
		return languageError{error: errors.New("set: no option is given; NAME=VALUE sets a variable")}
	}
	isKaem := r.dialect == syntax.Kaem
	if isKaem {
		operands = operands[:1]
	}
	for _, operand := range operands {
		if !isKaem && !strings.HasPrefix(operand, "-") && !strings.HasPrefix(operand, "+") {
			return fatalf("set: %s is no option; NAME=VALUE sets a variable", diag.Quote(operand))
		}
		on := isKaem || operand[0] == '-' // kaem does not look at the sign
		for _, letter := range operand[1:] {
			switch letter {
			case 'e':
				r.Lenient = !on
			case 'x':
				if r.Verbose = on; isKaem {
					r.line(" +> set -", nil, operand[1:])
				}
			case 'a':
				if r.Warn {
					r.line("set -a changes nothing: every variable is always exported", nil, "")
				}
			default:
				return fatalf("set: unknown option %q; there are a, e and x", letter)
			}
		}
	}
	return nil
}

func (r *Runner) exit(operands []string) error {
	var status uint64
	if len(operands) > 0 {
		var err error
		if status, err = strconv.ParseUint(operands[0], 10, 64); err != nil || len(operands) > 1 {
			return fatalf("exit: %s is no status", diag.Quote(strings.Join(operands, " ")))
		}
	}
	if r.exited = true; status != 0 {
		return &ExitError{"exit", command.Status(status)}
	}
	return nil
}

// RunCommand runs call.Args as they are, be they one of the language's commands or any other.
func RunCommand(call *command.Call) error {
	r := New(call, syntax.Own)
	if known, err := r.builtin(call.Args); known {
		return errors.Join(err, r.out.flush())
	}
	return call.Start(call)
}
