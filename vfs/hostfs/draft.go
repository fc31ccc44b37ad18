package hostfs

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"efiloader/vfs"
)

// A draft is written beside its target and renamed over it.
type draft struct {
	*os.File
	target string
}

func (store) Create(path string, perm fs.FileMode) (vfs.Draft, error) {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return device{file}, err
	}
	if exists {
		// Renaming would replace a file that is protected from writing.
		if err := unix.Access(path, unix.W_OK); errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	dir, _ := filepath.Split(path)
	file, err := os.OpenFile(dir+".draft-"+strconv.FormatUint(rand.Uint64(), 36), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	d := &draft{file, path}
	if exists {
		if err := file.Chmod(old.Mode()); err != nil {
			d.Discard()
			return nil, err
		}
	}
	return d, nil
}

func (d *draft) Commit() error {
	err := d.Close()
	if err == nil {
		err = os.Rename(d.Name(), d.target)
	}
	if err != nil {
		os.Remove(d.Name())
	}
	return err
}

func (d *draft) Discard() {
	if d.Close() == nil {
		os.Remove(d.Name())
	}
}

// A device, such as a pipe or a terminal, cannot be replaced and is written directly.
type device struct{ *os.File }

func (d device) Commit() error { return d.Close() }
func (d device) Discard()      { d.Close() }
