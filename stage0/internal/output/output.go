// Package output writes the result of a port, so that a failure leaves an
// existing file as it was.
package output

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/vfs"
)

// Option returns the row for --output. It refuses an empty name, which is what
// an unset variable gives in a script, and which here means standard output.
func Option(name *string) options.Option {
	return options.Value(func(value string) error {
		if *name = value; value == "" {
			return errors.New("the file name is empty")
		}
		return nil
	}, "-o", "--output")
}

// Operands reads the command line "INPUT OUTPUT" of the early stages.
func Operands(call *command.Call) (input, output string, err error) {
	var files []string
	if err := options.Parse(call, options.Operands(&files)); err != nil {
		return "", "", err
	}
	if len(files) != 2 || files[1] == "" {
		return "", "", options.Usagef("give one input file and one output file")
	}
	return files[0], files[1], nil
}

// Stream replaces the named file with what fill writes, if fill succeeds. With
// no name, fill writes straight to standard output.
func Stream(call *command.Call, name string, perm fs.FileMode, fill func(io.Writer) error) error {
	if name == "" {
		return fill(call.Stdout)
	}
	return Replace(call.Dir, name, perm, fill)
}

// Whole is [Stream], but even a stream gets nothing unless fill succeeds.
func Whole(call *command.Call, name string, perm fs.FileMode, fill func(io.Writer) error) error {
	if !IsStream(call.Dir, name) {
		return Replace(call.Dir, name, perm, fill)
	}
	var data bytes.Buffer
	if err := fill(&data); err != nil {
		return err
	}
	return Write(call, name, perm, data.Bytes())
}

// Replace is [Stream] for a file.
func Replace(dir vfs.Dir, name string, perm fs.FileMode, fill func(io.Writer) error) error {
	draft, err := dir.Create(name, perm)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := fill(draft); err != nil {
		return err
	}
	return draft.Commit()
}

// Write is [Stream] for a result that is already whole.
func Write(call *command.Call, name string, perm fs.FileMode, data []byte) error {
	return Stream(call, name, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// IsStream reports whether an output is standard output, a pipe or a device:
// it has no size or mode of ours, and a write cannot be taken back.
func IsStream(dir vfs.Dir, name string) bool {
	info, err := dir.Stat(name)
	return name == "" || err == nil && !info.Mode().IsRegular()
}

// IsVolume reports whether dir follows the rules of a firmware volume: either
// slash separates, and only what FAT can hold may be written.
func IsVolume(dir vfs.Dir) bool { return dir.Resolve(`a\b`) == dir.Resolve("a/b") }
