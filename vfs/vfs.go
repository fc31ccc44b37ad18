// Package vfs is the file system that the shell and the ports work on, so
// that the same code runs in firmware and on the host.
package vfs

import (
	"errors"
	"io"
	"io/fs"
)

// Causes that stores report, beside those of io/fs.
var (
	ErrIsDir    = errors.New("is a directory")
	ErrNotDir   = errors.New("not a directory")
	ErrNotEmpty = errors.New("directory not empty")
	ErrFull     = errors.New("the volume is full")
	ErrNoLinks  = errors.New("a FAT volume cannot hold links")
)

// A Store holds files. Every path given to it is a result of its Resolve.
// Its errors need not name the path: [Dir] adds the name that the user wrote.
type Store interface {
	// Resolve returns the path that name means in the directory dir.
	Resolve(dir, name string) string

	Open(path string) (io.ReadCloser, error)
	// ReadFile may return shared memory, which the caller must not change.
	ReadFile(path string) ([]byte, error)
	// Create begins a new version of a file. A file that exists keeps its mode.
	Create(path string, perm fs.FileMode) (Draft, error)
	// Append creates the file if needed. The data is stored once Close succeeds.
	Append(path string) (io.WriteCloser, error)

	// Stat follows links. Its Name is spelled as the store holds it.
	Stat(path string) (fs.FileInfo, error)
	// Lstat is Stat for the link itself.
	Lstat(path string) (fs.FileInfo, error)
	// ReadDir lists a directory, sorted by name.
	ReadDir(path string) ([]fs.FileInfo, error)

	Mkdir(path string, perm fs.FileMode) error
	// Remove deletes a file or an empty directory.
	Remove(path string) error
	// Rename replaces a file at the new path.
	Rename(oldPath, newPath string) error
	// Chmod only checks that the file exists on a store without modes.
	Chmod(path string, perm fs.FileMode) error
	Symlink(target, path string) error
	Link(oldPath, newPath string) error

	// Free is the number of bytes that still fit on the volume holding path.
	Free(path string) (int64, error)
}

// A Draft is a file being written. Readers see the old version, or no file,
// until Commit succeeds.
type Draft interface {
	io.Writer
	Commit() error
	// Discard drops the draft. It does nothing after Commit, so it can be deferred.
	Discard()
}
