package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

//go:embed c/measure.c
var measureSource string

// A quick program runs until it has had leastTime, which evens out the noise.
const leastTime = 200 * time.Millisecond

func (b *bench) buildMeasurer() error {
	b.measurer = filepath.Join(b.scratch, "measure")
	gcc := exec.Command("gcc", "-O2", "-static", "-o", b.measurer, "-x", "c", "-")
	gcc.Stdin, gcc.Stderr = strings.NewReader(measureSource), os.Stderr
	return gcc.Run()
}

// A process is a program to run on the host.
type process struct {
	words  []string
	dir    string
	path   string // its PATH
	stdout string // a file in dir, or empty to drop the output
}

// best returns the least cost of several runs, and calls reset before each.
func (b *bench) best(p process, reset func() error) (least cost, err error) {
	var total time.Duration
	for run := 0; run < b.runs || total < leastTime; run++ {
		if err := reset(); err != nil {
			return least, err
		}
		next, err := b.measure(p)
		if err != nil || next.unfinished {
			return next, err
		}
		if total += next.time; run == 0 || next.time < least.time {
			least = next
		}
	}
	return least, nil
}

func (b *bench) measure(p process) (c cost, err error) {
	figures, pipe, err := os.Pipe()
	if err != nil {
		return c, err
	}
	defer figures.Close()
	defer pipe.Close()
	var stderr bytes.Buffer
	seconds := 10 + 2*b.large // which ends a peer whose time is quadratic
	cmd := exec.Command(b.measurer, append([]string{strconv.Itoa(seconds)}, p.words...)...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=" + p.path}
	cmd.Stderr, cmd.ExtraFiles = &stderr, []*os.File{pipe}
	if p.stdout != "" {
		file, err := os.Create(filepath.Join(p.dir, p.stdout))
		if err != nil {
			return c, err
		}
		defer file.Close()
		cmd.Stdout = file
	}
	err = cmd.Run()
	c.unfinished = p.words[0] != b.efikit && cmd.ProcessState.ExitCode() == 128+int(syscall.SIGALRM)
	if err != nil && !c.unfinished {
		return c, fmt.Errorf("%s: %w\n%s", p.words[0], err, tail(stderr.Bytes()))
	}
	_, err = fmt.Fscan(figures, &c.time, &c.peak)
	c.peak <<= 10
	return c, err
}
