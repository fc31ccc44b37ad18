package efi

import "unsafe"

// SimpleFileSystem is a volume.
type SimpleFileSystem struct {
	Revision   uint64
	OpenVolume Func
}

// File is an open file or directory, in the protocol's first revision.
type File struct {
	Revision                                          uint64
	Open, Close, Delete, Read, Write                  Func
	GetPosition, SetPosition, GetInfo, SetInfo, Flush Func
}

// FileRevision is the Revision of [File] and [SimpleFileSystem].
const FileRevision = 0x10000

// EndPosition makes SetPosition go to the end of the file.
const EndPosition = ^uintptr(0)

// An OpenMode is one of the three legal modes of File.Open.
type OpenMode uint64

const (
	ModeRead   OpenMode = 1
	ModeWrite           = ModeRead | 2
	ModeCreate          = ModeWrite | 1<<63
)

// FileAttributes are those of FAT.
type FileAttributes uint64

const (
	FileReadOnly FileAttributes = 1 << iota
	FileHidden
	FileSystem
	FileReserved
	FileDirectory
	FileArchive

	FileValidAttributes = FileReadOnly | FileHidden | FileSystem | FileDirectory | FileArchive
)

// FileInfo is followed in memory by the file's name.
type FileInfo struct {
	Size, FileSize, PhysicalSize                 uint64
	CreateTime, LastAccessTime, ModificationTime Time
	Attribute                                    FileAttributes
}

// FileInfoSize is the offset of the name that follows a [FileInfo].
const FileInfoSize = unsafe.Sizeof(FileInfo{})

// FileSystemInfo describes a volume. The label runs on past the struct.
type FileSystemInfo struct {
	Size                  uint64
	ReadOnly              bool
	VolumeSize, FreeSpace uint64
	BlockSize             uint32
	VolumeLabel           [1]uint16
}

var (
	SimpleFileSystemGUID = GUID{0x964e5b22, 0x6459, 0x11d2, [8]byte{0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}}
	FileInfoGUID         = GUID{0x09576e92, 0x6d3f, 0x11d2, [8]byte{0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}}
	FileSystemInfoGUID   = GUID{0x09576e93, 0x6d3f, 0x11d2, [8]byte{0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}}
)
