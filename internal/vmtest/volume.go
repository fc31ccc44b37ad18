package vmtest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"efiloader/internal/disk"
)

// A Volume is a disk of a machine, read from outside by mtools.
type Volume struct {
	Second *Volume // see [Config.Second]

	t         testing.TB
	image     disk.Image
	extracted string
}

func newVolume(t testing.TB, volume disk.Volume) *Volume {
	t.Helper()
	image, err := disk.Temporary(volume)
	check(t, err)
	t.Cleanup(func() { image.Close() })
	return &Volume{t: t, image: image}
}

// OpenVolume returns the volume in an image file, for [Config.Reuse].
func OpenVolume(t testing.TB, name string) *Volume {
	t.Helper()
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	check(t, err)
	t.Cleanup(func() { file.Close() })
	return &Volume{t: t, image: disk.Image{File: file}}
}

// Dir returns a directory that holds a copy of the volume.
func (v *Volume) Dir() string {
	v.t.Helper()
	if v.extracted == "" {
		v.extracted = v.t.TempDir()
		check(v.t, v.image.Extract(v.extracted))
	}
	return v.extracted
}

// File returns the contents of a file, which must exist under just that spelling.
func (v *Volume) File(name string) string {
	v.t.Helper()
	data, err := os.ReadFile(filepath.Join(v.Dir(), name))
	check(v.t, err)
	return string(data)
}

// Salvage is File for a volume that may be damaged elsewhere. It ignores case.
func (v *Volume) Salvage(name string) string {
	v.t.Helper()
	data, err := v.image.ReadFile(name)
	check(v.t, err)
	return string(data)
}

// Exists reports whether the volume has a file or directory.
func (v *Volume) Exists(name string) bool {
	v.t.Helper()
	_, err := os.Stat(filepath.Join(v.Dir(), name))
	return err == nil
}

// Fsck returns what fsck.vfat says, and whether it found nothing to repair.
func (v *Volume) Fsck() (report string, clean bool) {
	v.t.Helper()
	partition, err := v.image.Partition()
	check(v.t, err)
	alone, err := os.Create(filepath.Join(v.t.TempDir(), "volume"))
	check(v.t, err)
	defer alone.Close()
	check(v.t, alone.Truncate(partition.Size()))
	block, zeros := make([]byte, 1<<20), make([]byte, 1<<20)
	for offset := int64(0); offset < partition.Size(); offset += int64(len(block)) {
		_, err := io.ReadFull(partition, block)
		if err == nil && !bytes.Equal(block, zeros) {
			_, err = alone.WriteAt(block, offset)
		}
		check(v.t, err)
	}
	output, err := exec.Command("/sbin/fsck.vfat", "-n", alone.Name()).CombinedOutput()
	if _, ran := err.(*exec.ExitError); !ran {
		check(v.t, err)
	}
	return string(output), err == nil
}

// Sector returns the number of the disk's sector in which text first occurs,
// for a [qemu.Fault]. The same files always give the same disk, so a volume
// from [Config.Preview] tells where they will be. The firmware reads 64 KiB at
// a time, so a fault also hits what lies that near.
func (v *Volume) Sector(text string) int64 {
	v.t.Helper()
	const sectorSize, searched = 512, 64 << 20
	data, err := io.ReadAll(io.NewSectionReader(v.image, 0, searched))
	check(v.t, err)
	offset := bytes.Index(data, []byte(text))
	if offset < 0 {
		v.t.Fatalf("%q is not on the disk", text)
	}
	return int64(offset / sectorSize)
}

// Preview builds the disk without booting it. It can be booted through [Config.Reuse].
func (c Config) Preview(t testing.TB) *Volume {
	t.Helper()
	return c.volume(t)
}
