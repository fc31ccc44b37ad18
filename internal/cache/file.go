package cache

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"

	"efiloader/vfs"
)

// MaxFileSize is the limit of FAT.
const MaxFileSize = math.MaxUint32

// A File is a file or a directory of the cache. All who have it open share it.
type File struct {
	cache     *Cache
	path, key string // a draft has no key, and no path until it is on the disk
	draftOf   string
	users     int
	removed   bool
	failure   error // why a write-back failed while the file was open

	stored fs.FileInfo // as the disk last described it
	onDisk bool        // false only for a draft
	isDir  bool
	size   int64
	// The disk's copy is diskSize long, but only the first validSize bytes still count.
	diskSize, validSize int64

	blocks map[int64]*block // by offset
	dirty  bool

	// While rewriting, the file will end at rewrittenTo.
	rewriting   bool
	rewrittenTo int64

	loan *loan
}

func (f *File) describe(info fs.FileInfo) {
	f.stored, f.onDisk, f.isDir = info, true, info.IsDir()
	f.size, f.diskSize, f.validSize = info.Size(), info.Size(), info.Size()
}

// reload drops all that is held of the file, and believes the disk.
func (f *File) reload() {
	f.dropBlocks()
	f.cache.setDirty(f, false)
	if info, err := f.cache.disk.Stat(f.path); err == nil {
		f.describe(info)
	} else {
		f.markRemoved()
	}
}

func (f *File) markRemoved() {
	f.dropBlocks()
	f.cache.setDirty(f, false)
	f.removed = true
	if f.cache.files[f.key] == f {
		delete(f.cache.files, f.key)
	}
}

// OpenFile opens a file or a directory, which must be closed. The flag is
// os.O_RDONLY, os.O_RDWR, or that with os.O_CREATE.
func (c *Cache) OpenFile(name string, flag int) (*File, error) {
	f, err := c.find(name)
	create := flag&os.O_CREATE != 0 && errors.Is(err, fs.ErrNotExist)
	if create {
		err = c.checkNew(name)
	}
	if err != nil {
		return nil, err
	}
	if create || flag != os.O_RDONLY && !f.isDir {
		// Now is the time to hear that the file or the volume is read-only.
		file, err := c.disk.Open(name, flag)
		if err != nil {
			return nil, err
		}
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
	if create {
		c.dropName(c.key(name))
		if f, err = c.find(name); err != nil {
			return nil, err
		}
	}
	f.users++
	return f, nil
}

// Close leaves what was written in the cache.
func (f *File) Close() {
	f.Reclaim()
	if f.users--; f.users == 0 {
		f.failure = nil
	}
}

// Path follows the file through renames.
func (f *File) Path() string { return f.path }

// IsDir reports whether f is a directory.
func (f *File) IsDir() bool { return f.isDir }

// Removed reports whether the file has been removed since it was opened.
func (f *File) Removed() bool { return f.removed }

// Size counts what is not on the disk yet.
func (f *File) Size() int64 {
	f.Reclaim()
	return f.size
}

type info struct {
	fs.FileInfo
	size int64
}

func (i info) Size() int64 { return i.size }

// Stat is the disk's description of the file, with the present size.
func (f *File) Stat() fs.FileInfo { return info{f.stored, f.Size()} }

// ReadAt reads at an offset, as [io.ReaderAt] describes.
func (f *File) ReadAt(data []byte, offset int64) (total int, err error) {
	for total < len(data) {
		if offset >= f.Size() {
			return total, io.EOF
		}
		part, err := f.readable(offset)
		if err != nil {
			return total, err
		}
		n := copy(data[total:], part)
		total, offset = total+n, offset+int64(n)
	}
	return total, nil
}

// WriteAt writes at an offset, as [io.WriterAt] describes.
func (f *File) WriteAt(data []byte, offset int64) (total int, err error) {
	f.Reclaim()
	for total < len(data) {
		part, err := f.writable(offset, int64(len(data)-total))
		if err != nil {
			return total, err
		}
		n := copy(part, data[total:])
		total, offset = total+n, offset+int64(n)
		f.wroteTo(offset)
	}
	return total, nil
}

func (f *File) wroteTo(end int64) {
	f.size, f.rewrittenTo = max(f.size, end), max(f.rewrittenTo, end)
}

// Truncate sets the size, whether smaller or larger.
func (f *File) Truncate(size int64) error {
	if size > MaxFileSize {
		return vfs.ErrFull
	}
	if f.rewrittenTo = size; size == f.Size() {
		return nil
	}
	for offset, b := range f.blocks {
		if offset >= size {
			f.cache.dropBlock(b)
		} else if keep := size - offset; keep < int64(len(b.data)) {
			f.cache.setData(b, b.data[:keep])
		}
	}
	f.size, f.rewrittenTo, f.validSize = size, size, min(f.validSize, size)
	f.cache.setDirty(f, true)
	return nil
}

// BeginRewrite makes the file end, at EndRewrite, with the last byte written
// since. The old contents can be read until then.
func (f *File) BeginRewrite() {
	f.Reclaim()
	f.rewriting, f.rewrittenTo = true, 0
}

// CancelRewrite keeps the whole file, unless some of it has been rewritten.
func (f *File) CancelRewrite() {
	f.Reclaim()
	f.rewriting = f.rewriting && f.rewrittenTo > 0
}

// EndRewrite drops the old tail, if a rewrite has begun.
func (f *File) EndRewrite() {
	if f.Reclaim(); f.rewriting && !f.removed {
		f.Truncate(f.rewrittenTo) // It only fails when growing.
	}
	f.rewriting = false
}

// A loan is a part of a block that someone is reading or writing directly.
type loan struct {
	offset  int64
	writing bool
	reclaim func() (used int)
}

// Lend returns the memory that holds the file from offset on, so that the
// caller can read or write it in order without further calls. It is empty at
// the end of a file that is being read. Before the cache next looks at the
// file it calls reclaim, which ends that use and says how far it got.
func (f *File) Lend(offset int64, writing bool, reclaim func() (used int)) (memory []byte, err error) {
	const smallestLoan = 8 << 10
	if size := f.Size(); writing {
		memory, err = f.writable(offset, smallestLoan)
	} else if offset < size {
		memory, err = f.readable(offset)
	}
	if err == nil {
		f.loan = &loan{offset, writing, reclaim}
	}
	return memory, err
}

// Reclaim ends the loan of [File.Lend], if there is one.
func (f *File) Reclaim() {
	l := f.loan
	if l == nil {
		return
	}
	f.loan = nil
	if used := l.reclaim(); l.writing && used > 0 {
		f.wroteTo(l.offset + int64(used))
	}
}
