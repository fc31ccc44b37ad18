package crosscheck

import (
	"io"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/vfs"
)

// A Witness keeps what an image was seen to do.
type Witness struct {
	changes []change
	changed map[string]bool
	starts  []start
}

type change struct {
	path  string
	isNew bool
}

type start struct {
	dir, line string
	vars      []string
	status    command.Status
}

// Changed is [command.Watcher.Changed], for the image and the programs that it starts.
func (w *Witness) Changed(path string, isNew bool) {
	if w.changed == nil {
		w.changed = map[string]bool{}
	}
	if key := vfs.Fold(path); !w.changed[key] {
		w.changed[key] = true
		w.changes = append(w.changes, change{path, isNew})
	}
}

// Started records a program that the image itself started, and its result.
func (w *Witness) Started(call *command.Call, result error) {
	w.starts = append(w.starts, describe(call, command.StatusOf(result)))
}

// describe keeps what survives the way from one image to the next, where
// arguments are joined by spaces and split again, and an empty variable is none.
func describe(call *command.Call, status command.Status) start {
	words := strings.Fields(strings.Join(call.Args, " "))
	if len(words) > 0 {
		words[0] = strings.TrimPrefix(strings.ReplaceAll(words[0], `\`, "/"), "./")
	}
	vars := slices.DeleteFunc(slices.Sorted(slices.Values(call.Vars)), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return value == "" || name == "SHELL" || name == "cwd" || name == "root" // These are the runner's own.
	})
	return start{vfs.Fold(call.Dir.Resolve(".")), strings.Join(words, " "), vars, status}
}

// without returns the variables of s that other lacks.
func (s start) without(other start) []string {
	return slices.DeleteFunc(slices.Clone(s.vars), func(variable string) bool {
		_, found := slices.BinarySearch(other.vars, variable)
		return found
	})
}

// comparePrograms lets the image run, and then has the port read the same
// script. The port starts nothing: it is given the statuses that the image got.
func (s Step) comparePrograms(call *command.Call) (Verdict, error) {
	var witness Witness
	imageErr := s.Image(call, &witness)
	if !hasEnded(imageErr) {
		return Unfinished, imageErr
	}
	left := slices.Clone(witness.starts)
	var mismatch error
	port := *call
	port.Stdout, port.Stderr = io.Discard, io.Discard
	port.Start = func(child *command.Call) error {
		wanted := describe(child, 0)
		switch {
		case len(left) == 0:
			mismatch = differ("%s:%d: the image did not start %q", child.Origin.Script, child.Origin.Line, wanted.line)
		case left[0].line != wanted.line || left[0].dir != wanted.dir:
			mismatch = differ("%s:%d: the image started %q in %s, the port would start %q in %s",
				child.Origin.Script, child.Origin.Line, left[0].line, left[0].dir, wanted.line, wanted.dir)
		case !slices.Equal(left[0].vars, wanted.vars):
			mismatch = differ("%s:%d: the image started %q with %q, the port would with %q",
				child.Origin.Script, child.Origin.Line, wanted.line, left[0].without(wanted), wanted.without(left[0]))
		default:
			status := left[0].status
			if left = left[1:]; status != 0 {
				return status
			}
		}
		return mismatch
	}
	portErr := s.Port.Run(&port)
	switch {
	case mismatch != nil && len(left) == 0 && imageErr != nil:
		// The image could not start that program, and has said so.
		return Unfinished, imageErr
	case mismatch != nil && len(witness.starts) == 0:
		return Unseen, imageErr
	case mismatch != nil:
		return Unfinished, mismatch
	case len(left) > 0:
		return Unfinished, differ("the image started %q, which the port would not", left[0].line)
	case (imageErr == nil) != (portErr == nil):
		return Unfinished, compareStatus(imageErr, portErr)
	}
	return Confirmed, imageErr
}
