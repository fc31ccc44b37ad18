package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"efiloader/vfs"
)

// MaxFiles bounds a tree, since links to directories can multiply it.
const MaxFiles = 1_000_000

// A node is a file or directory that goes on the volume.
type node struct {
	path     string // on the volume, from "/"
	source   string // on the host; empty if the contents are in data
	data     []byte
	size     int64
	children map[string]*node // by caseless name; nil for a file
}

func (n *node) name() string { return path.Base(n.path) }
func (n *node) isDir() bool  { return n.children != nil }

// caseless folds more letters than the firmware does, as mtools and Windows do.
func caseless(name string) string { return strings.ToUpper(name) }

// sorted puts a name such as LONGNA~1 first, before mtools can give it to another file as an alias.
func (n *node) sorted() []*node {
	return slices.SortedFunc(maps.Values(n.children), func(a, b *node) int {
		return cmp.Or(strings.Count(b.path, "~")-strings.Count(a.path, "~"), strings.Compare(a.path, b.path))
	})
}

// walk visits a directory before what it holds, in an order that depends only on names.
func (n *node) walk(yield func(*node) bool) { n.visit(yield) }

func (n *node) visit(yield func(*node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.sorted(), func(child *node) bool { return !child.visit(yield) })
}

func (n *node) footprint() (bytes int64) {
	for each := range n.walk {
		bytes += (each.size/usualClusterSize + 1) * usualClusterSize
	}
	return bytes
}

func (n *node) describe(w io.Writer) {
	for each := range n.walk {
		fmt.Fprintln(w, each.path, each.size)
	}
}

func checkPath(volumePath string) error {
	if err := vfs.CheckPath(volumePath); err != nil {
		return err
	}
	switch caseless(path.Base(volumePath)) {
	case "CON", "PRN", "AUX", "NUL", "COM1", "COM2", "COM3", "COM4", "LPT1", "LPT2", "LPT3", "LPT4":
		return fmt.Errorf("%w: it is reserved for a DOS device", vfs.ErrBadName)
	}
	return nil
}

type scanner struct {
	excluded []fs.FileInfo
	count    int
}

func scan(volume Volume) (*node, error) {
	root := &node{path: "/", children: map[string]*node{}}
	if volume.Dir != "" {
		var s scanner
		for _, name := range volume.Exclude {
			if info, err := os.Stat(name); err == nil {
				s.excluded = append(s.excluded, info)
			}
		}
		info, err := os.Stat(volume.Dir)
		if err != nil {
			return nil, err
		}
		if root.source, err = realPath(volume.Dir); err != nil {
			return nil, err
		}
		if err := s.readDir(root, []fs.FileInfo{info}); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(volume.Files)) {
		if err := root.add(name, volume.Files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return root, nil
}

func (s *scanner) readDir(dir *node, ancestors []fs.FileInfo) error {
	entries, err := os.ReadDir(dir.source)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == ".git" || entry.Name() == manifestName {
			continue
		}
		child := &node{path: path.Join(dir.path, entry.Name()), source: filepath.Join(dir.source, entry.Name())}
		info, err := os.Stat(child.source)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: the link leads nowhere, and FAT cannot hold links", child.source)
		} else if err != nil {
			return err
		}
		if isAmong(info, s.excluded) {
			continue
		}
		if err := s.admit(dir, child, info, ancestors); err != nil {
			return fmt.Errorf("%s: %w", child.source, err)
		}
		if child.isDir() {
			if err := s.readDir(child, append(ancestors, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scanner) admit(dir, child *node, info fs.FileInfo, ancestors []fs.FileInfo) error {
	key := caseless(child.name())
	s.count++
	switch twin := dir.children[key]; {
	case s.count > MaxFiles:
		return fmt.Errorf("the tree has more than %d files", MaxFiles)
	case twin != nil:
		return fmt.Errorf("FAT cannot tell it from %s: the names differ only in case", twin.name())
	case isAmong(info, ancestors):
		return errors.New("the link leads to a directory that holds it")
	case info.IsDir():
		child.children = map[string]*node{}
	case !info.Mode().IsRegular():
		return errors.New("FAT holds only regular files and directories")
	case info.Size() > math.MaxUint32:
		return errors.New("FAT cannot hold a file of 4 GiB or more")
	default:
		child.size = info.Size()
	}
	dir.children[key] = child
	return checkPath(child.path)
}

func isAmong(info fs.FileInfo, others []fs.FileInfo) bool {
	return slices.ContainsFunc(others, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

// add puts data at a path below n, and makes the directories on the way.
func (n *node) add(relative string, data []byte) error {
	if relative == "" {
		return nil
	}
	name, rest, isDir := strings.Cut(relative, "/")
	if err := vfs.CheckName(name); err != nil {
		return err
	}
	child := n.children[caseless(name)]
	switch {
	case child != nil && child.isDir() != isDir:
		return fmt.Errorf("%s is in the way", child.path[1:])
	case !isDir:
		child = &node{path: path.Join(n.path, name), data: data, size: int64(len(data))}
	case child == nil:
		child = &node{path: path.Join(n.path, name), children: map[string]*node{}}
	}
	n.children[caseless(name)] = child
	if err := checkPath(child.path); err != nil {
		return err
	}
	return child.add(rest, data)
}

func realPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(resolved)
}
