// Package crosscheck runs an image and its port on the same input, and
// compares what they do. The image's work is the one that stays.
package crosscheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"efiloader/command"
	"efiloader/vfs"
	"efiloader/vfs/overlay"
)

// ErrDifferent is the cause of every failed comparison.
var ErrDifferent = errors.New("the image and its port differ")

// A Verdict says whether a step was confirmed, or why not.
type Verdict string

const (
	Confirmed    Verdict = "confirmed"
	NoPort       Verdict = "no port"
	ThroughLater Verdict = "confirmed only through later steps"
	Unseen       Verdict = "not confirmed, as the programs that it starts cannot be seen"
	OnlyText     Verdict = "not compared, as it only describes itself"
	// Unfinished goes with an error that is no mere status.
	Unfinished Verdict = ""
)

// A Step is one command, with both ways to run it.
type Step struct {
	Port *command.Port
	// Image runs the image, and tells the witness what it does.
	Image func(*command.Call, *Witness) error
	// PortsOnly is the Start for the port's side.
	PortsOnly func(*command.Call) error
}

// Run returns the result of the image, or an [ErrDifferent] that aborts.
func (s Step) Run(call *command.Call) (Verdict, error) {
	if len(call.Args) == 2 && slices.Contains([]string{"-h", "--help", "-V", "--version"}, call.Args[1]) {
		return OnlyText, s.Image(call, &Witness{})
	}
	if s.Port.Check == command.SamePrograms {
		return s.comparePrograms(call)
	}
	return s.compareOutputs(call)
}

func differ(format string, args ...any) error {
	return command.Abort(fmt.Errorf("%w: %s", ErrDifferent, fmt.Sprintf(format, args...)))
}

// hasEnded tells an image that ran to its end from one that was refused, crashed or was stopped.
func hasEnded(err error) bool {
	_, isStatus := errors.AsType[command.Status](err)
	return err == nil || isStatus && !command.IsAbort(err)
}

func compareStatus(image, port error) error {
	if command.StatusOf(image) == command.StatusOf(port) {
		return nil
	}
	reason := ""
	if _, bare := port.(command.Status); port != nil && !bare {
		reason = ": " + port.Error()
	}
	return differ("the image ended with %v, the port with %v%s", command.StatusOf(image), command.StatusOf(port), reason)
}

// compareOutputs runs the port first, since the image may replace its own input.
func (s Step) compareOutputs(call *command.Call) (Verdict, error) {
	layer := overlay.New(call.Dir.Store)
	var input, portText, imageText bytes.Buffer
	port := *call
	port.Dir.Store, port.Start, port.IsPort = layer, s.PortsOnly, func(*command.Call) bool { return true }
	port.Stdin, port.Stdout, port.Stderr = io.TeeReader(call.Stdin, &input), &portText, io.Discard
	portErr := s.Port.Run(&port)

	// Beside a file, text is a report in the program's own words. Alone, it is the result.
	textIsResult := portText.Len() > 0 && len(layer.Changed()) == 0
	image := *call
	if input.Len() > 0 {
		image.Stdin = &input
	}
	if textIsResult {
		image.Stdout = io.MultiWriter(&imageText, call.Stdout)
	}
	var witness Witness
	imageErr := s.Image(&image, &witness)
	if !hasEnded(imageErr) {
		return Unfinished, imageErr
	}
	if err := compareStatus(imageErr, portErr); err != nil {
		return Unfinished, err
	}
	if imageErr != nil {
		// What a failed original leaves behind is no result.
		return Confirmed, imageErr
	}
	err := compareFiles(call.Dir.Store, layer, &witness, s.Port.Check == command.LaterSteps)
	if err == errSpelledOtherwise {
		return ThroughLater, nil
	}
	if err == nil && textIsResult {
		err = compareBytes("standard output", withoutCR(imageText.Bytes()), withoutCR(portText.Bytes()))
	}
	if err != nil {
		return Unfinished, err
	}
	return Confirmed, nil
}

// withoutCR undoes what a firmware console needs at each line end.
func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }

var errSpelledOtherwise = errors.New("the contents differ, as they may")

func compareFiles(disk vfs.Store, layer *overlay.Store, witness *Witness, anyContents bool) error {
	byPort := map[string]bool{}
	var result error
	for _, path := range layer.Changed() {
		byPort[vfs.Fold(path)] = true
		image, err := read(disk, path)
		if err != nil {
			return err
		}
		port, _ := read(layer, path)
		if image.kind != port.kind {
			return differ("%s: the image leaves %s, the port %s", path, image.kind, port.kind)
		}
		if err := compareBytes(path, image.data, port.data); err != nil && !anyContents {
			return err
		} else if err != nil {
			result = errSpelledOtherwise
		}
	}
	for _, change := range witness.changes {
		if byPort[vfs.Fold(change.path)] {
			continue
		}
		if _, err := disk.Lstat(change.path); !change.isNew || err == nil {
			return differ("%s: the image changed it, the port did not", change.path)
		}
	}
	return result
}

// An entry is what a store holds at a path.
type entry struct {
	kind string
	data []byte
}

func read(store vfs.Store, path string) (entry, error) {
	dir := vfs.Dir{Store: store}
	info, err := dir.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return entry{kind: "nothing"}, nil
	case err != nil:
		return entry{}, err
	case info.IsDir():
		return entry{kind: "a directory"}, nil
	}
	data, err := dir.ReadFile(path)
	return entry{"a file", data}, err
}

func compareBytes(name string, image, port []byte) error {
	if bytes.Equal(image, port) {
		return nil
	}
	offset := 0
	for offset < min(len(image), len(port)) && image[offset] == port[offset] {
		offset++
	}
	describe := func(data []byte) string {
		if offset == len(data) {
			return "ends"
		}
		return fmt.Sprintf("has 0x%02X", data[offset])
	}
	return differ("%s, at offset %d (0x%X): the image's %s, the port's %s", name, offset, offset, describe(image), describe(port))
}
