package loader

import (
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// A server holds what all served children share.
type server struct {
	loader  *Loader
	tables  *servedTables
	device  efi.Handle // carries tables.volume
	file    efi.File   // the functions of every open file
	current *child     // the innermost

	handles     map[uintptr]*handle
	freeHandles []uintptr
}

// servedTables are copies of the firmware's, with our services in them.
type servedTables struct {
	system         efi.SystemTable
	boot           efi.BootServices
	runtime        efi.RuntimeServices
	input          efi.SimpleTextInput
	output, errors efi.SimpleTextOutput
	volume         efi.SimpleFileSystem
}

func realBoot() *efi.BootServices       { return runtime.SystemTable().BootServices }
func realRuntime() *efi.RuntimeServices { return runtime.SystemTable().RuntimeServices }

func newServer(l *Loader) (*server, error) {
	pages, err := uefi.AllocatePages(efi.LoaderData, unsafe.Sizeof(servedTables{}), uefi.Below4GiB)
	if err != nil {
		return nil, err
	}
	t := efi.At[servedTables](pages.Address)
	s := &server{loader: l, tables: t, handles: map[uintptr]*handle{}}
	if s.device, _, err = uefi.Install(0, &efi.SimpleFileSystemGUID, uintptr(unsafe.Pointer(&t.volume))); err != nil {
		pages.Free()
		return nil, err
	}
	l.volumes.Hide(s.device)

	var hot hotServices
	findHotServices(&hot)
	cold = hotServices{
		read:         s.fileService("Read", (*handle).read),
		write:        s.fileService("Write", (*handle).write),
		allocatePool: s.service("AllocatePool", (*child).allocatePool),
		freePool:     s.service("FreePool", (*child).freePool),
	}

	t.volume = efi.SimpleFileSystem{Revision: efi.FileRevision, OpenVolume: s.service("OpenVolume", (*child).openVolume)}
	s.file = efi.File{
		Revision:    efi.FileRevision,
		Open:        s.fileService("Open", (*handle).open),
		Close:       s.fileService("Close", (*handle).closeService),
		Delete:      s.fileService("Delete", (*handle).delete),
		Read:        hot.read,
		Write:       hot.write,
		GetPosition: s.fileService("GetPosition", (*handle).getPosition),
		SetPosition: s.fileService("SetPosition", (*handle).setPosition),
		GetInfo:     s.fileService("GetInfo", (*handle).getInfo),
		SetInfo:     s.fileService("SetInfo", (*handle).setInfo),
		Flush:       s.fileService("Flush", (*handle).flush),
	}

	t.boot = *realBoot()
	t.boot.AllocatePool, t.boot.FreePool = hot.allocatePool, hot.freePool
	t.boot.AllocatePages = s.service("AllocatePages", (*child).allocatePages)
	t.boot.FreePages = s.service("FreePages", (*child).freePages)
	t.boot.LoadImage = s.service("LoadImage", (*child).loadImage)
	t.boot.UnloadImage = s.service("UnloadImage", (*child).unloadImage)
	t.boot.StartImage = s.service("", (*child).startImage)
	t.boot.Stall = s.service("", (*child).stall)

	t.runtime = *realRuntime()
	t.runtime.GetVariable = s.service("GetVariable", (*child).getVariable)
	t.runtime.GetNextVariableName = s.service("GetNextVariableName", (*child).getNextVariableName)
	t.runtime.SetVariable = s.service("SetVariable", (*child).setVariable)
	t.runtime.ResetSystem = s.service("ResetSystem", (*child).resetSystem)

	s.serveConsole()
	t.system = *runtime.SystemTable()
	t.system.BootServices, t.system.RuntimeServices = &t.boot, &t.runtime
	t.system.ConIn, t.system.ConOut, t.system.StdErr = &t.input, &t.output, &t.errors
	for _, header := range []*efi.TableHeader{&t.system.Header, &t.boot.Header, &t.runtime.Header} {
		header.CRC32 = 0
		runtime.Call(realBoot().CalculateCrc32, uintptr(unsafe.Pointer(header)), uintptr(header.HeaderSize), uintptr(unsafe.Pointer(&header.CRC32)))
	}
	return s, nil
}

// service makes a callback that runs for the innermost child, and ends that
// child if it finds cause. The name is for blaming the child for a bad
// address; it is empty for a service that reads none.
func (s *server) service(name string, run func(*child, *runtime.Caller) efi.Status) efi.Func {
	return runtime.NewCallback(func(caller *runtime.Caller) efi.Status {
		c := s.current
		if c == nil || c.handedOver {
			return efi.Unsupported // Another program has found our volume among the firmware's.
		}
		return c.run(caller, name, run)
	})
}

// forward passes a call on to a protocol of the firmware's.
func forward[T any](protocol *T, method efi.Func, caller *runtime.Caller) efi.Status {
	return runtime.Call(method, uintptr(unsafe.Pointer(protocol)), caller.Arg(1), caller.Arg(2), caller.Arg(3))
}
