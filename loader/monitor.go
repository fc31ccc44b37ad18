package loader

import (
	"cmp"
	"io"
	"slices"
	"unsafe"

	"efiloader/command"
	"efiloader/internal/volumes"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// A monitor listens in on a foreign child, which has the firmware's real
// tables. While the child runs, a few functions in the firmware's protocols
// lead here first: so its output can be redirected, a failed write cannot go
// unnoticed, and a file that it leaves open still reaches the disk.
type monitor struct {
	loader                                               *Loader
	outputString, openVolume, open, close, delete, write efi.Func
	visit
}

// A visit is the monitor's state for one child.
type visit struct {
	watch   command.Watcher
	patches []*runtime.Cleanup
	streams map[uintptr]io.Writer
	console capture
	volumes map[uintptr]watchedVolume
	files   map[uintptr]*watchedFile
	lost    error
	// While the child's output is being written, it is we who open files.
	printing bool
}

type watchedVolume struct {
	root       string
	openVolume efi.Func
}

type watchedFile struct {
	path    string
	real    efi.File
	patches []*runtime.Cleanup
	written bool
}

func newMonitor(l *Loader) *monitor {
	m := &monitor{loader: l}
	onFile := func(run func(*watchedFile, *runtime.Caller) efi.Status) efi.Func {
		return runtime.NewCallback(func(caller *runtime.Caller) efi.Status {
			if f := m.files[caller.Arg(0)]; f != nil {
				return run(f, caller)
			}
			return efi.InvalidParameter
		})
	}
	m.outputString, m.openVolume = runtime.NewCallback(m.onOutput), runtime.NewCallback(m.onOpenVolume)
	m.open, m.close, m.delete, m.write = onFile(m.onOpen), onFile(m.onClose), onFile(m.onDelete), onFile(m.onWrite)
	return m
}

func (m *monitor) begin(call *command.Call, watch command.Watcher, watchFiles bool) {
	m.visit = visit{watch: watch, streams: map[uintptr]io.Writer{}, volumes: map[uintptr]watchedVolume{}, files: map[uintptr]*watchedFile{}}
	redirect := func(protocol *efi.SimpleTextOutput, to io.Writer) {
		if address := uintptr(unsafe.Pointer(protocol)); protocol != nil && m.streams[address] == nil {
			m.streams[address] = to
			m.patches = append(m.patches, runtime.Patch(&protocol.OutputString, m.outputString))
		}
	}
	if !command.IsScreen(call.Stdout) {
		redirect(runtime.SystemTable().ConOut, call.Stdout)
		redirect(runtime.SystemTable().StdErr, call.Stderr)
	}
	if !watchFiles {
		return
	}
	count, _ := m.loader.volumes.Scan()
	for number := range count {
		device, root := m.loader.volumes.Device(number)
		if system, err := uefi.Protocol[efi.SimpleFileSystem](device, &efi.SimpleFileSystemGUID); err == nil {
			m.volumes[uintptr(unsafe.Pointer(system))] = watchedVolume{root, system.OpenVolume}
			m.patches = append(m.patches, runtime.Patch(&system.OpenVolume, m.openVolume))
		}
	}
}

// end returns the first of the child's changes that could not be stored.
func (m *monitor) end() error {
	err := m.console.end()
	for address, f := range m.files {
		m.closeFile(address, f)
	}
	runAll(m.patches)
	return cmp.Or(m.lost, err)
}

func runAll(cleanups []*runtime.Cleanup) {
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup.Run()
	}
}

func (m *monitor) onOutput(caller *runtime.Caller) efi.Status {
	defer m.loader.protect("OutputString", &m.lost)
	if to := m.streams[caller.Arg(0)]; to != nil {
		defer func() { m.printing = false }()
		m.printing = true
		m.console.print(to, efi.StringAt(caller.Arg(1)))
		// No tick will come to show a prompt that lacks its newline.
		m.console.flush()
	}
	return efi.Success
}

func (m *monitor) onOpenVolume(caller *runtime.Caller) efi.Status {
	volume, known := m.volumes[caller.Arg(0)]
	if !known {
		return efi.InvalidParameter
	}
	status := runtime.Call(volume.openVolume, caller.Arg(0), caller.Arg(1))
	if !status.Failed() && !m.printing {
		m.watchFile(*efi.At[uintptr](caller.Arg(1)), volume.root)
	}
	return status
}

func (m *monitor) watchFile(address uintptr, path string) {
	if m.files[address] != nil { // Some drivers give everyone the same root.
		return
	}
	protocol := efi.At[efi.File](address)
	f := &watchedFile{path: path, real: *protocol}
	m.files[address], f.patches = f, []*runtime.Cleanup{
		runtime.Patch(&protocol.Open, m.open), runtime.Patch(&protocol.Close, m.close),
		runtime.Patch(&protocol.Delete, m.delete), runtime.Patch(&protocol.Write, m.write),
	}
}

// check records a status that means the disk, and not the child's request, was at fault.
func (m *monitor) check(path string, status efi.Status) efi.Status {
	switch status {
	case efi.VolumeFull, efi.WriteProtected, efi.DeviceError, efi.VolumeCorrupted, efi.NoMedia, efi.MediaChanged:
		m.lost = cmp.Or(m.lost, error(&vfs.Error{Name: path, Err: volumes.Explain(status)}))
	}
	return status
}

func (m *monitor) onOpen(dir *watchedFile, caller *runtime.Caller) efi.Status {
	status := runtime.Call(dir.real.Open, caller.Arg(0), caller.Arg(1), caller.Arg(2), caller.Arg(3), caller.Arg(4))
	volume, base := vfs.SplitVolume(dir.path)
	path := volume + vfs.ResolveVolume(base, uefi.Decode(efi.StringAt(caller.Arg(2))))
	if !status.Failed() {
		m.watchFile(*efi.At[uintptr](caller.Arg(1)), path)
	} else if efi.OpenMode(caller.Arg(3)) == efi.ModeCreate {
		m.check(path, status)
	}
	return status
}

func (m *monitor) onWrite(f *watchedFile, caller *runtime.Caller) efi.Status {
	if !f.written {
		f.written = true
		m.watch.Changed(f.path, false)
	}
	return m.check(f.path, runtime.Call(f.real.Write, caller.Arg(0), caller.Arg(1), caller.Arg(2)))
}

func (m *monitor) onClose(f *watchedFile, caller *runtime.Caller) efi.Status {
	return m.closeFile(caller.Arg(0), f)
}

func (m *monitor) closeFile(address uintptr, f *watchedFile) efi.Status {
	m.forgetFile(address, f)
	if f.written { // Close reports no errors.
		m.check(f.path, runtime.Call(f.real.Flush, address))
	}
	return runtime.Call(f.real.Close, address)
}

func (m *monitor) onDelete(f *watchedFile, caller *runtime.Caller) efi.Status {
	m.forgetFile(caller.Arg(0), f)
	m.watch.Changed(f.path, false)
	return runtime.Call(f.real.Delete, caller.Arg(0))
}

func (m *monitor) forgetFile(address uintptr, f *watchedFile) {
	runAll(f.patches)
	delete(m.files, address)
}
