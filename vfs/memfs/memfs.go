// Package memfs is a store in memory that treats names as a FAT volume does.
package memfs

import (
	"bytes"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"efiloader/vfs"
)

// A Store is a tree of files in memory.
type Store struct{ root *node }

type node struct {
	name     string
	data     []byte
	children map[string]*node // by folded name; nil for a file
}

func (n *node) isDir() bool { return n.children != nil }

func (n *node) info() fs.FileInfo {
	return vfs.NewInfo(n.name, int64(len(n.data)), n.isDir(), time.Time{})
}

// New returns the root of a store that holds files, given by path, and their
// parent directories. It panics if FAT could not hold them.
func New(files map[string]string) vfs.Dir {
	root := vfs.Dir{Store: &Store{&node{name: "/", children: map[string]*node{}}}, Path: "/"}
	for name, text := range files {
		for i, c := range name {
			if c == '/' {
				_ = root.Mkdir(name[:i], 0o777) // It may exist; WriteFile reports anything worse.
			}
		}
		if err := root.WriteFile(name, []byte(text), 0o666); err != nil {
			panic(err)
		}
	}
	return root
}

func (*Store) Resolve(dir, name string) string { return vfs.ResolveVolume(dir, name) }

func (s *Store) find(name string) (*node, error) {
	n := s.root
	for element := range strings.FieldsFuncSeq(vfs.Fold(name), func(r rune) bool { return r == '/' }) {
		if n = n.children[element]; n == nil {
			return nil, fs.ErrNotExist
		}
	}
	return n, nil
}

// A slot is the place of a name in its directory, whether filled or not.
type slot struct {
	parent    *node
	name, key string
}

func (s slot) get() *node { return s.parent.children[s.key] }

func (s slot) put(n *node) {
	n.name = s.name
	s.parent.children[s.key] = n
}

func (s *Store) slot(name string) (slot, error) {
	if err := vfs.CheckPath(name); err != nil {
		return slot{}, err
	}
	parent, err := s.find(path.Dir(name))
	if err != nil {
		return slot{}, err
	}
	if !parent.isDir() {
		return slot{}, vfs.ErrNotDir
	}
	return slot{parent, path.Base(name), vfs.Fold(path.Base(name))}, nil
}

func (s *Store) Open(name string) (io.ReadCloser, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (s *Store) ReadFile(name string) ([]byte, error) {
	n, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if n.isDir() {
		return nil, vfs.ErrIsDir
	}
	return slices.Clip(n.data), nil
}

type draft struct {
	slot
	data []byte
}

func (d *draft) Write(p []byte) (int, error) {
	d.data = append(d.data, p...)
	return len(p), nil
}

func (d *draft) Commit() error {
	if old := d.get(); old != nil {
		old.data = d.data
	} else {
		d.put(&node{data: d.data})
	}
	return nil
}

func (d *draft) Close() error { return d.Commit() }
func (d *draft) Discard()     {}

func (s *Store) newDraft(name string) (*draft, error) {
	if n, err := s.find(name); err == nil && n.isDir() {
		return nil, vfs.ErrIsDir
	}
	place, err := s.slot(name)
	return &draft{slot: place}, err
}

func (s *Store) Create(name string, _ fs.FileMode) (vfs.Draft, error) { return s.newDraft(name) }

func (s *Store) Append(name string) (io.WriteCloser, error) {
	d, err := s.newDraft(name)
	if err == nil && d.get() != nil {
		d.data = d.get().data
	}
	return d, err
}

func (s *Store) Stat(name string) (fs.FileInfo, error) {
	n, err := s.find(name)
	if err != nil {
		return nil, err
	}
	return n.info(), nil
}

func (s *Store) Lstat(name string) (fs.FileInfo, error) { return s.Stat(name) }

func (s *Store) ReadDir(name string) ([]fs.FileInfo, error) {
	n, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if !n.isDir() {
		return nil, vfs.ErrNotDir
	}
	var entries []fs.FileInfo
	for _, child := range n.children {
		entries = append(entries, child.info())
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (s *Store) Mkdir(name string, _ fs.FileMode) error {
	if _, err := s.find(name); err == nil {
		return fs.ErrExist
	}
	place, err := s.slot(name)
	if err == nil {
		place.put(&node{children: map[string]*node{}})
	}
	return err
}

func (s *Store) filledSlot(name string) (slot, error) {
	if _, err := s.find(name); err != nil {
		return slot{}, err
	}
	return s.slot(name)
}

func (s *Store) Remove(name string) error {
	place, err := s.filledSlot(name)
	if err != nil {
		return err
	}
	if len(place.get().children) > 0 {
		return vfs.ErrNotEmpty
	}
	delete(place.parent.children, place.key)
	return nil
}

func (s *Store) Rename(oldName, newName string) error {
	from, err := s.filledSlot(oldName)
	if err != nil {
		return err
	}
	to, err := s.slot(newName)
	if err != nil {
		return err
	}
	moved, replaced := from.get(), to.get()
	if replaced != nil && replaced != moved && (replaced.isDir() || moved.isDir()) {
		return fs.ErrExist
	}
	if strings.HasPrefix(vfs.Fold(newName), vfs.Fold(oldName)+"/") {
		return fs.ErrInvalid
	}
	delete(from.parent.children, from.key)
	to.put(moved)
	return nil
}

func (s *Store) Chmod(name string, _ fs.FileMode) error {
	_, err := s.find(name)
	return err
}

func (*Store) Symlink(_, _ string) error  { return vfs.ErrNoLinks }
func (*Store) Link(_, _ string) error     { return vfs.ErrNoLinks }
func (*Store) Free(string) (int64, error) { return math.MaxInt64, nil }
