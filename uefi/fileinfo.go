package uefi

import (
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unsafe"

	"efiloader/runtime/efi"
)

// fileInfo is an [fs.FileInfo] whose Sys is its efi.FileInfo.
type fileInfo struct {
	efi.FileInfo
	name string
}

func (i *fileInfo) Name() string       { return i.name }
func (i *fileInfo) Size() int64        { return int64(i.FileSize) }
func (i *fileInfo) IsDir() bool        { return i.Attribute&efi.FileDirectory != 0 }
func (i *fileInfo) ModTime() time.Time { return time.Unix(i.ModificationTime.Unix(), 0).UTC() }
func (i *fileInfo) Sys() any           { return i.FileInfo }

func (i *fileInfo) Mode() fs.FileMode {
	mode := fs.FileMode(0o777)
	if i.Attribute&efi.FileReadOnly != 0 {
		mode = 0o555
	}
	if i.IsDir() {
		mode |= fs.ModeDir
	}
	return mode
}

// infoRoom fits the longest name of FAT.
const infoRoom = efi.FileInfoSize + 2*256

// DecodeFileInfo reads an EFI_FILE_INFO. It returns false if data is too short for one.
func DecodeFileInfo(data []byte) (info efi.FileInfo, name string, ok bool) {
	if uintptr(len(data)) < efi.FileInfoSize {
		return info, "", false
	}
	return *(*efi.FileInfo)(unsafe.Pointer(&data[0])), Decode(Units(data[efi.FileInfoSize:])), true
}

// EncodeFileInfo makes an EFI_FILE_INFO, of a name from [Encode].
func EncodeFileInfo(info efi.FileInfo, name []uint16) []byte {
	info.Size = uint64(efi.FileInfoSize) + 2*uint64(len(name))
	return slices.Concat(unsafe.Slice((*byte)(unsafe.Pointer(&info)), efi.FileInfoSize), Bytes(name))
}

func parseInfo(data []byte) (*fileInfo, error) {
	raw, name, ok := DecodeFileInfo(data)
	if !ok {
		return nil, efi.VolumeCorrupted
	}
	if name == "" {
		name = "."
	}
	return &fileInfo{raw, name}, nil
}

func (f *File) getInfo(kind *efi.GUID) ([]byte, error) {
	for size := infoRoom; ; {
		data := make([]byte, size)
		status := f.call(f.protocol.GetInfo, uintptr(unsafe.Pointer(kind)), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&data[0])))
		if status != efi.BufferTooSmall || size <= uintptr(len(data)) {
			return data, status.Err()
		}
	}
}

func (f *File) info() (*fileInfo, error) {
	data, err := f.getInfo(&efi.FileInfoGUID)
	if err != nil {
		return nil, err
	}
	return parseInfo(data)
}

func (f *File) setInfo(info efi.FileInfo, name []uint16) error {
	data := EncodeFileInfo(info, name)
	return f.call(f.protocol.SetInfo, uintptr(unsafe.Pointer(&efi.FileInfoGUID)), uintptr(len(data)), uintptr(unsafe.Pointer(&data[0]))).Err()
}

// Stat describes the file. The Sys method of the result gives an efi.FileInfo.
func (f *File) Stat() (fs.FileInfo, error) {
	info, err := f.info()
	if err != nil {
		return nil, pathError("stat", f.name, err)
	}
	return info, nil
}

// ReadDir lists a directory by name, as [fs.ReadDirFile] describes.
func (f *File) ReadDir(count int) ([]fs.DirEntry, error) {
	if !f.listed {
		var err error
		if f.entries, err = f.list(); err != nil {
			return nil, pathError("list", f.name, err)
		}
		f.listed = true
	}
	if count > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.entries) {
		count = len(f.entries)
	}
	entries := f.entries[:count:count]
	f.entries = f.entries[count:]
	return entries, nil
}

func (f *File) list() ([]fs.DirEntry, error) {
	if info, err := f.info(); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fs.ErrInvalid
	}
	var entries []fs.DirEntry
	data := make([]byte, infoRoom)
	for {
		size := uintptr(len(data))
		status := f.call(f.protocol.Read, uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&data[0])))
		if status == efi.BufferTooSmall {
			// Some firmware has skipped the entry by now, so start again.
			data, entries = make([]byte, max(int(size), 2*len(data))), nil
			status = f.call(f.protocol.SetPosition, 0)
			if !status.Failed() {
				continue
			}
		}
		if status.Failed() {
			return nil, status
		}
		if size == 0 {
			slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
			return entries, nil
		}
		info, err := parseInfo(data[:size])
		if err != nil {
			return nil, err
		}
		if info.name != "." && info.name != ".." {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
}
