package cache

import (
	"errors"
	"io/fs"
	"path"
	"strconv"
	"time"

	"efiloader/vfs"
)

// A draft is a file without a name. If it must go to the disk before it is
// committed, or is to replace a file, it goes there under a spare name.
type draft struct {
	file *File // nil once committed or discarded
}

func (c *Cache) Create(name string, _ fs.FileMode) (vfs.Draft, error) {
	old, err := c.find(name)
	if err == nil && old.isDir {
		return nil, vfs.ErrIsDir
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = c.checkNew(name)
	}
	if err != nil {
		return nil, err
	}
	return &draft{&File{cache: c, users: 1, draftOf: name}}, nil
}

// spareName returns an unused path beside another.
func (c *Cache) spareName(beside string) string {
	for n := 0; ; n++ {
		name := vfs.ResolveVolume(parentOf(beside), "draft"+strconv.Itoa(n)+".tmp")
		if _, err := c.disk.Stat(name); err != nil {
			return name
		}
	}
}

func (d *draft) Write(data []byte) (int, error) {
	if d.file == nil {
		return 0, fs.ErrClosed
	}
	return d.file.WriteAt(data, d.file.size)
}

func (d *draft) Commit() error {
	f := d.file
	if f == nil {
		return fs.ErrClosed
	}
	defer d.Discard()
	c := f.cache
	old, err := c.find(f.draftOf)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old == nil && f.path == "" {
		f.path = f.draftOf
	}
	if f.failure != nil {
		return f.failure
	}
	c.setDirty(f, true)
	if err := f.writeBack(); err != nil {
		return err
	}
	target := f.draftOf
	if old != nil {
		target = vfs.ResolveVolume(parentOf(target), old.stored.Name())
		if err := c.Remove(target); err != nil {
			return err
		}
	}
	// From here on the draft is the only copy, and must outlive any failure.
	d.file, f.users = nil, 0
	if f.path != target {
		if err := c.disk.Rename(f.path, target); err != nil {
			f.markRemoved()
			return errors.Join(err, errors.New("its new contents are in "+f.path))
		}
	}
	f.stored = vfs.NewInfo(path.Base(target), f.size, false, time.Now())
	c.register(f, target, c.key(target))
	return nil
}

func (d *draft) Discard() {
	f := d.file
	if f == nil {
		return
	}
	d.file = nil
	f.markRemoved()
	if f.onDisk {
		f.cache.disk.Remove(f.path) // The failure that led here is the one to report.
	}
}
