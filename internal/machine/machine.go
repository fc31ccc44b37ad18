// Package machine is the firmware as the shell sees it: a store, a launcher, a
// terminal, and the commands that only make sense there.
package machine

import (
	"os"
	"path"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/cache"
	"efiloader/internal/volumes"
	"efiloader/loader"
	"efiloader/runtime"
	"efiloader/uefi"
	"efiloader/vfs"
)

// A Machine is what the application was started on, and with.
type Machine struct {
	Dir      vfs.Dir
	Vars     []string
	ImageDir string
	Loader   *loader.Loader

	files   *cache.Cache
	volumes *volumes.Set
}

// Open touches no disk, unless a parent has passed a working directory.
func Open() *Machine {
	memory := setBudget()
	m := &Machine{volumes: volumes.New(), ImageDir: path.Dir("/" + uefi.DevicePathAt(runtime.LoadedImage().FilePath).FileName())}
	m.files = cache.New(m.volumes, memory.cacheSize())
	m.files.Reserve = memory.reserve
	m.Loader = loader.New(m.files, m.volumes, uintptr(memory.cacheSize()+headroom))
	m.Dir = vfs.Dir{Store: m.files, Path: "/"}

	// A parent's name for the volume means nothing here, so it is taken to be ours.
	if cwd := os.Getenv("cwd"); cwd != "" {
		m.Dir, _ = m.Dir.Chdir(cwd[strings.IndexByte(cwd, ':')+1:])
	}
	m.Vars = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "cwd=") })
	return m
}

// Close stores what a panic has left in the cache.
func (m *Machine) Close() { command.Report(os.Stderr, "efiloader", m.files.Sync()) }
