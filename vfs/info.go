package vfs

import (
	"io/fs"
	"time"
)

// NewInfo describes a file on a store that has no modes.
func NewInfo(name string, size int64, isDir bool, modified time.Time) fs.FileInfo {
	return &info{name, size, isDir, modified}
}

type info struct {
	name     string
	size     int64
	isDir    bool
	modified time.Time
}

func (i *info) Name() string       { return i.name }
func (i *info) Size() int64        { return i.size }
func (i *info) IsDir() bool        { return i.isDir }
func (i *info) ModTime() time.Time { return i.modified }
func (i *info) Sys() any           { return nil }

func (i *info) Mode() fs.FileMode {
	if i.isDir {
		return fs.ModeDir | 0o777
	}
	return 0o777
}
