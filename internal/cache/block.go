package cache

import (
	"cmp"
	"container/list"
	"io/fs"
	"maps"
	"os"
	"slices"

	"efiloader/vfs"
)

// A block is a part of a file. Its data is only as long as has been needed:
// the rest, and any of it beyond the end of the file, is zero.
type block struct {
	file   *File
	offset int64
	data   []byte
	dirty  bool
	shared bool // ReadFile has given data away, so it must be copied before a change
	place  *list.Element
}

func (c *Cache) setData(b *block, data []byte) {
	c.used += int64(cap(data) - cap(b.data))
	b.data = data
}

func (c *Cache) dropBlock(b *block) {
	c.setData(b, nil)
	c.blocks.Remove(b.place)
	delete(b.file.blocks, b.offset)
}

func (f *File) dropBlocks() {
	f.Reclaim()
	for _, b := range f.blocks {
		f.cache.dropBlock(b)
	}
	if f.cache.reading == f {
		f.cache.closeReader()
	}
}

// makeRoom evicts blocks until the cache is within its limit.
func (c *Cache) makeRoom() {
	for c.used > c.limit {
		oldest := c.blocks.Front().Value.(*block)
		if oldest.file.Reclaim(); oldest.dirty {
			oldest.file.writeBackOrNote()
		} else {
			c.dropBlock(oldest)
		}
	}
}

// blockAt returns the block that holds an offset, and the offset within it.
func (f *File) blockAt(offset int64) (*block, int64, error) {
	c := f.cache
	c.makeRoom()
	if f.removed {
		return nil, 0, cmp.Or(f.failure, fs.ErrNotExist)
	}
	start := offset - offset%c.blockSize
	if b := f.blocks[start]; b != nil {
		c.blocks.MoveToBack(b.place)
		return b, offset - start, nil
	}
	data := make([]byte, min(max(f.validSize-start, 0), c.blockSize))
	if err := f.readFromDisk(data, start); err != nil {
		return nil, 0, err
	}
	if f.blocks == nil {
		f.blocks = map[int64]*block{}
	}
	b := &block{file: f, offset: start}
	c.setData(b, data)
	b.place, f.blocks[start] = c.blocks.PushBack(b), b
	return b, offset - start, nil
}

func (f *File) readFromDisk(data []byte, offset int64) error {
	c := f.cache
	if len(data) == 0 {
		return nil
	}
	if c.reading != f {
		c.closeReader()
		reader, err := c.disk.Open(f.path, os.O_RDONLY)
		if err != nil {
			return err
		}
		c.reading, c.reader = f, reader
	}
	if n, err := c.reader.ReadAt(data, offset); n < len(data) {
		c.closeReader()
		return err
	}
	return nil
}

// resize gives a block a copy of its data that it alone holds.
func (c *Cache) resize(b *block, size int64) {
	data := make([]byte, size)
	copy(data, b.data)
	c.setData(b, data)
	b.shared = false
}

// readable returns at least one byte of the file, from an offset within it.
func (f *File) readable(offset int64) ([]byte, error) {
	b, within, err := f.blockAt(offset)
	if err != nil {
		return nil, err
	}
	if offset >= f.size { // Making room has just lost the end of this very file.
		return nil, f.failure
	}
	end := min(f.size-b.offset, f.cache.blockSize)
	if int64(len(b.data)) < end {
		f.cache.resize(b, end)
	}
	return b.data[within:end], nil
}

// writable returns memory for at least one byte at an offset, and for the
// count wanted if that fits the block.
func (f *File) writable(offset, wanted int64) ([]byte, error) {
	if offset < 0 || offset >= MaxFileSize {
		return nil, vfs.ErrFull
	}
	b, within, err := f.blockAt(offset)
	if err = cmp.Or(f.failure, err); err != nil {
		return nil, err
	}
	size, needed := int64(len(b.data)), min(within+wanted, f.cache.blockSize)
	if size < needed {
		f.cache.resize(b, min(max(needed, 2*size), f.cache.blockSize))
	} else if b.shared {
		f.cache.resize(b, size)
	}
	b.dirty = true
	f.cache.setDirty(f, true)
	return b.data[within:min(int64(len(b.data)), MaxFileSize-b.offset)], nil
}

// writeBackOrNote keeps a failure for Sync, unless the file is a draft, whose
// writer gets to hear of it.
func (f *File) writeBackOrNote() {
	isDraft := f.key == ""
	if err := f.writeBack(); err != nil && !isDraft && f.cache.lost == nil {
		f.cache.lost = &vfs.Error{Name: f.path, Err: err}
	}
}

// writeBack makes the cache and the disk agree. If the disk will not take the
// changes, they are dropped, and further writes fail until the file is closed.
func (f *File) writeBack() error {
	f.Reclaim()
	if !f.dirty {
		return nil
	}
	err := f.store()
	if err != nil {
		if f.reload(); f.users > 0 {
			f.failure = err
		}
		return err
	}
	f.diskSize, f.validSize = f.size, f.size
	f.cache.setDirty(f, false)
	return nil
}

func (f *File) store() (err error) {
	if f.cache.reading == f {
		f.cache.closeReader()
	}
	if f.path == "" {
		f.path = f.cache.spareName(f.draftOf)
	}
	flag := os.O_RDWR | os.O_CREATE
	if f.validSize < f.diskSize && f.holdsAllValid() {
		// Emptying a file works even with drivers that cannot shorten one.
		flag, f.validSize, f.diskSize = flag|os.O_TRUNC, 0, 0
		for _, b := range f.blocks {
			b.dirty = true
		}
	}
	file, err := f.cache.disk.Open(f.path, flag)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	f.onDisk = true
	if f.validSize < f.diskSize {
		if err := file.Truncate(f.validSize); err != nil {
			return err
		}
	}
	end := f.validSize
	for _, offset := range slices.Sorted(maps.Keys(f.blocks)) {
		b := f.blocks[offset]
		if data := b.data[:max(min(int64(len(b.data)), f.size-offset), 0)]; b.dirty && len(data) > 0 {
			if _, err := file.WriteAt(data, offset); err != nil {
				return err
			}
			end = max(end, offset+int64(len(data)))
		}
		b.dirty = false
	}
	if end < f.size {
		_, err = file.WriteAt([]byte{0}, f.size-1)
	}
	return err
}

// holdsAllValid reports whether nothing that the disk has of the file is still needed.
func (f *File) holdsAllValid() bool {
	for offset := int64(0); offset < f.validSize; offset += f.cache.blockSize {
		if f.blocks[offset] == nil {
			return false
		}
	}
	return true
}
