// Package machine is the firmware as the shell sees it: a store, a launcher, a
// terminal, and the commands that only make sense there.
package machine

import (
	"fmt"
	"os"
	"path"
	"runtime/debug"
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

// How memory is shared out.
const (
	cacheShare    = 8 // of Go's limit
	smallestCache = 2 << 20
	largestCache  = 256 << 20
	// Children leave this much, beside the cache's size, for our own heap.
	headroom = 8 << 20
	// A tool needs its input, its output and its tables at once.
	wholeFileShare = 3

	gcPercent = 400
)

// Open touches no disk, unless a parent has passed a working directory.
func Open() *Machine {
	free, _ := uefi.FreeMemory() // Without a memory map, the smallest sizes apply.
	limit := min(debug.SetMemoryLimit(-1), max(int64(free)/2, cacheShare*smallestCache))
	debug.SetMemoryLimit(limit)
	debug.SetGCPercent(gcPercent)
	cacheSize := min(max(limit/cacheShare, smallestCache), largestCache)

	m := &Machine{volumes: volumes.New(), ImageDir: path.Dir("/" + uefi.DevicePathAt(runtime.LoadedImage().FilePath).FileName())}
	m.files = cache.New(m.volumes, cacheSize)
	m.files.Reserve = func(size int64) error {
		if size > limit/wholeFileShare {
			return fmt.Errorf("out of memory: it must be read whole, and this machine has room for %d MiB", limit/wholeFileShare>>20)
		}
		return nil
	}
	m.Loader = loader.New(m.files, m.volumes, uintptr(cacheSize+headroom))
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
