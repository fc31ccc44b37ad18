package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
)

// Untar unpacks tar files.
var Untar = options.Define("untar (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "untar",
	Summary: "unpack a tar file into the current directory",
	Usage: `[-v] [--non-strict] -f FILE [-f FILE...]
  -f, --file FILE  an archive; several are unpacked from last to first
  -v, --verbose    name each member
  --non-strict     skip, with a warning, a member that cannot be made here
  --chaos          check the archive, and write nothing`,
	Example: "untar -f make.tar",
	Run:     untar,
})

type tarJob struct {
	*command.Call
	verbose, lenient, dryRun bool
	reader                   *bufio.Reader
}

func untar(call *command.Call) error {
	var inputs []string
	job := tarJob{Call: call}
	err := options.Parse(call,
		options.List(&inputs, "-f", "--file"),
		options.Flag(&job.verbose, "-v", "--verbose"),
		options.Flag(&job.lenient, "--non-strict", "--bad-decisions-mode", "--drunk-mode"),
		dryRunOption(&job.dryRun),
	)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return options.Usagef("no input: name one with -f")
	}
	job.reader = bufio.NewReaderSize(nil, bufferSize)
	for _, input := range slices.Backward(inputs) {
		// A rehearsal finds a bad archive before anything is written. A pipe cannot have one.
		if info, err := call.Dir.Stat(input); err == nil && info.Mode().IsRegular() && !job.dryRun {
			rehearsal := job
			rehearsal.Call = &command.Call{Dir: call.Dir, Stderr: io.Discard}
			rehearsal.verbose, rehearsal.dryRun = false, true
			if err := rehearsal.unpack(input); err != nil {
				return err
			}
		}
		if err := job.unpack(input); err != nil {
			return err
		}
	}
	return nil
}

func (j *tarJob) unpack(input string) error {
	file, err := j.Dir.Open(input)
	if err != nil {
		return err
	}
	defer file.Close()
	j.reader.Reset(file)
	j.report("Extracting from ", input)
	t := newTree(j.Dir, j.dryRun)
	// Archives may have been joined, so the end of one need not be the end.
	for err == nil {
		if err := j.unpackOne(input, t); err != nil {
			return err
		}
		err = skipZeros(j.reader)
	}
	if err != io.EOF {
		return damaged(input, err)
	}
	j.report("End of ", input)
	return nil
}

func (j *tarJob) unpackOne(input string, t *tree) error {
	tail := &zeroCounter{Reader: j.reader}
	r := tar.NewReader(tail)
	for {
		tail.zeros = 0
		header, err := r.Next()
		switch {
		case err == io.EOF && tail.zeros >= tarBlock:
			return nil
		case errors.Is(err, tar.ErrHeader):
			return damaged(input, errors.New("a header is damaged, or this is not a plain tar file"))
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damaged(input, err)
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case header.Typeflag == tar.TypeDir:
			j.report(" Extracting dir ", header.Name)
		default:
			j.report(" Extracting file ", header.Name)
		}
		err = t.add(header, r)
		if _, unfit := errors.AsType[unfitError](err); unfit && j.lenient {
			fmt.Fprintf(j.Stderr, "untar: warning: %s: skipped %s: %v\n", input, diag.Quote(header.Name), err)
		} else if unfit {
			return fmt.Errorf("%s: %s: %w; --non-strict skips such members", input, diag.Quote(header.Name), err)
		} else if err != nil {
			return damaged(input, err)
		}
		// Else zeros at the end of a member could pass for the end of the archive.
		if _, err := io.Copy(io.Discard, r); err != nil {
			return damaged(input, err)
		}
	}
}

func (j *tarJob) report(what, name string) {
	if j.verbose {
		fmt.Fprintln(j.Stdout, what+name)
	}
}

const tarBlock = 512

// A zeroCounter tells a true end, which is a block of zeros, from an archive
// cut between members. Package tar gives io.EOF for both.
type zeroCounter struct {
	io.Reader
	zeros int // at the end of what was read
}

func (z *zeroCounter) Read(p []byte) (int, error) {
	n, err := z.Reader.Read(p)
	if rest := len(bytes.TrimRight(p[:n], "\x00")); rest > 0 {
		z.zeros = n - rest
	} else {
		z.zeros += n
	}
	return n, err
}
