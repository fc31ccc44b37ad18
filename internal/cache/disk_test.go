package cache

import (
	"bytes"
	"io/fs"
	"os"
	"slices"

	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

// fakeDisk is a FAT volume in memory that holds at most room bytes in each file.
type fakeDisk struct {
	vfs.Dir
	room int64
}

func newFakeDisk(files map[string]string) *fakeDisk { return &fakeDisk{memfs.New(files), MaxFileSize} }

func (d *fakeDisk) Mkdir(path string) error { return d.Dir.Mkdir(path, 0) }

func (d *fakeDisk) Rename(oldPath, newPath string) error {
	if _, err := d.Stat(newPath); err == nil {
		return fs.ErrPermission
	}
	return d.Dir.Rename(oldPath, newPath)
}

func (d *fakeDisk) Open(path string, flag int) (DiskFile, error) {
	_, err := d.ReadFile(path)
	if err != nil && flag&os.O_CREATE != 0 || flag&os.O_TRUNC != 0 {
		err = d.WriteFile(path, nil, 0)
	}
	return fakeFile{d, path}, err
}

type fakeFile struct {
	disk *fakeDisk
	path string
}

func (f fakeFile) data() []byte {
	data, _ := f.disk.ReadFile(f.path)
	return slices.Clone(data)
}

func resized(data []byte, size int64) []byte {
	return append(data, make([]byte, max(size-int64(len(data)), 0))...)[:size]
}

func overwritten(data, part []byte, offset int64) []byte {
	data = resized(data, max(int64(len(data)), offset+int64(len(part))))
	copy(data[offset:], part)
	return data
}

func (f fakeFile) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(f.data()).ReadAt(p, offset)
}

func (f fakeFile) WriteAt(p []byte, offset int64) (int, error) {
	if offset+int64(len(p)) > f.disk.room {
		return 0, vfs.ErrFull
	}
	return len(p), f.disk.WriteFile(f.path, overwritten(f.data(), p, offset), 0)
}

func (f fakeFile) Truncate(size int64) error {
	return f.disk.WriteFile(f.path, resized(f.data(), size), 0)
}
func (fakeFile) Close() error { return nil }
