package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/console"
	"efiloader/shell/interp"
	"efiloader/shell/syntax"
	"efiloader/vfs"
)

// Name is what the application calls itself.
const Name = "efiloader"

const (
	synopsis = "[--ports | --cross-check] [--log FILE] [--prompt] [-c COMMAND | SCRIPT [ARG...]]"
	usage    = synopsis + `
  --ports        serve each known stage0 program with its port
  --cross-check  run each image and its port, and compare what they make
  --log FILE     keep the whole transcript in FILE
  --prompt       end at the prompt; with no script named, run none
  -c COMMAND     run COMMAND, not a script
  -h, --help     print this text
  -V, --version  print the version
With no script it runs \kaem.amd64, else \kaem.run, else it shows the prompt.`
)

// A mode says what is done with a program that has a port.
type mode int

const (
	useImages mode = iota
	usePorts
	useBoth
)

// arguments are the application's own.
type arguments struct {
	mode          mode
	log           string
	command       *string
	script        []string // its name, and then its arguments
	prompt        bool
	help, version bool
}

func optionNames() []string {
	return []string{"--ports", "--cross-check", "--log", "--prompt", "-c", "--help", "--version"}
}

func parseArguments(words []string) (a arguments, err error) {
	fail := func(format string, args ...any) (arguments, error) {
		return arguments{}, fmt.Errorf("%s\nusage: %s %s", fmt.Sprintf(format, args...), Name, synopsis)
	}
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		option := words[0]
		words = words[1:]
		switch option {
		case "--ports", "--cross-check":
			wanted := usePorts
			if option == "--cross-check" {
				wanted = useBoth
			}
			if a.mode != useImages && a.mode != wanted {
				return fail("--ports and --cross-check exclude each other")
			}
			a.mode = wanted
		case "--log", "-c":
			if len(words) == 0 || option == "--log" && (words[0] == "" || slices.Contains(optionNames(), words[0])) {
				return fail("%s needs a value", option)
			}
			if option == "-c" {
				a.command = &words[0]
			} else {
				a.log = words[0]
			}
			words = words[1:]
		case "--prompt":
			a.prompt = true
		case "-h", "--help":
			a.help = true
		case "-V", "--version":
			a.version = true
		case "--":
			a.script, words = words, nil
		default:
			return fail("unknown option %s%s", diag.Quote(option), diag.DidYouMean(option, slices.Values(optionNames())))
		}
	}
	if a.script = append(a.script, words...); a.command != nil && len(a.script) > 0 {
		return fail("unexpected argument %s; put the whole command of -c in quotes", diag.Quote(a.script[0]))
	}
	return a, nil
}

// answer prints the help or the version, if either is asked for.
func (a arguments) answer(out io.Writer, version string) bool {
	if a.help {
		fmt.Fprintf(out, "usage: %s %s\n", Name, usage)
	} else if a.version {
		fmt.Fprintln(out, Name, version)
	}
	return a.help || a.version
}

// work returns what there is to run, or nil.
func (a arguments) work(dir vfs.Dir) func(*command.Call) error {
	script := a.script
	switch {
	case a.help, a.version:
		return nil
	case a.command != nil:
		return func(call *command.Call) error { return interp.New(call, syntax.Own).RunText("-c", *a.command) }
	case len(script) == 0 && a.prompt:
		return nil
	case len(script) == 0:
		names := []string{"/kaem.amd64", "/kaem.run"}
		found := slices.IndexFunc(names, func(name string) bool {
			_, err := dir.Stat(name)
			return !errors.Is(err, fs.ErrNotExist)
		})
		if found < 0 {
			return nil
		}
		if script = names[found : found+1]; dir.Path == "/" {
			script[0] = script[0][1:]
		}
	}
	return func(call *command.Call) error { return runScript(call, script) }
}

func runScript(call *command.Call, script []string) error {
	if isImageName(script[0]) {
		return fmt.Errorf("%s: this is a program, not a script; to start it, write -c %s",
			script[0], syntax.Quote(strings.Join(script, " ")))
	}
	runner := interp.New(call, syntax.Own)
	runner.Args = script[1:]
	return runner.RunFile(script[0])
}

// configure applies the options. A nested run inherits the mode and the log, unless it names its own.
func (st starter) configure(a arguments, dir vfs.Dir) (starter, error) {
	if a.mode != useImages {
		st.mode = a.mode
	}
	if a.log == "" {
		return st, nil
	}
	if a.logHidesInput(dir) {
		return st, fmt.Errorf("--log %s would replace a script or a program; name the log first, as in --log run.log %[1]s", a.log)
	}
	log, err := console.NewLog(dir, a.log, st.console.Log)
	if err == nil {
		st.console.Log = log
	}
	return st, err
}

// logHidesInput catches "--log build.kaem", where the name of the log was left out.
func (a arguments) logHidesInput(dir vfs.Dir) bool {
	if len(a.script) > 0 && vfs.Fold(dir.Resolve(a.script[0])) == vfs.Fold(dir.Resolve(a.log)) {
		return true
	}
	_, err := dir.Stat(a.log)
	return err == nil && (isImageName(a.log) || isScriptName(a.log))
}

// invoke is the application started by one of its own scripts.
func (st starter) invoke(call *command.Call) error {
	a, err := parseArguments(call.Args[1:])
	if err != nil || a.answer(call.Stdout, st.Version) {
		return err
	}
	if a.prompt {
		return errors.New("--prompt is only for the start of the application")
	}
	work := a.work(call.Dir)
	if work == nil {
		return errors.New(`no script is named, and there is no \kaem.amd64 or \kaem.run`)
	}
	outerLog := st.console.Log
	if st, err = st.configure(a, call.Dir); err != nil {
		return err
	}
	st.attach(call)
	err = work(call)
	if st.console.Log != outerLog {
		if err != nil {
			st.console.Log.WriteOwn(err.Error() + "\n")
		}
		if stored := st.console.Log.Store(); err == nil {
			err = stored
		}
		st.console.Log = outerLog
	}
	return err
}
