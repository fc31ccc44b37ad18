package main

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"efiloader/internal/cbuild"
	"efiloader/internal/disk"
)

//go:embed c/free.c
var freeSource string

// What OVMF prints before it reads the boot file, and before it starts it.
const loadingMark, startingMark = "BdsDxe: loading", "BdsDxe: starting"

// A bootable is an application with a prompt.
type bootable struct {
	name, prompt string
	image        []byte
	runProbe     string // the keys that start free.efi, if they are known
}

// start times each application to its prompt, as the firmware's boot file. Its
// peak is how much less memory it leaves to a child than the firmware does.
func (b *bench) start() error {
	names := [...]string{"start/from-loading", "start/from-entry"}
	if !b.selected(names[0]) && !b.selected(names[1]) {
		return nil
	}
	applications, err := b.bootables()
	if err != nil {
		return err
	}
	probe, err := cbuild.Application(freeSource)
	if err != nil {
		return err
	}
	s, err := b.boot(bootLimit, disk.Volume{Files: map[string][]byte{disk.BootFile: probe}})
	if err != nil {
		return err
	}
	free, err := s.freeMemory()
	if s.close(); err != nil {
		return err
	}

	var rows [len(names)][]result
	for _, application := range applications {
		var runs [len(names)][]time.Duration
		var peak int64
		for range b.runs {
			times, left, err := b.toPrompt(application, probe)
			if err != nil {
				return err
			}
			for row, took := range times {
				runs[row] = append(runs[row], took)
			}
			if application.runProbe != "" {
				peak = free - left
			}
		}
		// The least time would favour a run whose first mark was read late.
		for row, times := range runs {
			slices.Sort(times)
			rows[row] = append(rows[row], result{peer: application.name, cost: cost{time: times[len(times)/2], peak: peak}})
		}
	}
	for row, name := range names {
		if b.selected(name) {
			b.report(name, rows[row][0].cost, rows[row][1:]...)
		}
	}
	return nil
}

// bootables has ours first.
func (b *bench) bootables() ([]bootable, error) {
	ours, err := os.ReadFile(b.image)
	if err != nil {
		return nil, err
	}
	shell, err := b.machine.Firmware.Shell()
	all := []bootable{
		{"ours", "efiloader /> ", ours, "./free.efi\r"},
		// Its countdown is no work, so the Shell counts as ready when that begins.
		{"EDK2 Shell", shellCountdown, shell, " fs0:\\free.efi\r"},
	}
	if b.loader == "" || err != nil {
		return all, err
	}
	other, err := os.ReadFile(b.loader)
	return append(all, bootable{name: filepath.Base(b.loader), prompt: b.prompt, image: other}), err
}

func (b *bench) toPrompt(application bootable, probe []byte) (times [2]time.Duration, free int64, err error) {
	s, err := b.boot(bootLimit, disk.Volume{Files: map[string][]byte{disk.BootFile: application.image, "free.efi": probe}})
	if err != nil {
		return times, 0, err
	}
	defer s.close()
	var at [3]time.Time
	for i, text := range [...]string{loadingMark, startingMark, application.prompt} {
		arrived, err := s.expect(text)
		if err != nil {
			return times, 0, err
		}
		at[i] = arrived.at
	}
	times = [...]time.Duration{at[2].Sub(at[0]), at[2].Sub(at[1])}
	if application.runProbe == "" {
		return times, 0, nil
	}
	if err := s.vm.Type([]byte(application.runProbe)); err != nil {
		return times, 0, err
	}
	free, err = s.freeMemory()
	return times, free, err
}

func (s *session) freeMemory() (int64, error) {
	if _, err := s.expect("free: "); err != nil {
		return 0, err
	}
	number, err := s.expect(" bytes")
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(number.text), 10, 64)
}
