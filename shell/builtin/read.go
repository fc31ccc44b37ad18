package builtin

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/vfs"
)

// reading gives use the contents of a file as a stream, since it may be larger than memory.
func reading(dir vfs.Dir, name string, use func(*bufio.Reader) error) error {
	if info, err := dir.Stat(name); err == nil && info.IsDir() {
		return &vfs.Error{Name: name, Err: vfs.ErrIsDir}
	}
	file, err := dir.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(bufio.NewReaderSize(file, 32<<10))
}

func cat(call *command.Call) error {
	var names []string
	if err := options.Parse(call, options.Operands(&names)); err != nil {
		return err
	}
	if len(names) == 0 {
		_, err := io.Copy(call.Stdout, call.Stdin)
		return err
	}
	for _, name := range names {
		// "cat a >> a" must not chase its own output.
		size := int64(math.MaxInt64)
		if info, err := call.Dir.Stat(name); err == nil && info.Size() > 0 {
			size = info.Size()
		}
		err := reading(call.Dir, name, func(file *bufio.Reader) error {
			_, err := io.Copy(call.Stdout, io.LimitReader(file, size))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// cmpTrouble is cmp's status when it cannot tell, since 1 means that the files differ.
const cmpTrouble = 2

func cmp(call *command.Call) error {
	var names []string
	if err := options.Parse(call, options.Operands(&names)); err != nil {
		return err
	}
	if len(names) != 2 {
		return options.Usagef("two files are needed")
	}
	var difference string
	err := reading(call.Dir, names[0], func(a *bufio.Reader) error {
		return reading(call.Dir, names[1], func(b *bufio.Reader) (err error) {
			difference, err = firstDifference(a, b)
			return err
		})
	})
	if err != nil {
		return command.WithStatus(cmpTrouble, err)
	}
	if difference == "" {
		return nil
	}
	fmt.Fprintf(call.Stdout, "%s and %s differ %s\n", names[0], names[1], difference)
	return command.Status(1)
}

func firstDifference(a, b *bufio.Reader) (string, error) {
	describe := func(c byte, err error) string {
		if err != nil {
			return "the end"
		}
		return fmt.Sprintf("0x%02X", c)
	}
	for offset, line := int64(0), 1; ; offset++ {
		x, errA := a.ReadByte()
		y, errB := b.ReadByte()
		switch {
		case errA != nil && errA != io.EOF:
			return "", errA
		case errB != nil && errB != io.EOF:
			return "", errB
		case x != y || errA != errB:
			return fmt.Sprintf("at offset %d (0x%X), line %d: %s against %s", offset, offset, line, describe(x, errA), describe(y, errB)), nil
		case errA == io.EOF:
			return "", nil
		case x == '\n':
			line++
		}
	}
}

func count(target *int64, names ...string) options.Option {
	return options.Value(func(text string) (err error) {
		if *target, err = strconv.ParseInt(text, 0, 64); err != nil || *target < 0 {
			return fmt.Errorf("%q is no number of bytes", text)
		}
		return nil
	}, names...)
}

func hexdump(call *command.Call) error {
	var names []string
	skip, length := int64(0), int64(math.MaxInt64)
	err := options.Parse(call, count(&skip, "-s", "--skip"), count(&length, "-n", "--length"),
		options.Flag(new(bool), "-C"), options.Operands(&names))
	if err != nil {
		return err
	}
	if len(names) != 1 {
		return options.Usagef("one file is needed")
	}
	return reading(call.Dir, names[0], func(file *bufio.Reader) error {
		if _, err := io.CopyN(io.Discard, file, skip); err != nil && err != io.EOF {
			return err
		}
		return dumpRows(bufio.NewWriter(call.Stdout), io.LimitReader(file, length), skip)
	})
}

const rowBytes = 16

func dumpRows(out *bufio.Writer, file io.Reader, offset int64) error {
	var row [rowBytes]byte
	for {
		n, err := io.ReadFull(file, row[:])
		if err == io.EOF {
			return out.Flush()
		}
		if err != nil && err != io.ErrUnexpectedEOF {
			return err
		}
		text := row
		for i, c := range text {
			if c < ' ' || c > '~' {
				text[i] = '.'
			}
		}
		half := min(n, rowBytes/2)
		if _, err := fmt.Fprintf(out, "%08x  %-23s  %-23s  |%s|\n", offset, spaced(row[:half]), spaced(row[half:n]), text[:n]); err != nil {
			return err
		}
		offset += int64(n)
	}
}

func spaced(data []byte) string { return fmt.Sprintf("% x", data) }
