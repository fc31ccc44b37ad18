package mesoplanet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/vfs"
	"efiloader/vfs/overlay"
)

// The programs of a build. The shell also finds them as NAME.efi.
const (
	compiler   = "M2-Planet"
	symbolizer = "blood-elf"
	assembler  = "M1"
	linker     = "hex2"
)

// A workspace is a new directory for the temporary files of one build.
type workspace struct {
	build *build
	// dir is the user's working directory. If ports serve every step, it is
	// seen through a layer in memory, and the workspace never reaches the disk.
	dir      vfs.Dir
	name     string
	files    []string
	inMemory bool
}

func (b *build) newWorkspace() (*workspace, error) {
	w := &workspace{build: b, dir: b.call.Dir}
	tools := []string{compiler, assembler, linker}
	if b.hasSymbols() {
		tools = append(tools, symbolizer)
	}
	w.inMemory = !b.keepTemporary && b.call.IsPort != nil &&
		!slices.ContainsFunc(tools, func(tool string) bool { return !b.call.IsPort(w.newCall(tool)) })

	parent := "."
	if w.inMemory {
		w.dir.Store = overlay.New(w.dir.Store)
	} else if given := cmp.Or(b.tempDir, b.variable("TMPDIR")); given != "" {
		parent = given
	} else if _, err := w.dir.Chdir("/tmp"); err == nil {
		parent = "/tmp"
	}
	// Mkdir refuses a name that is taken, also by a build that runs at the same time.
	for n := 1; ; n++ {
		w.name = parent + "/M2-Mesoplanet-" + strconv.Itoa(n)
		if err := w.dir.Mkdir(w.name, 0o700); err == nil {
			return w, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("no place for temporary files: %w; name one with --temp-directory or TMPDIR", err)
		}
	}
}

// file returns the name of a temporary file.
func (w *workspace) file(name string) string {
	name = w.name + "/" + name
	w.files = append(w.files, name)
	return name
}

func (w *workspace) newCall(tool string, args ...string) *command.Call {
	call := *w.build.call
	call.Args, call.Dir = append([]string{tool}, args...), w.dir
	return &call
}

func (w *workspace) run(tool string, args ...string) error {
	call := w.newCall(tool, args...)
	if w.build.verbose {
		fmt.Fprintln(call.Stderr, strings.Join(call.Args, " "))
	}
	return w.build.call.Start(call)
}

func (w *workspace) close() error {
	if w.inMemory {
		return nil
	}
	if w.build.keepTemporary {
		_, err := fmt.Fprintln(w.build.call.Stderr, "The temporary files are in", w.name)
		return err
	}
	for _, name := range w.files {
		_ = w.dir.Remove(name) // a step that failed has made no file
	}
	return w.dir.Remove(w.name)
}
