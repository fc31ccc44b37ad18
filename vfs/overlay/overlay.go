// Package overlay is a store that reads another and keeps every change in
// memory, so that a command can run without leaving a trace.
package overlay

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"efiloader/vfs"
)

// A Store is a layer of changes over a base. Like FAT, it has no links or
// modes of its own. Names differ by letter case only if they do in the base.
type Store struct {
	base    vfs.Store
	changes map[string]*change // by key
	folds   bool
}

type change struct {
	path           string
	data           []byte
	isDir, removed bool
}

// New returns a layer with no changes.
func New(base vfs.Store) *Store {
	// A store that takes a backslash for a separator is a volume, with FAT's names.
	folds := base.Resolve("/", `a\b`) == "/a/b"
	return &Store{base: base, changes: map[string]*change{}, folds: folds}
}

func (s *Store) key(name string) string {
	if s.folds {
		return vfs.Fold(name)
	}
	return path.Clean(name)
}

// Changed lists, in order, the paths that were written, made or removed. A
// temporary file, which was made and then removed, is not among them.
func (s *Store) Changed() []string {
	var paths []string
	for _, c := range s.changes {
		paths = append(paths, c.path)
	}
	slices.Sort(paths)
	return paths
}

func (s *Store) record(c *change) { s.changes[s.key(c.path)] = c }

func (c *change) info() fs.FileInfo {
	return vfs.NewInfo(path.Base(c.path), int64(len(c.data)), c.isDir, time.Time{})
}

func (s *Store) Resolve(dir, name string) string { return s.base.Resolve(dir, name) }

func (s *Store) Open(name string) (io.ReadCloser, error) {
	if s.changes[s.key(name)] == nil {
		return s.base.Open(name)
	}
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (s *Store) ReadFile(name string) ([]byte, error) {
	switch c := s.changes[s.key(name)]; {
	case c == nil:
		return s.base.ReadFile(name)
	case c.removed:
		return nil, fs.ErrNotExist
	case c.isDir:
		return nil, vfs.ErrIsDir
	default:
		return slices.Clip(c.data), nil
	}
}

func (s *Store) Stat(name string) (fs.FileInfo, error)  { return s.stat(name, s.base.Stat) }
func (s *Store) Lstat(name string) (fs.FileInfo, error) { return s.stat(name, s.base.Lstat) }

func (s *Store) stat(name string, inBase func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	switch c := s.changes[s.key(name)]; {
	case c == nil:
		return inBase(name)
	case c.removed:
		return nil, fs.ErrNotExist
	default:
		return c.info(), nil
	}
}

func (s *Store) checkDir(name string) error {
	info, err := s.Stat(name)
	if err == nil && !info.IsDir() {
		return vfs.ErrNotDir
	}
	return err
}

// parent keeps the slash of a root, which path.Dir drops from "fs1:/a".
func parent(name string) string {
	volume, rest := vfs.SplitVolume(name)
	return volume + path.Dir(rest)
}

func (s *Store) ReadDir(name string) ([]fs.FileInfo, error) {
	if err := s.checkDir(name); err != nil {
		return nil, err
	}
	inBase, err := s.base.ReadDir(name)
	if err != nil && s.changes[s.key(name)] == nil {
		return nil, err
	}
	entries := map[string]fs.FileInfo{}
	for _, entry := range inBase {
		entries[s.key(s.Resolve(name, entry.Name()))] = entry
	}
	for key, c := range s.changes {
		if c.removed {
			delete(entries, key)
		} else if parent(key) == s.key(name) {
			entries[key] = c.info()
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// checkPlace reports why nothing could be put at name.
func (s *Store) checkPlace(name string) error {
	if s.folds {
		if err := vfs.CheckPath(name); err != nil {
			return err
		}
	}
	return s.checkDir(parent(name))
}

type draft struct {
	store *Store
	change
}

func (d *draft) Write(p []byte) (int, error) {
	d.data = append(d.data, p...)
	return len(p), nil
}

func (d *draft) Commit() error { d.store.record(&d.change); return nil }
func (d *draft) Close() error  { return d.Commit() }
func (d *draft) Discard()      {}

func (s *Store) newDraft(name string) (*draft, error) {
	info, err := s.Stat(name)
	switch {
	case err != nil:
		err = s.checkPlace(name)
	case info.IsDir():
		err = vfs.ErrIsDir
	default: // A file keeps the spelling of its name.
		name = strings.TrimSuffix(name, path.Base(name)) + info.Name()
	}
	return &draft{s, change{path: name}}, err
}

func (s *Store) Create(name string, _ fs.FileMode) (vfs.Draft, error) { return s.newDraft(name) }

func (s *Store) Append(name string) (io.WriteCloser, error) {
	d, err := s.newDraft(name)
	if _, missing := s.Stat(name); err == nil && missing == nil {
		d.data, err = s.ReadFile(name)
		d.data = slices.Clip(d.data)
	}
	return d, err
}

func (s *Store) Mkdir(name string, _ fs.FileMode) error {
	if _, err := s.Lstat(name); err == nil {
		return fs.ErrExist
	}
	err := s.checkPlace(name)
	if err == nil {
		s.record(&change{path: name, isDir: true})
	}
	return err
}

func (s *Store) Remove(name string) error {
	info, err := s.Lstat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		if entries, err := s.ReadDir(name); err != nil {
			return err
		} else if len(entries) > 0 {
			return vfs.ErrNotEmpty
		}
	}
	if _, err := s.base.Lstat(name); err == nil {
		s.record(&change{path: name, removed: true})
	} else {
		delete(s.changes, s.key(name))
	}
	return nil
}

// Rename moves files only: no port moves a directory.
func (s *Store) Rename(oldName, newName string) error {
	data, err := s.ReadFile(oldName)
	if err != nil {
		return err
	}
	if _, err := s.newDraft(newName); err != nil {
		return err
	}
	if err := s.Remove(oldName); err != nil {
		return err
	}
	s.record(&change{path: newName, data: data})
	return nil
}

func (s *Store) Chmod(name string, _ fs.FileMode) error {
	_, err := s.Stat(name)
	return err
}

func (*Store) Symlink(_, _ string) error { return vfs.ErrNoLinks }
func (*Store) Link(_, _ string) error    { return vfs.ErrNoLinks }

// Free is that of the base, at the nearest directory that it holds.
func (s *Store) Free(name string) (int64, error) {
	for s.changes[s.key(name)] != nil {
		name = parent(name)
	}
	return s.base.Free(name)
}
