package loader

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unsafe"

	"efiloader/internal/cache"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// A fileProtocol is what a child holds of an open file. It lies in the
// firmware's memory, since M2libc takes a negative address for a failure.
type fileProtocol struct {
	efi.File
	reading, writing window
}

// A window is the part of a file that the hot stubs may transfer next.
type window struct{ next, end uintptr }

// A handle is the rest of an open file.
type handle struct {
	child    *child
	protocol *fileProtocol
	file     *cache.File
	base     string // where relative names start, if not at the file itself
	position uintptr
	writable bool
	rewrites bool // it has begun a rewrite of the file
	changed  bool

	entries []fs.FileInfo // of a directory, once it is being read
}

// fileService is [server.service] for a method of an open file.
func (s *server) fileService(name string, run func(*handle, *runtime.Caller) efi.Status) efi.Func {
	return s.service(name, func(_ *child, caller *runtime.Caller) efi.Status {
		h := s.handles[caller.Arg(0)]
		if h == nil {
			return efi.InvalidParameter
		}
		h.file.Reclaim()
		return run(h, caller)
	})
}

func (c *child) newHandle(file *cache.File, result *uintptr) (*handle, efi.Status) {
	const slabSize, size = 64 << 10, unsafe.Sizeof(fileProtocol{})
	s := c.server
	if len(s.freeHandles) == 0 {
		slab := c.memoryBank().allocate(efi.LoaderData, slabSize, uefi.Below4GiB)
		if slab == nil {
			file.Close()
			c.noteOutOfMemory(slabSize)
			return nil, efi.OutOfResources
		}
		for i := range slabSize / size {
			s.freeHandles = append(s.freeHandles, slab.Address+i*size)
		}
	}
	// The oldest first, so that a stale handle is seldom another file's.
	address := s.freeHandles[0]
	s.freeHandles = s.freeHandles[1:]
	h := &handle{child: c, protocol: efi.At[fileProtocol](address), file: file}
	*h.protocol = fileProtocol{File: s.file}
	s.handles[address], c.handles[h] = h, true
	*result = address
	return h, efi.Success
}

func (h *handle) close() {
	s, address := h.child.server, uintptr(unsafe.Pointer(h.protocol))
	h.endRewrite()
	h.file.Close()
	delete(h.child.handles, h)
	delete(s.handles, address)
	s.freeHandles = append(s.freeHandles, address)
}

func (h *handle) closeService(*runtime.Caller) efi.Status {
	h.close()
	return efi.Success
}

func (h *handle) endRewrite() {
	if h.rewrites {
		h.file.EndRewrite()
		h.rewrites = false
	}
}

// openVolume gives the root of the working directory's volume. The earliest
// tools know no working directory and open every name there, so names that
// are relative start from it.
func (c *child) openVolume(caller *runtime.Caller) efi.Status {
	root, err := c.server.loader.files.OpenFile(c.resolve(c.call.Dir.Path, `\`), os.O_RDONLY)
	if err != nil {
		return statusOf(err, efi.DeviceError)
	}
	h, status := c.newHandle(root, efi.At[uintptr](caller.Arg(1)))
	if h != nil {
		h.base = c.call.Dir.Path
	}
	return status
}

// resolve keeps an absolute name on the volume of dir, unless it names another.
func (c *child) resolve(dir, name string) string {
	// M2libc puts the working directory even before "fs1:\x".
	if colon := strings.IndexByte(name, ':'); colon >= 0 {
		last := name[strings.LastIndexAny(name[:colon], `\/`)+1:]
		if _, rest := vfs.SplitVolume(last); rest != last {
			return cache.Trim(vfs.ResolveVolume(dir, last))
		}
	}
	volume, dir := vfs.SplitVolume(dir)
	return volume + cache.Trim(vfs.ResolveVolume(dir, name))
}

func (h *handle) open(caller *runtime.Caller) efi.Status {
	c, files := h.child, h.child.server.loader.files
	name, mode, attributes := uefi.Decode(efi.StringAt(caller.Arg(2))), efi.OpenMode(caller.Arg(3)), efi.FileAttributes(caller.Arg(4))
	flag := os.O_RDONLY
	switch mode {
	case efi.ModeRead:
	case efi.ModeWrite:
		flag = os.O_RDWR
	case efi.ModeCreate:
		flag = os.O_RDWR | os.O_CREATE
	default:
		return efi.InvalidParameter
	}
	// Attributes count only when creating: stage0 reads with efi.FileReadOnly.
	if name == "" || mode == efi.ModeCreate && attributes&^(efi.FileValidAttributes&^efi.FileReadOnly) != 0 {
		return efi.InvalidParameter
	}
	base := h.base
	if base == "" {
		base = h.file.Path()
	}
	target := c.resolve(base, name)

	_, err := files.Stat(target)
	absent, wantsDirectory := errors.Is(err, fs.ErrNotExist), strings.HasSuffix(name, `\`)
	isNew := mode == efi.ModeCreate && absent
	// FAT calls these invalid even when nothing is to be created.
	if absent && (wantsDirectory && attributes&efi.FileDirectory == 0 || !isNew && vfs.CheckPath(target) != nil) {
		c.noteFailedOpen(&vfs.Error{Name: target, Err: err}, mode)
		return efi.InvalidParameter
	}
	if err = nil; isNew && attributes&efi.FileDirectory != 0 {
		err = files.Mkdir(target, 0)
	}
	var file *cache.File
	if err == nil {
		file, err = files.OpenFile(target, flag)
	}
	if err != nil {
		c.noteFailedOpen(&vfs.Error{Name: target, Err: err}, mode)
		return statusOf(err, efi.DeviceError)
	}
	if wantsDirectory && !file.IsDir() {
		file.Close()
		return efi.NotFound
	}

	opened, status := c.newHandle(file, efi.At[uintptr](caller.Arg(1)))
	if opened == nil {
		return status
	}
	c.lastOpened, opened.writable = name, mode != efi.ModeRead
	if isNew {
		c.watch.Changed(target, true)
		opened.changed = true
	} else if mode == efi.ModeCreate && !file.IsDir() && attributes&efi.FileDirectory == 0 {
		// The earliest tools never shorten their output. Doing it now would
		// destroy an output that is also an input.
		file.BeginRewrite()
		opened.rewrites = true
		opened.noteChange()
	}
	return efi.Success
}

func (h *handle) noteChange() {
	if !h.changed {
		h.changed = true
		h.child.watch.Changed(h.file.Path(), false)
	}
}

func (c *child) noteFailedOpen(err error, mode efi.OpenMode) {
	absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrNotDir)
	switch {
	case c.ignoresFailedOpens():
		c.stop = err
	case absent:
		c.missing = err
	case mode == efi.ModeRead:
		c.hint = err
	default:
		c.note(&c.lost, err)
	}
}

// ignoresFailedOpens recognises the tools that go on without their file: they
// skip it and succeed, or crash. None of them has an optional one.
func (c *child) ignoresFailedOpens() bool {
	name := strings.TrimSuffix(vfs.Fold(path.Base(vfs.ResolveVolume("/", c.call.Args[0]))), ".efi")
	return !c.readsVariables && slices.Contains([]string{"hex0-seed", "hex0", "hex1", "hex2-0", "catm", "m0", "cc_amd64", "m2", "m1-0"}, name)
}

// statusOf is the file protocol's word for an error of the cache.
func statusOf(err error, otherwise efi.Status) efi.Status {
	if status, ok := errors.AsType[efi.Status](err); ok {
		return status
	}
	switch {
	case err == nil:
		return efi.Success
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, vfs.ErrNotDir):
		return efi.NotFound
	case errors.Is(err, vfs.ErrBadName):
		return efi.InvalidParameter
	case errors.Is(err, vfs.ErrFull):
		return efi.VolumeFull
	case errors.Is(err, fs.ErrExist), errors.Is(err, fs.ErrInvalid):
		return efi.AccessDenied
	}
	return otherwise
}
