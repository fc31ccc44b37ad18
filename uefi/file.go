package uefi

import (
	"io"
	"io/fs"
	"sync"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// A File is an open file or directory of a [Volume].
type File struct {
	protocol *efi.File
	name     string
	writable bool
	cleanup  *runtime.Cleanup // nil once closed

	offset    int64 // of Read, Write and Seek
	position  int64 // the firmware's, or -1 if unknown
	writtenTo int64 // the end of the last write, up to which there is no gap

	entries []fs.DirEntry // what ReadDir has still to return
	listed  bool
}

func newFile(handle uintptr, name string) *File {
	protocol := efi.At[efi.File](handle)
	return &File{protocol: protocol, name: name, cleanup: runtime.AtExit(protocol.Close, handle)}
}

//go:uintptrescapes
func (f *File) call(method efi.Func, args ...uintptr) efi.Status {
	if f.cleanup == nil {
		return efi.InvalidParameter
	}
	var all [5]uintptr
	return runtime.Call(method, append(append(all[:0], uintptr(unsafe.Pointer(f.protocol))), args...)...)
}

// Some firmware fails larger transfers, and the file stays broken after that.
const maxTransfer = 1 << 20

// Data goes through this buffer, since drivers may hand it to a device, and
// some cannot reach above 4 GiB.
var bounce struct {
	sync.Mutex
	pages *Pages
}

// transfer moves at most maxTransfer bytes between data and the file.
func (f *File) transfer(data []byte, offset int64, write bool) (int, error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	bounce.Lock()
	defer bounce.Unlock()
	if bounce.pages == nil {
		var err error
		if bounce.pages, err = AllocatePages(efi.LoaderData, maxTransfer, Below4GiB); err != nil {
			return 0, err
		}
	}
	if f.position != offset {
		f.position = -1
		if status := f.call(f.protocol.SetPosition, uintptr(offset)); status.Failed() {
			return 0, status
		}
	}
	method, size := f.protocol.Read, uintptr(min(len(data), maxTransfer))
	if write {
		method = f.protocol.Write
		copy(bounce.pages.Bytes(), data[:size])
	}
	f.position = -1
	if status := f.call(method, uintptr(unsafe.Pointer(&size)), bounce.pages.Address); status.Failed() {
		return 0, status
	}
	if !write {
		copy(data, bounce.pages.Bytes()[:size])
	}
	f.position = offset + int64(size)
	return int(size), nil
}

// ReadAt reads at an offset, as [io.ReaderAt] describes.
func (f *File) ReadAt(data []byte, offset int64) (total int, err error) {
	for total < len(data) {
		n, err := f.transfer(data[total:], offset+int64(total), false)
		if err == efi.DeviceError { // That is also the answer beyond the end.
			if info, infoErr := f.info(); infoErr == nil && offset+int64(total) > info.Size() {
				err = nil
			}
		}
		if err != nil {
			return total, pathError("read", f.name, err)
		}
		if n == 0 {
			return total, io.EOF
		}
		total += n
	}
	return total, nil
}

// WriteAt writes at an offset, as [io.WriterAt] describes. A gap after the
// file's end is filled with zeros.
func (f *File) WriteAt(data []byte, offset int64) (total int, err error) {
	// EDK2 leaves whatever the disk held in a gap, unless the size is set first.
	if len(data) > 0 && offset > f.writtenTo {
		info, err := f.Stat()
		if err == nil && offset > info.Size() {
			err = f.Truncate(offset)
		}
		if err != nil {
			return 0, err
		}
	}
	for total < len(data) {
		n, err := f.transfer(data[total:], offset+int64(total), true)
		if n == 0 && err == nil {
			err = io.ErrShortWrite
		}
		if err != nil {
			return total, pathError("write", f.name, err)
		}
		total += n
		f.writtenTo = offset + int64(total)
	}
	return total, nil
}

func (f *File) Read(data []byte) (int, error) {
	n, err := f.ReadAt(data, f.offset)
	f.offset += int64(n)
	if n > 0 && err == io.EOF {
		err = nil
	}
	return n, err
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.WriteAt(data, f.offset)
	f.offset += int64(n)
	return n, err
}

// Seek sets the place of the next Read or Write, as [io.Seeker] describes.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		info, err := f.Stat()
		if err != nil {
			return 0, err
		}
		offset += info.Size()
	}
	if offset < 0 {
		return 0, pathError("seek", f.name, fs.ErrInvalid)
	}
	f.offset = offset
	return offset, nil
}

// Truncate changes the file's size. It fails with efi.Unsupported if the
// driver claims to have done so but has not.
func (f *File) Truncate(size int64) error {
	info, err := f.info()
	if err != nil || info.Size() == size {
		return pathError("truncate", f.name, err)
	}
	// Zero times stay unchanged; the ones that were read may be invalid.
	err = f.setInfo(efi.FileInfo{FileSize: uint64(size), Attribute: info.Attribute}, Encode(info.name))
	if err == nil {
		if info, err = f.info(); err == nil && info.Size() != size {
			err = efi.Unsupported
		}
	}
	f.position, f.writtenTo = -1, 0
	return pathError("truncate", f.name, err)
}

// Sync returns once all that was written is on the disk.
func (f *File) Sync() error { return pathError("flush", f.name, f.call(f.protocol.Flush).Err()) }

// Close syncs a writable file first, since the firmware's Close reports no errors.
func (f *File) Close() error {
	if f.cleanup == nil {
		return pathError("close", f.name, fs.ErrClosed)
	}
	var err error
	if f.writable {
		err = f.Sync()
	}
	f.cleanup.Run()
	f.cleanup = nil
	return err
}

// remove deletes and closes the file. The firmware reports failure as a mere warning.
func (f *File) remove() error {
	f.cleanup.Cancel()
	status := f.call(f.protocol.Delete)
	f.cleanup = nil
	if status != efi.Success {
		return pathError("remove", f.name, status)
	}
	return nil
}
