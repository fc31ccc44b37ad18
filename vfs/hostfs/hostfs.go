// Package hostfs offers the host's files as stores.
package hostfs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"efiloader/vfs"
)

// Native is the host's own view: names mean what they mean to any program.
func Native() vfs.Dir { return vfs.Dir{Store: store{}} }

type store struct{}

// Resolve does not clean the path, since ".." after a link is not lexical.
func (store) Resolve(dir, name string) string {
	if dir == "" || name == "" || filepath.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// RealPath gives a directory the name that getcwd would, which does not grow with each "cd".
func (s store) RealPath(path string) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(s.Resolve(here, path))
}

func (store) Open(path string) (io.ReadCloser, error) { return os.Open(path) }
func (store) ReadFile(path string) ([]byte, error)    { return os.ReadFile(path) }

func (store) Append(path string) (io.WriteCloser, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

func (store) Stat(path string) (fs.FileInfo, error)  { return os.Stat(path) }
func (store) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

func (store) ReadDir(path string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	infos := make([]fs.FileInfo, len(entries))
	for i, entry := range entries {
		if infos[i], err = entry.Info(); err != nil {
			return nil, err
		}
	}
	return infos, nil
}

func (store) Mkdir(path string, perm fs.FileMode) error { return os.Mkdir(path, perm) }
func (store) Remove(path string) error                  { return os.Remove(path) }
func (store) Rename(oldPath, newPath string) error      { return os.Rename(oldPath, newPath) }
func (store) Chmod(path string, perm fs.FileMode) error { return os.Chmod(path, perm) }
func (store) Symlink(target, path string) error         { return os.Symlink(target, path) }
func (store) Link(oldPath, newPath string) error        { return os.Link(oldPath, newPath) }

func (store) Free(path string) (int64, error) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(path, &stat)
	return int64(stat.Bavail) * int64(stat.Bsize), err
}
