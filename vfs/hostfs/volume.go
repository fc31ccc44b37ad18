package hostfs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"efiloader/vfs"
)

// A Volume is a store that treats a host directory as the firmware treats its
// own volume: it is the root, either slash separates, a name is found in any
// letter case, and a new name must be one that FAT can hold.
type Volume struct {
	root string
	host store
}

// NewVolume returns the volume whose root is dir.
func NewVolume(dir string) (*Volume, error) {
	root, err := filepath.Abs(dir)
	return &Volume{root: strings.TrimSuffix(root, "/")}, err
}

// Root is the volume's root directory.
func (v *Volume) Root() vfs.Dir { return vfs.Dir{Store: v, Path: "/"} }

func (*Volume) Resolve(dir, name string) string { return vfs.ResolveVolume(dir, name) }

// HostPath returns the host's name for a resolved path. For one on another
// volume it returns "", which names nothing.
func (v *Volume) HostPath(path string) string {
	if !strings.HasPrefix(path, "/") {
		return ""
	}
	found, _ := find(v.root, path)
	return found
}

// find spells each element of path as the host does, as far as they exist.
func find(root, path string) (found string, exists bool) {
	if _, err := os.Lstat(root + path); err == nil || path == "" {
		return root + path, true
	}
	slash := strings.LastIndexByte(path, '/')
	dir, exists := find(root, path[:slash])
	name := path[slash+1:]
	if exists {
		entries, _ := os.ReadDir(dir + "/")
		folded, match := vfs.Fold(name), ""
		for _, entry := range entries {
			if other := entry.Name(); other == name || match == "" && len(other) == len(name) && vfs.Fold(other) == folded {
				match = other
			}
		}
		if match != "" {
			return dir + "/" + match, true
		}
	}
	return dir + "/" + name, false
}

// newPath is HostPath for a name that may be created.
func (v *Volume) newPath(path string) (string, error) {
	if !strings.HasPrefix(path, "/") {
		return "", fs.ErrNotExist
	}
	found, exists := find(v.root, path)
	if exists {
		return found, nil
	}
	return found, vfs.CheckPath(path)
}

func (v *Volume) Open(path string) (io.ReadCloser, error) { return v.host.Open(v.HostPath(path)) }
func (v *Volume) ReadFile(path string) ([]byte, error)    { return v.host.ReadFile(v.HostPath(path)) }
func (v *Volume) Stat(path string) (fs.FileInfo, error)   { return v.host.Stat(v.HostPath(path)) }
func (v *Volume) Lstat(path string) (fs.FileInfo, error)  { return v.host.Lstat(v.HostPath(path)) }
func (v *Volume) Free(path string) (int64, error)         { return v.host.Free(v.HostPath(path)) }

func (v *Volume) ReadDir(path string) ([]fs.FileInfo, error) { return v.host.ReadDir(v.HostPath(path)) }

func (v *Volume) Chmod(path string, perm fs.FileMode) error {
	return v.host.Chmod(v.HostPath(path), perm)
}

func (v *Volume) Remove(path string) error {
	if path == "/" {
		return fs.ErrPermission
	}
	return v.host.Remove(v.HostPath(path))
}

func (v *Volume) Create(path string, perm fs.FileMode) (vfs.Draft, error) {
	name, err := v.newPath(path)
	if err != nil {
		return nil, err
	}
	return v.host.Create(name, perm)
}

func (v *Volume) Append(path string) (io.WriteCloser, error) {
	name, err := v.newPath(path)
	if err != nil {
		return nil, err
	}
	return v.host.Append(name)
}

func (v *Volume) Mkdir(path string, perm fs.FileMode) error {
	name, err := v.newPath(path)
	if err != nil {
		return err
	}
	return v.host.Mkdir(name, perm)
}

func (v *Volume) Rename(oldPath, newPath string) error {
	from := v.HostPath(oldPath)
	to, err := v.newPath(newPath)
	if err != nil {
		return err
	}
	if from != to {
		if err := v.host.Rename(from, to); err != nil {
			return err
		}
	}
	// A file that was there may have had the name in another letter case.
	if spelled := filepath.Join(filepath.Dir(to), filepath.Base(newPath)); spelled != to {
		return v.host.Rename(to, spelled)
	}
	_, err = v.host.Lstat(to)
	return err
}

// Symlink and Link fail as they would in the firmware, so that a script that
// passes here passes there.
func (*Volume) Symlink(_, _ string) error { return vfs.ErrNoLinks }
func (*Volume) Link(_, _ string) error    { return vfs.ErrNoLinks }
