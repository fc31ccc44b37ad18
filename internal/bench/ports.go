package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// smallInput is the size of a short source file.
const smallInput = 4000

type size struct {
	name  string
	bytes int
}

func (b *bench) sizes() []size { return []size{{"small", smallInput}, {"large", b.large * 1e6}} }

// A task is a job on inputs of one size.
type task struct {
	job
	name   string // less "host/" or "firmware/"
	ours   cost   // on the host
	wanted digest
}

// ports measures each job on the host, whose result the firmware must then repeat.
func (b *bench) ports() error {
	for _, size := range b.sizes() {
		var tasks []task
		for _, j := range jobs {
			name := j.port + "/" + size.name
			if (b.selected("host/"+name) || b.selected("firmware/"+name)) && (!j.fixedSize || size.bytes == smallInput) {
				tasks = append(tasks, task{job: j, name: name})
			}
		}
		if len(tasks) == 0 {
			continue
		}
		dir, err := b.makeInputs(size.bytes)
		if err != nil {
			return err
		}
		for i := range tasks {
			if err := b.onHost(&tasks[i], dir); err != nil {
				return err
			}
		}
		tasks = slices.DeleteFunc(tasks, func(t task) bool { return !b.selected("firmware/" + t.name) })
		if err := b.inFirmware(tasks, dir); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) onHost(t *task, dir string) (err error) {
	run := func(program, args, path string) (cost, digest, error) {
		args, stdout, _ := strings.Cut(t.expand(args), "> ")
		p := process{words: append([]string{program}, strings.Fields(args)...), dir: dir, path: path, stdout: stdout}
		least, err := b.best(p, func() error { return t.reset(dir) })
		if err != nil {
			return least, digest{}, err
		}
		got, err := t.digest(dir)
		return least, got, errors.Join(err, t.reset(dir))
	}
	// With nothing on PATH, a port that starts other tools gets ours.
	if t.ours, t.wanted, err = run(b.efikit, t.port+" "+t.args, b.scratch+"/none"); err != nil || !b.selected("host/"+t.name) {
		return err
	}
	var peers []result
	try := func(peer, program, args, path string) {
		theirs, got, err := run(program, args, path)
		peers = append(peers, result{peer, theirs, t.verdict(got, err)})
	}
	if name, args, _ := strings.Cut(t.debian, " "); name != "" {
		program, err := exec.LookPath(name)
		if err != nil {
			return err
		}
		try("system "+name, program, args, os.Getenv("PATH"))
	}
	if program, ok := b.tool(t.port); ok {
		try("tools/"+t.port, program, t.args, b.tools)
	}
	b.report("host/"+t.name, t.ours, peers...)
	return nil
}

// reset puts dir back as it was before the job.
func (j job) reset(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, j.result())), os.WriteFile(filepath.Join(dir, victim), nil, 0o666))
}

var errDiffers = errors.New("the outputs differ")

func (t task) verdict(got digest, err error) error {
	if err == nil && got != t.wanted {
		return errDiffers
	}
	return err
}

// tool finds a file in the user's directory of peers.
func (b *bench) tool(name string) (path string, ok bool) {
	path = filepath.Join(b.tools, name)
	_, err := os.Stat(path)
	return path, b.tools != "" && err == nil
}
