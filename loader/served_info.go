package loader

import (
	"errors"
	"io/fs"
	"slices"
	"time"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// rawInfo describes a file as the firmware would.
func rawInfo(info fs.FileInfo) efi.FileInfo {
	raw, fromDisk := info.Sys().(efi.FileInfo)
	if !fromDisk {
		t := info.ModTime().In(time.UTC)
		when := efi.Time{Year: uint16(t.Year()), Month: uint8(t.Month()), Day: uint8(t.Day()), Hour: uint8(t.Hour()), Minute: uint8(t.Minute()), Second: uint8(t.Second())}
		raw = efi.FileInfo{CreateTime: when, LastAccessTime: when, ModificationTime: when, Attribute: efi.FileArchive}
	}
	raw.FileSize = uint64(info.Size())
	raw.PhysicalSize = max(raw.PhysicalSize, raw.FileSize)
	return raw
}

func (h *handle) isRoot() bool {
	_, rest := vfs.SplitVolume(h.file.Path())
	return rest == "/"
}

func (h *handle) name() string {
	if h.isRoot() {
		return ""
	}
	return h.file.Stat().Name()
}

// readEntry is Read for a directory. Like FAT, it lists "." and ".." but for the root.
func (h *handle) readEntry(caller *runtime.Caller) efi.Status {
	dots := []string{".", ".."}
	if h.isRoot() {
		dots = nil
	}
	if h.position == 0 {
		var err error
		if h.entries, err = h.child.server.loader.files.ReadDir(h.file.Path()); err != nil {
			return h.fail(err)
		}
	}
	var entry []byte
	if i := int(h.position) - len(dots); i < 0 {
		entry = uefi.EncodeFileInfo(rawInfo(h.file.Stat()), uefi.Encode(dots[h.position]))
	} else if i < len(h.entries) {
		entry = uefi.EncodeFileInfo(rawInfo(h.entries[i]), uefi.Encode(h.entries[i].Name()))
	} else {
		*efi.At[uintptr](caller.Arg(1)) = 0
		return efi.Success
	}
	status := reply(entry, caller.Arg(1), caller.Arg(2))
	if status == efi.Success {
		h.position++
	}
	return status
}

func (h *handle) getInfo(caller *runtime.Caller) efi.Status {
	if h.file.Removed() {
		return efi.DeviceError
	}
	switch *efi.At[efi.GUID](caller.Arg(1)) {
	case efi.FileInfoGUID:
		return reply(uefi.EncodeFileInfo(rawInfo(h.file.Stat()), uefi.Encode(h.name())), caller.Arg(2), caller.Arg(3))
	case efi.FileSystemInfoGUID:
		return h.getVolumeInfo(caller)
	}
	return efi.Unsupported
}

func (h *handle) getVolumeInfo(caller *runtime.Caller) efi.Status {
	l := h.child.server.loader
	info, err := l.volumes.Info(h.file.Path())
	if err == nil {
		info.Free, err = l.files.Free(h.file.Path())
	}
	if err != nil {
		return statusOf(err, efi.DeviceError)
	}
	raw := efi.FileSystemInfo{ReadOnly: info.ReadOnly, VolumeSize: uint64(info.Size), FreeSpace: uint64(info.Free), BlockSize: uint32(info.BlockSize)}
	label := uefi.Bytes(uefi.Encode(info.Label))
	raw.Size = uint64(unsafe.Offsetof(raw.VolumeLabel)) + uint64(len(label))
	return reply(slices.Concat(unsafe.Slice((*byte)(unsafe.Pointer(&raw)), unsafe.Offsetof(raw.VolumeLabel)), label), caller.Arg(2), caller.Arg(3))
}

func (h *handle) setInfo(caller *runtime.Caller) efi.Status {
	const longestInfo = 64 << 10
	if h.file.Removed() {
		return efi.DeviceError
	}
	if *efi.At[efi.GUID](caller.Arg(1)) != efi.FileInfoGUID {
		return efi.Unsupported
	}
	wanted, name, ok := uefi.DecodeFileInfo(efi.SliceAt[byte](caller.Arg(3), min(caller.Arg(2), longestInfo)))
	if !ok {
		return efi.BadBufferSize
	}
	now := rawInfo(h.file.Stat())
	// FAT ignores a change of case alone.
	renames, resizes := name != h.name() && vfs.Fold(h.renamed(name)) != vfs.Fold(h.file.Path()), wanted.FileSize != now.FileSize
	switch {
	case wanted.Attribute&^efi.FileValidAttributes != 0, renames && vfs.CheckPath(h.renamed(name)) != nil:
		return efi.InvalidParameter
	case h.isRoot(), (wanted.Attribute^now.Attribute)&efi.FileDirectory != 0, resizes && h.file.IsDir(), (renames || resizes) && !h.writable:
		return efi.AccessDenied
	}
	if renames {
		if status := h.rename(name); status != efi.Success {
			return status
		}
	}
	// Even the same size ends a rewrite there.
	if h.writable && !h.file.IsDir() {
		if status := h.resize(int64(min(wanted.FileSize, 1<<62))); status != efi.Success {
			return status
		}
	}
	differs := func(wanted, now efi.Time) bool { return wanted != efi.Time{} && wanted != now }
	if (wanted.Attribute^now.Attribute)&^efi.FileArchive == 0 && !differs(wanted.CreateTime, now.CreateTime) &&
		!differs(wanted.LastAccessTime, now.LastAccessTime) && !differs(wanted.ModificationTime, now.ModificationTime) {
		return efi.Success
	}
	// The contents go first, since writing them changes the time, and a read-only file takes none.
	l := h.child.server.loader
	if err := l.files.Sync(); err != nil {
		h.child.note(&h.child.lost, err)
		return statusOf(err, efi.DeviceError)
	}
	return statusOf(errors.Join(l.volumes.SetInfo(h.file.Path(), wanted), l.files.Refresh(h.file)), efi.DeviceError)
}

// renamed is the path that a new name stands for.
func (h *handle) renamed(name string) string {
	return h.child.resolve(vfs.ResolveVolume(h.file.Path(), ".."), name)
}

func (h *handle) rename(name string) efi.Status {
	c, oldPath := h.child, h.file.Path()
	files, newPath := c.server.loader.files, h.renamed(name)
	if _, err := files.Stat(newPath); err == nil {
		return efi.AccessDenied
	}
	if err := files.Rename(oldPath, newPath); err != nil {
		return statusOf(err, efi.DeviceError)
	}
	c.watch.Changed(oldPath, false)
	c.watch.Changed(newPath, true)
	return efi.Success
}
