package cache

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"efiloader/vfs"
)

var _ vfs.Store = (*Cache)(nil)

func (*Cache) Resolve(dir, name string) string { return vfs.ResolveVolume(dir, name) }

func (c *Cache) openRegular(name string, flag int) (*File, error) {
	f, err := c.OpenFile(name, flag)
	if err == nil && f.isDir {
		f.Close()
		return nil, vfs.ErrIsDir
	}
	return f, err
}

// A stream reads a file in order, or appends to it.
type stream struct {
	file   *File
	offset int64
	closed bool
}

func (s *stream) Read(data []byte) (int, error) {
	c := s.file.cache
	if c.streamed >= c.blockSize && c.Reserve != nil {
		c.streamed = 0
		if err := c.Reserve(int64(len(data))); err != nil {
			return 0, err
		}
	}
	n, err := s.file.ReadAt(data, s.offset)
	s.offset, c.streamed = s.offset+int64(n), c.streamed+int64(n)
	if n > 0 && err == io.EOF {
		err = nil
	}
	return n, err
}

func (s *stream) Write(data []byte) (int, error) { return s.file.WriteAt(data, s.file.Size()) }

func (s *stream) Close() error {
	if s.closed {
		return fs.ErrClosed
	}
	s.closed = true
	s.file.Close()
	return nil
}

type appender struct{ stream }

func (a *appender) Close() error {
	earlier := a.file.failure
	return cmp.Or(earlier, a.file.writeBack(), a.stream.Close())
}

func (c *Cache) Open(name string) (io.ReadCloser, error) {
	f, err := c.openRegular(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return &stream{file: f}, nil
}

func (c *Cache) Append(name string) (io.WriteCloser, error) {
	f, err := c.openRegular(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	return &appender{stream{file: f}}, nil
}

func (c *Cache) ReadFile(name string) ([]byte, error) {
	f, err := c.openRegular(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.size == 0 {
		return nil, nil
	}
	if f.Size() <= c.blockSize {
		data, err := f.readable(0)
		if err == nil {
			f.blocks[0].shared = true
		}
		return slices.Clip(data), err
	}
	if c.Reserve != nil {
		if err := c.Reserve(f.size); err != nil {
			return nil, err
		}
	}
	data := make([]byte, f.size)
	_, err = f.ReadAt(data, 0)
	return data, err
}

func (c *Cache) Stat(name string) (fs.FileInfo, error) {
	f, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return f.Stat(), nil
}

func (c *Cache) Lstat(name string) (fs.FileInfo, error) { return c.Stat(name) }

func (c *Cache) ReadDir(name string) ([]fs.FileInfo, error) {
	dir, err := c.find(name)
	if err != nil {
		return nil, err
	}
	if !dir.isDir {
		return nil, vfs.ErrNotDir
	}
	entries, err := c.disk.ReadDir(name)
	prefix := strings.TrimSuffix(dir.key, "/") + "/"
	for i, entry := range entries {
		if f := c.files[prefix+vfs.Fold(entry.Name())]; f != nil && f.dirty {
			entries[i] = info{entry, f.Size()}
		}
	}
	return entries, err
}

func (c *Cache) Mkdir(name string, _ fs.FileMode) error {
	if _, err := c.find(name); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	if err := c.checkNew(name); err != nil {
		return err
	}
	defer c.dropName(c.key(name))
	return c.disk.Mkdir(name)
}

func (c *Cache) Remove(name string) error {
	f, err := c.find(name)
	if err != nil {
		return err
	}
	if f.isDir {
		if entries, err := c.disk.ReadDir(name); err != nil || len(entries) > 0 {
			return cmp.Or(err, vfs.ErrNotEmpty)
		}
	}
	c.closeReader()
	if err := c.disk.Remove(name); err != nil {
		return err
	}
	f.markRemoved()
	return nil
}

func (c *Cache) Rename(oldName, newName string) error {
	f, err := c.find(oldName)
	if err != nil {
		return err
	}
	if err := c.checkNew(newName); err != nil {
		return err
	}
	oldVolume, _ := vfs.SplitVolume(oldName)
	if newVolume, _ := vfs.SplitVolume(newName); newVolume != oldVolume {
		return errOtherVolume
	}
	if strings.HasPrefix(c.key(newName), strings.TrimSuffix(f.key, "/")+"/") {
		return fs.ErrInvalid
	}
	switch replaced, err := c.find(newName); {
	case replaced == f:
		if f.stored.Name() == newName[strings.LastIndex(newName, "/")+1:] {
			return nil
		}
		// FAT ignores a change of case alone, so go by way of another name.
		if err := c.move(f, c.spareName(newName)); err != nil {
			return err
		}
	case err == nil && (replaced.isDir || f.isDir):
		return fs.ErrExist
	case err == nil:
		if err := c.Remove(newName); err != nil {
			return err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return c.move(f, newName)
}

var errOtherVolume = errors.New("a file cannot be renamed to another volume")

// move renames a file, and with a directory all that is known below it.
func (c *Cache) move(f *File, newName string) error {
	c.closeReader()
	newKey := c.key(newName)
	if err := c.disk.Rename(f.path, newName); err != nil {
		return err
	}
	if f.isDir {
		var below []*File
		for key, other := range c.files {
			if strings.HasPrefix(key, f.key+"/") || strings.HasPrefix(key, newKey+"/") {
				delete(c.files, key)
				if other != nil {
					below = append(below, other)
				}
			}
		}
		depth := strings.Count(f.key, "/")
		for _, other := range below {
			rest := strings.SplitN(other.path, "/", depth+2)[depth+1]
			c.register(other, newName+"/"+rest, newKey+strings.TrimPrefix(other.key, f.key))
		}
	}
	delete(c.files, f.key)
	c.register(f, newName, newKey)
	return c.Refresh(f)
}

func (c *Cache) register(f *File, name, key string) { f.path, f.key, c.files[key] = name, key, f }

// Refresh rereads a file's name, times and attributes from the disk.
func (c *Cache) Refresh(f *File) error {
	stored, err := c.disk.Stat(f.path)
	if err == nil {
		f.stored = stored
	}
	return err
}

func (c *Cache) Chmod(name string, _ fs.FileMode) error {
	_, err := c.find(name)
	return err
}

func (*Cache) Symlink(_, _ string) error { return vfs.ErrNoLinks }
func (*Cache) Link(_, _ string) error    { return vfs.ErrNoLinks }

// Free counts what is still to be written back as taken.
func (c *Cache) Free(name string) (int64, error) {
	free, err := c.disk.Free(name)
	for _, f := range c.dirty {
		free -= max(f.Size()-f.diskSize, 0)
	}
	return max(free, 0), err
}
