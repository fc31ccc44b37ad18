package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"efiloader/internal/cbuild"
	"efiloader/internal/disk"
)

//go:embed c/copy.c
var copySource string

// children runs the same images under our loader and under the EDK2 Shell,
// where they get the firmware's own services.
func (b *bench) children() error {
	const largest = 16 << 20
	var data []byte
	var steps []step
	volume := disk.Volume{Files: map[string][]byte{}}
	dir, err := b.newDir()
	if err != nil {
		return err
	}
	for i, child := range []struct {
		name                string
		served              bool
		starts, size, chunk int
	}{
		{"start-200/served", true, 200, 0, 0},
		{"start-200/other", false, 200, 0, 0},
		{"copy-256KiB/by-byte", true, 1, 256 << 10, 1},
		{"copy-16MiB/by-64KiB", true, 1, largest, 64 << 10},
	} {
		if !b.selected("child/" + child.name) {
			continue
		}
		t, source := task{job: job{port: fmt.Sprint("child", i)}, name: child.name}, nothingSource
		if child.size > 0 {
			if data == nil {
				data = newGenerator(b.seed).text(largest)
			}
			if err := os.WriteFile(filepath.Join(dir, t.result()), data[:child.size], 0o666); err != nil {
				return err
			}
			source = fmt.Sprintf("#define SIZE %d\n#define CHUNK %d\n#define OUT u%q\n%s", child.size, child.chunk, t.result(), copySource)
		}
		if t.wanted, err = t.digest(dir); err != nil {
			return err
		}
		image, err := cbuild.Application(source)
		if err != nil {
			return err
		}
		if child.served {
			image = cbuild.AsStage0(image)
		}
		volume.Files[t.port+".efi"] = image
		steps = append(steps, step{t, "EDK2 Shell", strings.Repeat(`.\`+t.port+".efi\r\n", child.starts)})
	}
	volume.Files["data"] = data
	return b.compareShells("child/", volume, steps, steps)
}
