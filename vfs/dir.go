package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// A Dir is a store with a working directory. Its methods are those of
// [Store], for names as the user wrote them, and its errors are *[Error].
type Dir struct {
	Store Store
	Path  string
}

// An Error is a failed operation on the file that the user called Name.
type Error struct {
	Name string
	Err  error
}

func (e *Error) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// named replaces the store's own spelling of a path with the user's.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &Error{name, err}
}

// Resolve returns the store's path for name.
func (d Dir) Resolve(name string) string { return d.Store.Resolve(d.Path, name) }

// Chdir returns the Dir for another directory, which must exist.
func (d Dir) Chdir(name string) (Dir, error) {
	info, err := d.Stat(name)
	if err != nil {
		return d, err
	}
	if !info.IsDir() {
		return d, named(name, ErrNotDir)
	}
	path := d.Resolve(name)
	if store, hasLinks := d.Store.(interface{ RealPath(string) (string, error) }); hasLinks {
		if path, err = store.RealPath(path); err != nil {
			return d, named(name, err)
		}
	}
	return Dir{d.Store, path}, nil
}

func (d Dir) Open(name string) (io.ReadCloser, error) {
	file, err := d.Store.Open(d.Resolve(name))
	if err != nil {
		return nil, named(name, err)
	}
	return namedReader{file, name}, nil
}

type namedReader struct {
	io.ReadCloser
	name string
}

func (r namedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err == io.EOF {
		return n, err
	}
	return n, named(r.name, err)
}

func (d Dir) ReadFile(name string) ([]byte, error) {
	data, err := d.Store.ReadFile(d.Resolve(name))
	return data, named(name, err)
}

// WriteFile replaces a file with data, or leaves it as it was.
func (d Dir) WriteFile(name string, data []byte, perm fs.FileMode) error {
	draft, err := d.Create(name, perm)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Commit()
}

func (d Dir) Create(name string, perm fs.FileMode) (Draft, error) {
	draft, err := d.Store.Create(d.Resolve(name), perm)
	if err != nil {
		return nil, named(name, err)
	}
	return namedDraft{draft, name}, nil
}

type namedDraft struct {
	Draft
	name string
}

func (d namedDraft) Write(p []byte) (int, error) {
	n, err := d.Draft.Write(p)
	return n, named(d.name, err)
}

func (d namedDraft) Commit() error { return named(d.name, d.Draft.Commit()) }

func (d Dir) Append(name string) (io.WriteCloser, error) {
	file, err := d.Store.Append(d.Resolve(name))
	return file, named(name, err)
}

func (d Dir) Stat(name string) (fs.FileInfo, error) {
	info, err := d.Store.Stat(d.Resolve(name))
	return info, named(name, err)
}

func (d Dir) Lstat(name string) (fs.FileInfo, error) {
	info, err := d.Store.Lstat(d.Resolve(name))
	return info, named(name, err)
}

func (d Dir) ReadDir(name string) ([]fs.FileInfo, error) {
	entries, err := d.Store.ReadDir(d.Resolve(name))
	return entries, named(name, err)
}

func (d Dir) Mkdir(name string, perm fs.FileMode) error {
	return named(name, d.Store.Mkdir(d.Resolve(name), perm))
}

func (d Dir) Remove(name string) error {
	return named(name, d.Store.Remove(d.Resolve(name)))
}

func (d Dir) Rename(oldName, newName string) error {
	return named(oldName+" to "+newName, d.Store.Rename(d.Resolve(oldName), d.Resolve(newName)))
}

func (d Dir) Chmod(name string, perm fs.FileMode) error {
	return named(name, d.Store.Chmod(d.Resolve(name), perm))
}

func (d Dir) Symlink(target, name string) error {
	return named(name, d.Store.Symlink(target, d.Resolve(name)))
}

func (d Dir) Link(oldName, newName string) error {
	return named(newName, d.Store.Link(d.Resolve(oldName), d.Resolve(newName)))
}

func (d Dir) Free(name string) (int64, error) {
	free, err := d.Store.Free(d.Resolve(name))
	return free, named(name, err)
}
