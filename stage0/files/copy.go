package files

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/vfs"
)

// Catm joins files.
var Catm = options.Define("catm (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "catm",
	Summary: "join files into the one named first",
	Usage:   "OUTPUT [INPUT...]",
	Example: "catm M0.hex2 PE32-amd64.hex2 M0-body.hex2",
	Run:     catm,
})

// Cp copies files.
var Cp = options.Define("cp version 1.4.0", command.Command{
	Name:    "cp",
	Summary: "copy a file, or files into a directory",
	Usage: `[-v] SOURCE... DESTINATION
  -v, --verbose  name each copy`,
	Example: "cp hello.c backup/",
	Run:     cp,
})

func catm(call *command.Call) error {
	var files []string
	if err := options.Parse(call, options.Operands(&files)); err != nil {
		return err
	}
	if len(files) == 0 || files[0] == "" {
		return options.Usagef("name the output file")
	}
	return join(call, files[0], 0o600, files[1:]...)
}

func cp(call *command.Call) error {
	var (
		files   []string
		verbose bool
	)
	if err := options.Parse(call, options.Flag(&verbose, "-v", "--verbose"), options.Operands(&files)); err != nil {
		return err
	}
	if len(files) < 2 || files[len(files)-1] == "" {
		return options.Usagef("name a source and a destination")
	}
	sources, destination := files[:len(files)-1], files[len(files)-1]
	_, err := call.Dir.Chdir(destination)
	intoDir := err == nil
	if !intoDir && (len(sources) > 1 || strings.HasSuffix(destination, "/") || strings.HasSuffix(destination, `\`)) {
		return err
	}
	for _, source := range sources {
		info, err := call.Dir.Stat(source)
		if err != nil {
			return err
		}
		name := destination
		if intoDir {
			name = strings.TrimSuffix(destination, "/") + "/" + info.Name()
		}
		if err := join(call, name, 0o666, source); err != nil {
			return err
		}
		if verbose {
			fmt.Fprintf(call.Stdout, "'%s' -> '%s'\n", source, name)
		}
	}
	return nil
}

// join replaces a file with the inputs, of which it may be one.
func join(call *command.Call, name string, perm fs.FileMode, inputs ...string) error {
	return output.Stream(call, name, perm, func(w io.Writer) error {
		for _, input := range inputs {
			if err := copyFrom(w, call.Dir, input); err != nil {
				return err
			}
		}
		return nil
	})
}

// copyBuffers are larger than io.Copy's own, which spends a third of a copy's time on calls.
var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

type copyBuffer [256 << 10]byte

func copyFrom(w io.Writer, dir vfs.Dir, name string) error {
	r, err := dir.Open(name)
	if err != nil {
		return err
	}
	defer r.Close()
	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	_, err = io.CopyBuffer(w, r, buffer[:])
	return err
}
