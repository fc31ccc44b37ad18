// Package loader starts child images with LoadImage and StartImage.
//
// stage0's images are served: their files, memory, console and variables come
// from RAM, through a system table of our own. Every other image gets the
// firmware's real tables and volumes.
package loader

import (
	"errors"
	"fmt"
	goruntime "runtime"
	"runtime/debug"

	"efiloader/command"
	"efiloader/internal/cache"
	"efiloader/internal/volumes"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// MaxNesting limits how deep served children may start each other.
const MaxNesting = 64

// A Loader is a [command.Launcher]. A program can have only one.
type Loader struct {
	files   *cache.Cache
	volumes *volumes.Set
	memory  memoryBank

	server  *server  // made for the first served child
	monitor *monitor // made for the first of any other kind

	// A panic of ours in a callback waits here until the children have been stopped.
	panicked string
}

// New returns a loader for the files that a cache holds of a set of volumes.
// Children are refused the last headroom bytes of the machine's memory.
func New(files *cache.Cache, set *volumes.Set, headroom uintptr) *Loader {
	l := &Loader{files: files, volumes: set}
	l.memory = memoryBank{headroom: headroom, giveWay: l.shrink}
	return l
}

// shrink gives the firmware all the memory that we can do without.
func (l *Loader) shrink() {
	l.files.Forget()
	debug.FreeOSMemory()
}

// IsSelf reports whether the file at path is the running application.
func (l *Loader) IsSelf(path string) bool {
	own := runtime.LoadedImage()
	if vfs.Fold(path) != vfs.Fold("/"+uefi.DevicePathAt(own.FilePath).FileName()) {
		return false
	}
	// A script may have replaced the file since.
	file, err := l.files.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, efi.PageSize)
	n, _ := file.Read(start)
	onDisk, err := readHeader(start[:n])
	running, _ := readHeader(efi.SliceAt[byte](own.ImageBase, efi.PageSize))
	return err == nil && onDisk.TimeDateStamp == running.TimeDateStamp && onDisk.SizeOfImage == running.SizeOfImage
}

// Launch runs the image at path, and returns once its files are on the disk.
func (l *Loader) Launch(path string, call *command.Call, watch command.Watcher) error {
	file, err := l.files.ReadFile(path)
	if err != nil {
		return err
	}
	volume, name, err := l.volumes.Locate(path)
	if err != nil {
		return err
	}
	program, err := l.load(volume.Path.File(name), file)
	if err != nil {
		return err
	}
	program.Loaded.DeviceHandle = volume.Handle
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	err = l.start(program, call, watch)
	if l.panicked != "" && (l.server == nil || l.server.current == nil) {
		panic(l.panicked)
	}
	return err
}

// A program is a loaded image.
type program struct {
	*uefi.Image
	served  bool
	isShell bool
}

func (l *Loader) load(path uefi.DevicePath, file []byte) (program, error) {
	header, err := readHeader(file)
	if err != nil {
		return program{}, err
	}
	if !header.isStage0() {
		l.memory.release()
	}
	image, err := uefi.LoadImage(path, file)
	if errors.Is(err, efi.OutOfResources) {
		l.memory.release()
		l.shrink()
		image, err = uefi.LoadImage(path, file)
	}
	switch {
	case err == nil:
		return program{image, header.isStage0(), !header.isStage0() && isShell(file)}, nil
	case errors.Is(err, efi.AccessDenied), errors.Is(err, efi.SecurityViolation):
		return program{}, fmt.Errorf("the firmware refuses to start it, as Secure Boot allows only images signed with an enrolled key; "+
			"sign it, or switch Secure Boot off to run programs that a script builds (%w)", err)
	case errors.Is(err, efi.OutOfResources):
		return program{}, fmt.Errorf("out of memory: its image needs %s (%w)", mebibytes(uintptr(header.SizeOfImage)), err)
	}
	return program{}, fmt.Errorf("the firmware cannot load it; the file may be damaged or cut short (%w)", err)
}

func (l *Loader) start(p program, call *command.Call, watch command.Watcher) error {
	defer p.Unload()
	// Whatever the child does to the machine, earlier results are safe.
	if err := l.files.Sync(); err != nil {
		return err
	}
	if p.served {
		return l.serve(p.Image, call, watch)
	}
	return l.runForeign(p, call, watch)
}

// A statusError is a child's own report of failure, if that is a firmware status.
type statusError efi.Status

func (s statusError) Error() string   { return "failed with " + efi.Status(s).Error() }
func (s statusError) Unwrap() []error { return []error{command.Status(s), efi.Status(s)} }

// resultOf takes any status but 0 for a failure: C's 1 lacks the error bit.
func resultOf(status efi.Status) error {
	switch {
	case status == efi.Success:
		return nil
	case status.Failed() && int64(status) < -(1<<31): // C's -1 has it, but is no firmware status.
		return statusError(status)
	}
	return command.Status(status)
}

// protect turns a panic in a service into an error. A bad address is the
// child's fault; anything else is ours, and is raised again by Launch.
func (l *Loader) protect(service string, err *error) {
	problem := recover()
	if problem == nil {
		return
	}
	if fault, ok := problem.(goruntime.Error); ok && fault.Error() == "runtime error: invalid memory address or nil pointer dereference" && service != "" {
		*err = errors.New("crashed: it passed a bad address to " + service)
		return
	}
	l.panicked = fmt.Sprintf("%v\n%s", problem, debug.Stack())
	*err = command.Abort(errors.New("internal error"))
}

func mebibytes(size uintptr) string { return fmt.Sprintf("%d MiB", size>>20+min(size%(1<<20), 1)) }
