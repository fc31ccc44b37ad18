package files

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/vfs"
)

const mkdirVersion = "mescc-tools-extra mkdir version 1.4.0"

// Mkdir makes directories.
var Mkdir = options.Define(mkdirVersion, command.Command{
	Name:    "mkdir",
	Summary: "make directories",
	Usage: `[-p] [-m MODE] DIRECTORY...
  -p, --parents    make missing parents, and accept a directory that exists
  -m, --mode MODE  in octal; default: 755
Each option acts on the directories after it.`,
	Example: "mkdir -p build/bin",
	Run:     mkdir,
})

// Rm deletes files. Like the original, it takes every word for a name.
var Rm = &command.Command{
	Name:    "rm",
	Summary: "delete files",
	Usage:   "FILE...\nA missing file or a directory is reported, but is no failure.",
	Example: "rm hello.M1 hello.hex2",
	Run:     rm,
}

// Chmod sets modes.
var Chmod = options.Define("chmod version 1.4.0", command.Command{
	Name:    "chmod",
	Summary: "set the mode of files; on FAT, only check that they exist",
	Usage: `[-v] MODE FILE...
  -v, --verbose  name each file
MODE is in octal.`,
	Example: "chmod 755 hello.efi",
	Run:     chmod,
})

func mkdir(call *command.Call) error {
	type request struct {
		name    string
		mode    fs.FileMode
		parents bool
	}
	var requests []request
	next := request{mode: 0o755}
	err := options.Parse(call,
		options.Flag(&next.parents, "-p", "--parents"),
		options.Value(func(text string) (err error) { next.mode, err = parseMode(text); return err }, "-m", "--mode"),
		options.Do(func() error { fmt.Fprintln(call.Stdout, mkdirVersion); return options.ErrDone }, "-v"),
		options.Operand(func(name string) error { next.name = name; requests = append(requests, next); return nil }),
	)
	if err == nil && len(requests) == 0 {
		err = options.Usagef("name a directory")
	}
	for _, r := range requests {
		switch {
		case err != nil:
		case r.parents:
			err = mkdirAll(call.Dir, r.name, r.mode)
		default:
			err = call.Dir.Mkdir(r.name, r.mode)
		}
	}
	return err
}

func mkdirAll(dir vfs.Dir, name string, mode fs.FileMode) error {
	for end := range len(name) + 1 {
		if end < len(name) && (end == 0 || name[end] != '/' && (name[end] != '\\' || !output.IsVolume(dir))) {
			continue
		}
		_, err := dir.Chdir(name[:end])
		if errors.Is(err, fs.ErrNotExist) {
			err = dir.Mkdir(name[:end], mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rm succeeds where there is no file to delete, since bootstrap scripts rely
// on that. A file that is there and stays is a failure.
func rm(call *command.Call) error {
	var failures []error
	for _, name := range call.Args[1:] {
		info, err := call.Dir.Lstat(name)
		if err == nil && info.IsDir() {
			err = &vfs.Error{Name: name, Err: vfs.ErrIsDir}
		} else if err == nil {
			err = call.Dir.Remove(name)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrIsDir) {
			fmt.Fprintln(call.Stderr, "rm: warning:", err)
		} else {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func chmod(call *command.Call) error {
	var (
		words   []string
		verbose bool
	)
	if err := options.Parse(call, options.Flag(&verbose, "-v", "--verbose"), options.Operands(&words)); err != nil {
		return err
	}
	if len(words) < 2 {
		return options.Usagef("give a mode and a file")
	}
	mode, err := parseMode(words[0])
	if err != nil {
		return err
	}
	// The original's order, which shows in what -v prints.
	for _, name := range slices.Backward(words[1:]) {
		if err := call.Dir.Chmod(name, mode); err != nil {
			return err
		}
		if verbose {
			fmt.Fprintf(call.Stdout, "mode of '%s' changed to 0%s\n", name, words[0])
		}
	}
	return nil
}
