package archive

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/output"
	"efiloader/vfs"
)

// MaxMemberName is the longest path, in bytes, that a tar member may have.
const MaxMemberName = 4096

// An unfitError is a sound member that cannot be made here.
type unfitError struct{ error }

func (e unfitError) Unwrap() error { return e.error }

func unfit(format string, args ...any) error { return unfitError{fmt.Errorf(format, args...)} }

// A tree makes members below a directory, and never anywhere else: it refuses
// ".." and absolute names, and follows no link.
type tree struct {
	dir      vfs.Dir
	isVolume bool
	dryRun   bool
	room     int64
	nodes    map[string]*node // by path, folded on a volume
	buffer   []byte
}

// A node is what a path holds now, or would if this were no dry run.
type node struct {
	name    string // as it was first spelled
	kind    nodeKind
	size    int64
	isFresh bool // this run made it, so a directory holds only known nodes
}

type nodeKind uint8

const (
	absent nodeKind = iota
	directory
	regular
	special // a symbolic link, a device or a pipe
)

func newTree(dir vfs.Dir, dryRun bool) *tree {
	return &tree{
		dir: dir, isVolume: output.IsVolume(dir), dryRun: dryRun, room: roomFor(dir, "member"),
		nodes: map[string]*node{".": {name: ".", kind: directory}},
	}
}

func (t *tree) add(header *tar.Header, content io.Reader) error {
	name, err := t.localName(header.Name)
	if err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		// The owner must be able to put the other members in it.
		_, err := t.directory(name, fs.FileMode(header.Mode).Perm()|0o700)
		return err
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		return t.file(name, header.Size, content)
	case tar.TypeSymlink, tar.TypeLink:
		return t.link(name, header)
	}
	return unfit("it is a device, a pipe or of an unknown type (%q)", header.Typeflag)
}

func (t *tree) localName(name string) (string, error) {
	if len(name) > MaxMemberName {
		return "", unfit("its name is longer than the limit of %d bytes", MaxMemberName)
	}
	if name = path.Clean(name); path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../") {
		return "", unfit("it leads outside the current directory")
	}
	if !t.isVolume || name == "." {
		return name, nil
	}
	for element := range strings.SplitSeq(name, "/") {
		if err := vfs.CheckName(element); err != nil {
			return "", unfitError{err}
		}
	}
	if err := vfs.CheckPath(t.dir.Resolve(name)); err != nil {
		return "", unfitError{err}
	}
	return name, nil
}

func (t *tree) key(name string) string {
	if t.isVolume {
		return vfs.Fold(name)
	}
	return name
}

// find returns the node for a name, once its parents are real directories.
func (t *tree) find(name string) (*node, error) {
	n := t.nodes[t.key(name)]
	if n == nil {
		parent, err := t.directory(path.Dir(name), 0o755)
		if err != nil {
			return nil, err
		}
		n = &node{name: name}
		if !parent.isFresh {
			if err := t.inspect(n); err != nil {
				return nil, err
			}
		}
		t.nodes[t.key(name)] = n
	}
	if n.name != name {
		return nil, unfit("FAT cannot hold both %s and %s, which differ only in case", diag.Quote(n.name), diag.Quote(name))
	}
	return n, nil
}

// inspect fills in a node from what was there before this run.
func (t *tree) inspect(n *node) error {
	info, err := t.dir.Lstat(n.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		n.kind = directory
	case info.Mode().IsRegular():
		n.kind, n.size, n.name = regular, info.Size(), path.Join(path.Dir(n.name), info.Name())
	default:
		n.kind = special
	}
	return nil
}

func (t *tree) directory(name string, perm fs.FileMode) (*node, error) {
	n, err := t.find(name)
	switch {
	case err != nil || n.kind == directory:
		return n, err
	case n.kind == regular:
		return nil, unfit("%s is a file, not a directory", diag.Quote(name))
	case n.kind == special:
		return nil, unfit("%s is not a directory, and a link is never followed", diag.Quote(name))
	}
	n.kind, n.isFresh = directory, true
	if t.dryRun {
		return n, nil
	}
	return n, t.dir.Mkdir(name, perm)
}

// claim readies a name for a file or a link. Only a file may stay in the way
// of another file, which replaces it in one step.
func (t *tree) claim(name string, kind nodeKind, keepFile bool) (n *node, replacing bool, err error) {
	if n, err = t.find(name); err != nil {
		return nil, false, err
	}
	if n.kind == directory {
		return nil, false, unfit("a directory has this name")
	}
	replacing = n.kind == regular && keepFile
	if n.kind != absent && !replacing && !t.dryRun {
		err = t.dir.Remove(name)
	}
	t.room += n.size
	n.kind, n.size, n.isFresh = kind, 0, true
	return n, replacing, err
}

func (t *tree) file(name string, size int64, content io.Reader) error {
	n, replacing, err := t.claim(name, regular, true)
	if err != nil {
		return err
	}
	if size > t.room {
		return fmt.Errorf("%w: the members up to %s need more than the free space", vfs.ErrFull, diag.Quote(name))
	}
	if n.size, t.room = size, t.room-size; t.dryRun {
		return nil
	}
	if t.buffer == nil {
		t.buffer = make([]byte, bufferSize)
	}
	fill := func(w io.Writer) error {
		_, err := io.CopyBuffer(struct{ io.Writer }{w}, content, t.buffer) // A file's ReadFrom would take a new buffer.
		return err
	}
	if replacing {
		return output.Replace(t.dir, name, 0o666, fill)
	}
	// A new file has no old version to protect, and is much cheaper without a draft.
	w, err := t.dir.Append(name)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(w), w.Close()); err != nil {
		_ = t.dir.Remove(name) // The first failure is the one to report.
		return &vfs.Error{Name: name, Err: err}
	}
	return nil
}

func (t *tree) link(name string, header *tar.Header) error {
	if t.isVolume {
		return unfitError{vfs.ErrNoLinks}
	}
	if header.Typeflag == tar.TypeSymlink {
		if _, _, err := t.claim(name, special, false); err != nil || t.dryRun {
			return err
		}
		return t.dir.Symlink(header.Linkname, name)
	}
	source := t.nodes[path.Clean(header.Linkname)]
	if source == nil || !source.isFresh || source.kind == directory {
		return unfit("it is a hard link to %s, which is no earlier member", diag.Quote(header.Linkname))
	}
	if source.name == name {
		return nil
	}
	if _, _, err := t.claim(name, source.kind, false); err != nil || t.dryRun {
		return err
	}
	return t.dir.Link(source.name, name)
}
