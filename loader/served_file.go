package loader

import (
	"errors"
	"io"
	"math"
	goruntime "runtime"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/vfs"
)

// fail records a transfer that failed, since stage0 ignores the status of all of them.
func (h *handle) fail(err error) efi.Status {
	h.child.note(&h.child.lost, &vfs.Error{Name: h.file.Path(), Err: err})
	return statusOf(err, efi.DeviceError)
}

func (h *handle) read(caller *runtime.Caller) efi.Status {
	size := efi.At[uintptr](caller.Arg(1))
	switch {
	case h.file.Removed():
		return efi.DeviceError
	case h.file.IsDir():
		return h.readEntry(caller)
	case h.position > uintptr(h.file.Size()):
		return efi.DeviceError
	}
	if h.rewrites {
		h.file.CancelRewrite()
	}
	wanted := *size
	n, err := h.file.ReadAt(efi.SliceAt[byte](caller.Arg(2), min(wanted, uintptr(h.file.Size())-h.position)), int64(h.position))
	h.position, *size = h.position+uintptr(n), uintptr(n)
	if err != nil && err != io.EOF {
		return h.fail(err)
	}
	if wanted <= maxHotTransfer {
		h.openWindow(&h.protocol.reading, false)
	}
	return efi.Success
}

func (h *handle) write(caller *runtime.Caller) efi.Status {
	size := efi.At[uintptr](caller.Arg(1))
	switch {
	case h.file.IsDir():
		return efi.Unsupported
	case h.file.Removed():
		return efi.DeviceError
	case !h.writable:
		return efi.AccessDenied
	}
	h.noteChange()
	wanted, offset := *size, int64(min(h.position, math.MaxInt64))
	if wanted == 0 && offset > h.file.Size() {
		return h.resize(offset)
	}
	n, err := h.file.WriteAt(efi.SliceAt[byte](caller.Arg(2), min(wanted, math.MaxUint32)), offset)
	h.position, *size = h.position+uintptr(n), uintptr(n)
	if err != nil {
		return h.fail(err)
	}
	if wanted <= maxHotTransfer {
		h.openWindow(&h.protocol.writing, true)
	}
	return efi.Success
}

func (h *handle) resize(size int64) efi.Status {
	h.noteChange()
	if err := h.file.Truncate(size); err != nil {
		return h.fail(err)
	}
	return efi.Success
}

// openWindow lets the hot stubs carry on from the present position. If it
// fails, the next transfer comes to Go and finds out why.
func (h *handle) openWindow(w *window, writing bool) {
	var memory []byte
	memory, _ = h.file.Lend(int64(h.position), writing, func() (used int) {
		used = len(memory) - int(w.end-w.next)
		h.position, *w = h.position+uintptr(used), window{}
		goruntime.KeepAlive(memory)
		return used
	})
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	*w = window{start, start + uintptr(len(memory))}
}

func (h *handle) getPosition(caller *runtime.Caller) efi.Status {
	switch {
	case h.file.Removed():
		return efi.DeviceError
	case h.file.IsDir():
		return efi.Unsupported
	}
	*efi.At[uintptr](caller.Arg(1)) = h.position
	return efi.Success
}

func (h *handle) setPosition(caller *runtime.Caller) efi.Status {
	switch position := caller.Arg(1); {
	case h.file.Removed():
		return efi.DeviceError
	case h.file.IsDir() && position != 0:
		return efi.Unsupported
	case position == efi.EndPosition:
		h.position = uintptr(h.file.Size())
	default:
		h.position, h.entries = position, nil
	}
	return efi.Success
}

func (h *handle) flush(*runtime.Caller) efi.Status {
	switch {
	case h.file.Removed():
		return efi.NotFound
	case !h.writable:
		return efi.AccessDenied
	}
	err := h.child.server.loader.files.Sync()
	h.child.note(&h.child.lost, err)
	return statusOf(err, efi.DeviceError)
}

func (h *handle) delete(*runtime.Caller) efi.Status {
	defer h.close()
	switch {
	case !h.writable:
		return efi.WarnDeleteFailure
	case h.file.Removed():
		return efi.Success
	}
	if err := h.child.server.loader.files.Remove(h.file.Path()); err != nil {
		if !errors.Is(err, vfs.ErrNotEmpty) {
			h.fail(err)
		}
		return efi.WarnDeleteFailure
	}
	h.noteChange()
	return efi.Success
}
