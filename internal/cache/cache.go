// Package cache keeps a slow volume's files in a bounded amount of memory.
//
// Names are written through: a file is created, renamed or removed on the disk
// at once, so that a refusal comes when it can still be explained. Contents
// are written back, when memory is short and at [Cache.Sync].
package cache

import (
	"cmp"
	"container/list"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"efiloader/vfs"
)

// A Disk is the volume behind a cache. Paths are those of [vfs.ResolveVolume].
type Disk interface {
	// Open takes the flags of package os.
	Open(path string, flag int) (DiskFile, error)
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.FileInfo, error)
	Mkdir(path string) error
	Remove(path string) error
	// Rename never has to replace a file.
	Rename(oldPath, newPath string) error
	Free(path string) (int64, error)
}

// A DiskFile is stored once Close succeeds. Writing past its end fills the gap with zeros.
type DiskFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
}

// A Cache is a [vfs.Store].
type Cache struct {
	// Reserve, if set, is asked before a large file is read into memory, and
	// after each block's worth that is streamed, which its reader may be keeping.
	Reserve func(size int64) error

	disk        Disk
	limit, used int64
	blockSize   int64
	streamed    int64 // since Reserve was last asked

	files  map[string]*File // by key; nil for a name known to be absent
	blocks list.List        // of *block, the least recently used first
	dirty  []*File

	// The file that was last read from the disk stays open, since FAT takes
	// longer to seek the further it has to go.
	reading *File
	reader  DiskFile

	lost error // the first write-back that failed since the last Sync
}

const (
	defaultBlockSize = 1 << 20
	maxNames         = 1 << 16
)

// New returns a cache that holds at most about limit bytes.
func New(disk Disk, limit int64) *Cache {
	return &Cache{disk: disk, limit: limit, blockSize: defaultBlockSize, files: map[string]*File{}}
}

// Used is the number of bytes held.
func (c *Cache) Used() int64 { return c.used }

// Trim drops what FAT ignores in the elements of a path: leading blanks, and
// trailing blanks and dots.
func Trim(name string) string {
	if !strings.Contains(name, " ") && !strings.Contains(name, "./") && !strings.HasSuffix(name, ".") {
		return name
	}
	elements := strings.Split(name, "/")
	for i, element := range elements {
		elements[i] = cmp.Or(strings.TrimRight(strings.TrimLeft(element, " "), " ."), element)
	}
	return strings.Join(elements, "/")
}

// key is the same for every path that FAT takes for the same file.
func (c *Cache) key(name string) string {
	name = Trim(name)
	// An element with a tilde may be the 8.3 alias of a long name.
	for end := 0; strings.Contains(name[end:], "~"); {
		end += strings.Index(name[end:], "~")
		end += strings.Index(name[end:]+"/", "/")
		if info, err := c.disk.Stat(name[:end]); err == nil {
			long := name[:strings.LastIndex(name[:end], "/")+1] + info.Name()
			name, end = long+name[end:], len(long)
		}
	}
	return vfs.Fold(name)
}

func (c *Cache) find(name string) (*File, error) {
	key := c.key(name)
	f, known := c.files[key]
	if !known {
		info, err := c.disk.Stat(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if len(c.files) >= maxNames {
			c.dropIdleNames()
		}
		if err == nil {
			f = &File{cache: c, path: Trim(name), key: key}
			f.describe(info)
		}
		c.files[key] = f
	}
	if f == nil {
		return nil, fs.ErrNotExist
	}
	return f, nil
}

func (c *Cache) dropIdleNames() {
	for key, f := range c.files {
		if f == nil || f.users == 0 && !f.dirty {
			c.dropName(key)
		}
	}
}

func (c *Cache) dropName(key string) {
	if f := c.files[key]; f != nil {
		f.dropBlocks()
	}
	delete(c.files, key)
}

// Sync writes back all that has changed. Its error, a *[vfs.Error], names the
// first file since the last Sync whose contents could not be stored.
func (c *Cache) Sync() error {
	for len(c.dirty) > 0 {
		c.dirty[0].writeBackOrNote()
	}
	c.closeReader()
	err := c.lost
	c.lost = nil
	return err
}

// Forget empties the cache, for when memory is short or other code has used
// the disk. A failure to write back is kept for the next Sync.
func (c *Cache) Forget() {
	c.lost = c.Sync()
	c.dropIdleNames()
	for _, f := range c.files {
		f.reload()
	}
}

func (c *Cache) closeReader() {
	if c.reader != nil {
		c.reader.Close() // Nothing was written.
	}
	c.reading, c.reader = nil, nil
}

func (c *Cache) setDirty(f *File, dirty bool) {
	if f.dirty == dirty {
		return
	}
	if f.dirty = dirty; dirty {
		c.dirty = append(c.dirty, f)
	} else {
		c.dirty = slices.DeleteFunc(c.dirty, func(other *File) bool { return other == f })
	}
}

// checkNew says why a file or directory could not be made at a path.
func (c *Cache) checkNew(name string) error {
	if err := vfs.CheckPath(name); err != nil {
		return err
	}
	parent, err := c.find(parentOf(name))
	if err == nil && !parent.isDir {
		err = vfs.ErrNotDir
	}
	return err
}

func parentOf(name string) string {
	volume, rest := vfs.SplitVolume(name)
	return volume + path.Dir(rest)
}
