package shell

import (
	"fmt"
	"iter"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/shell/interp"
	"efiloader/vfs"
)

// A target is what a command's name means. At most one field is set.
type target struct {
	path    string // a file, resolved
	builtIn *command.Command
	port    *command.Port
}

// find looks a name up. A file that is named by a path, or is on PATH, always
// comes before a port, so that a bootstrap runs what it has just built.
func (st starter) find(call *command.Call) (t target) {
	name := call.Args[0]
	if st.mode == usePorts {
		if t.port = st.Ports.ForProgram(name); t.port != nil {
			return t
		}
	}
	if isPath(name) {
		if t.path = call.Dir.Resolve(name); st.Launcher.IsSelf(t.path) {
			return t
		}
		if t.path = findFile(call.Dir, name); t.path != "" || isAnchored(name) {
			return t
		}
	}
	for dir := range searchPath(call) {
		if t.path = findFile(call.Dir, dir+"/"+name); t.path != "" {
			return t
		}
	}
	if t.builtIn = st.builtIn(name); t.builtIn != nil {
		return t
	}
	if t.port = st.Ports.Named(name); t.port != nil {
		return t
	}
	return target{path: findFile(call.Dir, name)}
}

func isPath(name string) bool { return strings.ContainsAny(name, `/\:`) }

// isAnchored tells a path from a name such as "bin/tool", which kaem seeks on PATH.
func isAnchored(path string) bool {
	_, rest := vfs.SplitVolume(path)
	return rest != path || strings.ContainsAny(path[:1], `./\`)
}

func isImageName(name string) bool { return strings.HasSuffix(vfs.Fold(name), ".efi") }

// isScriptName knows the names that stage0 and live-bootstrap give their scripts.
func isScriptName(path string) bool {
	name := vfs.Fold(command.BaseName(path))
	return strings.HasSuffix(name, ".kaem") || strings.HasPrefix(name, "kaem.") && !isImageName(name) && !strings.HasSuffix(name, ".log")
}

// findFile returns the resolved path of name or name.efi, or "".
func findFile(dir vfs.Dir, name string) string {
	if info, err := dir.Stat(name); err == nil && !info.IsDir() {
		return dir.Resolve(name)
	}
	if isImageName(name) || name == "" {
		return ""
	}
	return findFile(dir, name+".efi")
}

// searchPath yields the directories of PATH, which either ":" or ";" divides.
func searchPath(call *command.Call) iter.Seq[string] {
	list, ok := call.Lookup("PATH")
	if !ok {
		list = call.SearchPath
	}
	return func(yield func(string) bool) {
		for list != "" {
			_, afterVolume := vfs.SplitVolume(list)
			end := len(list)
			if i := strings.IndexAny(afterVolume, ":;"); i >= 0 {
				end -= len(afterVolume) - i
			}
			if end > 0 && !yield(list[:end]) {
				return
			}
			list = list[min(end+1, len(list)):]
		}
	}
}

func (s *session) builtIn(name string) *command.Command {
	for _, cmd := range s.commands {
		if cmd.Name == name {
			return cmd
		}
	}
	return nil
}

func (s *session) notFound(call *command.Call) error {
	name := call.Args[0]
	if name == "" {
		return fmt.Errorf("%w: the first word expands to nothing", interp.ErrNoProgram)
	}
	hint := ""
	if !isPath(name) {
		hint = diag.DidYouMean(name, s.commandNames())
	}
	if hint == "" {
		hint = interp.NearFile(call.Dir, name)
	}
	if _, err := call.Dir.Chdir(name); err == nil {
		hint = `; it is a directory, which "cd" enters`
	}
	if strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' }) {
		name = diag.Quote(name)
	}
	return fmt.Errorf("%s: %w%s", name, interp.ErrNoProgram, hint)
}
