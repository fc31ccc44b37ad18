package console

import (
	"errors"
	"fmt"

	"efiloader/vfs"
)

// logBuffer is the most text that waits in memory for the next Store.
const logBuffer = 256 << 10

// A Log is a transcript in a file. A nil Log drops everything.
type Log struct {
	dir     vfs.Dir
	name    string
	pending []byte
	err     error
	failed  bool
	midLine bool
	outer   *Log
}

// NewLog starts a transcript, in the place of any earlier one. The outer
// log, unless it is nil, goes on receiving everything.
func NewLog(dir vfs.Dir, name string, outer *Log) (*Log, error) {
	if err := dir.WriteFile(name, nil, 0o666); err != nil {
		return nil, fmt.Errorf("cannot start the log: %w", err)
	}
	return &Log{dir: dir, name: name, outer: outer}, nil
}

// Write adds text. An error waits for the next Store.
func (l *Log) Write(text []byte) {
	for ; l != nil; l = l.outer {
		l.add(text)
	}
}

// WriteLine adds a line, after ending any that a command left open.
func (l *Log) WriteLine(line string) {
	if l.midLine {
		line = "\n" + line
	}
	l.Write([]byte(line + "\n"))
}

// WriteOwn adds text to this log and not to the outer one.
func (l *Log) WriteOwn(text string) { l.add([]byte(text)) }

func (l *Log) add(text []byte) {
	if l.failed || len(text) == 0 {
		return
	}
	l.midLine = text[len(text)-1] != '\n'
	if l.pending = append(l.pending, text...); len(l.pending) >= logBuffer {
		l.err = l.storeOwn()
	}
}

// Store puts what has been written on the disk. A log that fails says so
// once and then stops, so that the prompt stays usable on a full volume.
func (l *Log) Store() error {
	if l == nil {
		return nil
	}
	return errors.Join(l.storeOwn(), l.outer.Store())
}

func (l *Log) storeOwn() error {
	if len(l.pending) == 0 {
		err := l.err
		l.err = nil
		return err
	}
	file, err := l.dir.Append(l.name)
	if err == nil {
		_, err = file.Write(l.pending)
		if closed := file.Close(); err == nil {
			err = closed
		}
	}
	l.pending = l.pending[:0]
	if err == nil {
		return nil
	}
	l.failed = true
	if e, ok := errors.AsType[*vfs.Error](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write the log: %s: %w", l.name, err)
}
