// Package archive ports the unpackers of mescc-tools-extra. They stream, so a
// file may be larger than memory, and they verify every checksum.
package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/vfs"
)

// Commands lists the unpackers.
var Commands = []*command.Command{Unbz2, Ungz, Untar, Unxz}

const bufferSize = 64 << 10

var errTruncated = errors.New("the archive is truncated")

func dryRunOption(dryRun *bool) options.Option {
	return options.Flag(dryRun, "--chaos", "--fuzz-mode", "--fuzzing", "--fuzzing-mode")
}

// A format is what sets one decompressor apart.
type format struct {
	perm fs.FileMode
	// suffixes maps the end of an input's name to that of its output, in
	// pairs. A format with none is a filter: it defaults to the standard streams.
	suffixes []string
	// open also returns the output name that the archive holds, if any.
	open func(*bufio.Reader) (r io.Reader, name string, err error)
	// status is nil if every fault gives 1.
	status func(error) command.Status
}

func (f format) run(call *command.Call) error {
	var (
		input, name string
		dryRun      bool
	)
	if err := options.Parse(call, options.String(&input, "-f", "--file"), output.Option(&name), dryRunOption(&dryRun)); err != nil {
		return err
	}
	packed := call.Stdin
	switch {
	case input != "":
		file, err := call.Dir.Open(input)
		if err != nil {
			return err
		}
		defer file.Close()
		packed = file
	case f.suffixes != nil:
		return options.Usagef("no input: name one with -f")
	default:
		input = "standard input"
	}

	r, stored, err := f.open(bufio.NewReaderSize(packed, bufferSize))
	if err != nil {
		return f.fault(input, err)
	}
	unpack := func(w io.Writer, room int64) error {
		for buffer := make([]byte, bufferSize); ; {
			n, readErr := r.Read(buffer)
			if readErr != nil && readErr != io.EOF {
				return f.fault(input, readErr)
			}
			if room -= int64(n); room < 0 {
				return fmt.Errorf("%s: %w: %s unpacks to more than the free space", name, vfs.ErrFull, input)
			}
			if _, err := w.Write(buffer[:n]); err != nil || readErr == io.EOF {
				return err
			}
		}
	}
	if dryRun {
		return unpack(io.Discard, unbounded)
	}
	if name == "" && f.suffixes != nil {
		if name = f.defaultName(input, stored); name == "" {
			return options.Usagef("%s does not end in %s: name the output with -o", input, f.suffixes[0])
		}
	}
	room := roomFor(call.Dir, name)
	return output.Stream(call, name, f.perm, func(w io.Writer) error { return unpack(w, room) })
}

// defaultName drops the directories of a stored name, so that an archive cannot choose them.
func (f format) defaultName(input, stored string) string {
	if stored = stored[strings.LastIndexAny(stored, `/\:`)+1:]; strings.Trim(stored, ".") != "" {
		return stored
	}
	for i := 0; i < len(f.suffixes); i += 2 {
		if stem := len(input) - len(f.suffixes[i]); stem > 0 && strings.EqualFold(input[stem:], f.suffixes[i]) {
			return input[:stem] + f.suffixes[i+1]
		}
	}
	return ""
}

func (f format) fault(input string, err error) error {
	err = damaged(input, err)
	if f.status != nil {
		return command.WithStatus(f.status(err), err)
	}
	return err
}

// damaged names the archive in an error from reading it.
func damaged(input string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errTruncated
	} else if _, named := errors.AsType[*vfs.Error](err); named {
		return err
	}
	return &vfs.Error{Name: input, Err: err}
}

// unbounded is more than any volume holds, and can still be added to.
const unbounded = 1 << 62

// roomFor is the size that the named output can reach. A stream has no bound,
// and a missing directory is left for the write to report.
func roomFor(dir vfs.Dir, name string) int64 {
	if output.IsStream(dir, name) {
		return unbounded
	}
	free, err := dir.Store.Free(path.Dir(dir.Resolve(name)))
	if err != nil {
		return unbounded
	}
	return min(free, unbounded)
}

// skipZeros passes the padding that may follow a member, and returns io.EOF if nothing else does.
func skipZeros(r *bufio.Reader) error {
	for {
		if b, err := r.ReadByte(); err != nil {
			return err
		} else if b != 0 {
			return r.UnreadByte()
		}
	}
}
