package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"strings"

	"efiloader/internal/cbuild"
	"efiloader/internal/disk"
)

const nothingSource = "efi_status efi_main(void) { return 0; }"

// A step is a task as one shell spells it.
type step struct {
	task
	peer, lines string
}

// inFirmware measures the ports beside the EDK2 Shell's commands and the user's images.
func (b *bench) inFirmware(tasks []task, dir string) error {
	nothing, err := cbuild.Application(nothingSource)
	if err != nil {
		return err
	}
	volume := disk.Volume{Dir: dir, Files: map[string][]byte{"nothing": cbuild.AsStage0(nothing)}}
	var ours, builtIn, images []step
	for _, t := range tasks {
		ours = append(ours, step{t, "", t.expand(t.port + " " + t.args)})
		if t.edk2 != "" {
			builtIn = append(builtIn, step{t, "EDK2 Shell", t.expand(t.edk2)})
		}
		name := t.port + ".efi"
		if path, ok := b.tool(name); ok {
			if volume.Files["tools/"+name], err = os.ReadFile(path); err != nil {
				return err
			}
			// The Shell's plain ">" writes UTF-16.
			images = append(images, step{t, "tools/" + name, t.expand(`tools\` + name + " " + strings.Replace(t.args, "> ", ">a ", 1))})
		}
	}
	return b.compareShells("firmware/", volume, ours, builtIn, images)
}

// compareShells runs ours in our shell, and each list of theirs in the EDK2
// Shell, each on a fresh copy of the volume.
func (b *bench) compareShells(prefix string, volume disk.Volume, ours []step, theirs ...[]step) error {
	own, err := b.runSteps(volume, ours, true)
	if err != nil {
		return err
	}
	peers := map[string][]result{}
	for _, steps := range theirs {
		results, err := b.runSteps(volume, steps, false)
		if err != nil {
			return err
		}
		for i, r := range results {
			peers[steps[i].name] = append(peers[steps[i].name], r)
		}
	}
	for i, s := range ours {
		if own[i].fault != nil {
			return fmt.Errorf("%s%s: %w from the host's", prefix, s.name, own[i].fault)
		}
		b.report(prefix+s.name, own[i].cost, peers[s.name]...)
	}
	return nil
}

// runSteps runs each step once, as a script would: code is translated and files are read for the first time.
func (b *bench) runSteps(volume disk.Volume, steps []step, inOurs bool) (results []result, err error) {
	if len(steps) == 0 {
		return nil, nil
	}
	script := timed() // The first marks are slow.
	for _, s := range steps {
		script += timed(s.lines)
	}
	if volume.Files = maps.Clone(volume.Files); inOurs {
		if volume.Files["ours.efi"], err = os.ReadFile(b.image); err != nil {
			return nil, err
		}
		volume.Files["steps.kaem"], script = []byte(script), "ours.efi steps.kaem"
	}
	s, err := b.inShell(volume, script)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if _, _, err := s.lap(); err != nil {
		return nil, err
	}
	for _, step := range steps {
		took, _, err := s.lap()
		if err != nil {
			return nil, fmt.Errorf("%s, %s: %w", step.name, cmp.Or(step.peer, "ours"), err)
		}
		results = append(results, result{peer: step.peer, cost: cost{time: took}})
	}
	dir, err := b.newDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := s.extract(dir); err != nil {
		return nil, err
	}
	for i, step := range steps {
		results[i].fault = step.verdict(step.digest(dir))
	}
	return results, nil
}
