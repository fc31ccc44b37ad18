// Package volumes numbers the firmware's volumes, and offers them all as one
// disk whose paths are those of vfs.ResolveVolume.
package volumes

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"efiloader/internal/cache"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// A Set is a [cache.Disk]. Volume 0 is the application's own, and no volume
// ever changes its number.
type Set struct {
	slots  []slot
	hidden efi.Handle
}

type slot struct {
	device efi.Handle
	volume *uefi.Volume // nil until it is used
}

// New touches no device.
func New() *Set { return &Set{slots: []slot{{device: runtime.LoadedImage().DeviceHandle}}} }

// Hide keeps a file system that the application itself offers from being numbered.
func (s *Set) Hide(device efi.Handle) { s.hidden = device }

// Scan numbers the volumes that have appeared, and returns how many there are.
func (s *Set) Scan() (int, error) {
	devices, err := uefi.VolumeHandles()
	for _, device := range devices {
		if device != s.hidden && !slices.ContainsFunc(s.slots, func(known slot) bool { return known.device == device }) {
			s.slots = append(s.slots, slot{device: device})
		}
	}
	return len(s.slots), err
}

// Device returns the handle of a volume that Scan has counted, and the path of its root.
func (s *Set) Device(number int) (efi.Handle, string) {
	return s.slots[number].device, vfs.ResolveVolume("/", "fs"+strconv.Itoa(number)+":")
}

// Close closes the volumes, which open again on their next use. A child that
// reconnects a disk would otherwise leave us with handles into a dead driver.
func (s *Set) Close() {
	for i := range s.slots {
		if volume := s.slots[i].volume; volume != nil {
			volume.Close()
			s.slots[i].volume = nil
		}
	}
}

// ErrNoVolume is the cause for a path on a volume that is not there.
var ErrNoVolume = errors.New("no such volume; `map` lists them")

// Volume opens the volume fsN.
func (s *Set) Volume(number int) (*uefi.Volume, error) {
	if number >= len(s.slots) {
		if count, err := s.Scan(); err != nil {
			return nil, err
		} else if number >= count {
			return nil, ErrNoVolume
		}
	}
	slot := &s.slots[number]
	if slot.volume == nil {
		volume, err := uefi.OpenVolume(slot.device)
		if errors.Is(err, efi.Unsupported) || errors.Is(err, efi.InvalidParameter) {
			return nil, ErrNoVolume
		} else if err != nil {
			return nil, Explain(err)
		}
		slot.volume = volume
	}
	return slot.volume, nil
}

// Locate returns the volume of a path, and the name that the path has there.
func (s *Set) Locate(path string) (*uefi.Volume, string, error) {
	prefix, name := vfs.SplitVolume(path)
	number := 0
	if prefix != "" {
		var err error
		if number, err = strconv.Atoi(strings.Trim(prefix, "fs:")); err != nil {
			return nil, "", ErrNoVolume
		}
	}
	if name = strings.TrimPrefix(name, "/"); name == "" {
		name = "."
	}
	volume, err := s.Volume(number)
	return volume, name, err
}

// on runs an operation on the volume of a path.
func on[T any](s *Set, path string, operation func(*uefi.Volume, string) (T, error)) (result T, err error) {
	volume, name, err := s.Locate(path)
	if err != nil {
		return result, err
	}
	result, err = operation(volume, name)
	return result, Explain(err)
}

func (s *Set) change(path string, operation func(*uefi.Volume, string) error) error {
	_, err := on(s, path, func(v *uefi.Volume, name string) (struct{}, error) { return struct{}{}, operation(v, name) })
	return err
}

func (s *Set) Open(path string, flag int) (cache.DiskFile, error) {
	return on(s, path, func(v *uefi.Volume, name string) (cache.DiskFile, error) {
		if flag&os.O_TRUNC != 0 {
			if err := aside(v, name, func(name string) error { return v.WriteFile(name, nil) }); err != nil {
				return nil, err
			}
		}
		opened, err := v.OpenFile(name, flag&^os.O_TRUNC)
		return file{opened, v, name}, err
	})
}

func (s *Set) Stat(path string) (fs.FileInfo, error) {
	info, err := on(s, path, (*uefi.Volume).Stat)
	if errors.Is(err, fs.ErrInvalid) { // FAT's answer for a name that it could not hold
		err = fs.ErrNotExist
	}
	return info, err
}

func (s *Set) ReadDir(path string) ([]fs.FileInfo, error) {
	entries, err := on(s, path, func(v *uefi.Volume, name string) ([]fs.DirEntry, error) { return fs.ReadDir(v, name) })
	infos := make([]fs.FileInfo, len(entries))
	for i, entry := range entries {
		infos[i], _ = entry.Info() // It was read with the entry.
	}
	return infos, err
}

func (s *Set) Mkdir(path string) error { return s.change(path, (*uefi.Volume).Mkdir) }

func (s *Set) Remove(path string) error {
	return s.change(path, func(v *uefi.Volume, name string) error { return aside(v, name, v.Remove) })
}

func (s *Set) Rename(oldPath, newPath string) error {
	_, newName, err := s.Locate(newPath)
	if err != nil {
		return err
	}
	return s.change(oldPath, func(v *uefi.Volume, oldName string) error { return v.Rename(oldName, newName) })
}

// SetInfo changes a file's attributes and times.
func (s *Set) SetInfo(path string, info efi.FileInfo) error {
	return s.change(path, func(v *uefi.Volume, name string) error {
		return v.SetInfo(name, info.Attribute, info.CreateTime, info.LastAccessTime, info.ModificationTime)
	})
}

// Info describes the volume that holds a path.
func (s *Set) Info(path string) (uefi.VolumeInfo, error) {
	return on(s, path, func(v *uefi.Volume, _ string) (uefi.VolumeInfo, error) { return v.Info() })
}

func (s *Set) Free(path string) (int64, error) {
	info, err := s.Info(path)
	return info.Free, err
}

// A file explains its errors.
type file struct {
	*uefi.File
	volume *uefi.Volume
	name   string
}

func (f file) ReadAt(data []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(data, offset)
	return n, Explain(err)
}

func (f file) WriteAt(data []byte, offset int64) (int, error) {
	n, err := f.File.WriteAt(data, offset)
	return n, explainWrite(err, f.volume, offset+int64(len(data)))
}

// Truncate is used only to shorten.
func (f file) Truncate(size int64) error {
	return Explain(aside(f.volume, f.name, func(string) error { return f.File.Truncate(size) }))
}

func (f file) Close() error { return Explain(f.File.Close()) }
