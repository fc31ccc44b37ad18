package uefi

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// A Volume is a file system of the firmware's. It is an [fs.FS], so names are
// separated by slashes and have none at the start; it can also write. Its
// errors are [*fs.PathError].
type Volume struct {
	Handle efi.Handle
	Path   DevicePath
	root   *File
}

// BootVolume opens the volume that the running program was loaded from.
func BootVolume() (*Volume, error) { return OpenVolume(runtime.LoadedImage().DeviceHandle) }

// VolumeHandles lists the devices that [OpenVolume] can open.
func VolumeHandles() ([]efi.Handle, error) { return Handles(&efi.SimpleFileSystemGUID) }

// OpenVolume opens the file system on a device.
func OpenVolume(device efi.Handle) (*Volume, error) {
	system, err := Protocol[efi.SimpleFileSystem](device, &efi.SimpleFileSystemGUID)
	if err != nil {
		return nil, err
	}
	var root uintptr
	if err := check("OpenVolume", runtime.Call(system.OpenVolume, uintptr(unsafe.Pointer(system)), uintptr(unsafe.Pointer(&root)))); err != nil {
		return nil, err
	}
	devicePath, _ := DevicePathOf(device) // A volume need not have one.
	return &Volume{device, devicePath, newFile(root, ".")}, nil
}

// Close leaves the volume's open files usable.
func (v *Volume) Close() error { return v.root.Close() }

func firmwarePath(name string) []uint16 {
	if name == "." {
		name = ""
	}
	return Encode(`\` + strings.ReplaceAll(name, "/", `\`))
}

func pathError(operation, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: operation, Path: name, Err: err}
}

func validName(name string) bool { return fs.ValidPath(name) && !strings.ContainsAny(name, "\\\x00") }

func (v *Volume) open(name string, mode efi.OpenMode, attributes efi.FileAttributes) (*File, error) {
	if !validName(name) {
		return nil, pathError("open", name, fs.ErrInvalid)
	}
	var handle uintptr
	status := v.root.call(v.root.protocol.Open, uintptr(unsafe.Pointer(&handle)), uintptr(unsafe.Pointer(&firmwarePath(name)[0])), uintptr(mode), uintptr(attributes))
	if status.Failed() {
		return nil, pathError("open", name, status)
	}
	file := newFile(handle, name)
	file.writable = mode != efi.ModeRead
	return file, nil
}

// Open opens a file or a directory for reading.
func (v *Volume) Open(name string) (fs.File, error) {
	file, err := v.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// OpenFile takes the flags of package os.
func (v *Volume) OpenFile(name string, flag int) (*File, error) {
	mode := efi.ModeRead
	if flag&os.O_CREATE != 0 {
		mode = efi.ModeCreate
	} else if flag&(os.O_WRONLY|os.O_RDWR) != 0 {
		mode = efi.ModeWrite
	}
	if flag&os.O_EXCL != 0 && v.exists(name) {
		return nil, pathError("open", name, fs.ErrExist)
	}
	file, err := v.open(name, mode, 0)
	if err != nil {
		return nil, err
	}
	if flag&os.O_TRUNC != 0 {
		if err = file.Truncate(0); errors.Is(err, efi.Unsupported) {
			// Some drivers cannot shorten a file.
			if err := file.remove(); err != nil {
				return nil, err
			}
			return v.open(name, efi.ModeCreate, 0)
		}
	} else if flag&os.O_APPEND != 0 {
		_, err = file.Seek(0, io.SeekEnd)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// Create opens an empty file for reading and writing.
func (v *Volume) Create(name string) (*File, error) {
	return v.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
}

// Stat describes a file or a directory.
func (v *Volume) Stat(name string) (fs.FileInfo, error) {
	file, err := v.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

func (v *Volume) exists(name string) bool {
	_, err := v.Stat(name)
	return err == nil
}

// ReadFile returns the whole of a file.
func (v *Volume) ReadFile(name string) ([]byte, error) { return fs.ReadFile(struct{ fs.FS }{v}, name) }

// WriteFile replaces the contents of a file, and returns once they are on the disk.
func (v *Volume) WriteFile(name string, data []byte) error {
	file, err := v.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Mkdir makes one directory.
func (v *Volume) Mkdir(name string) error {
	if v.exists(name) {
		return pathError("mkdir", name, fs.ErrExist)
	}
	dir, err := v.open(name, efi.ModeCreate, efi.FileDirectory)
	if err != nil {
		return err
	}
	return dir.Close()
}

// Remove deletes a file or an empty directory.
func (v *Volume) Remove(name string) error {
	file, err := v.open(name, efi.ModeWrite, 0)
	if err != nil {
		return err
	}
	return file.remove()
}

// Rename moves a file or a directory to a name that must not exist. FAT cannot
// do that atomically, and some firmware has lost directories over it.
func (v *Volume) Rename(oldName, newName string) error {
	if !validName(newName) {
		return pathError("rename", newName, fs.ErrInvalid)
	}
	file, err := v.open(oldName, efi.ModeWrite, 0)
	if err != nil {
		return err
	}
	info, err := file.info()
	if err == nil {
		err = file.setInfo(info.FileInfo, firmwarePath(newName))
	}
	return errors.Join(pathError("rename", oldName, err), file.Close())
}

// SetInfo changes a file's attributes and times. Times that are zero stay as they are.
func (v *Volume) SetInfo(name string, attributes efi.FileAttributes, created, accessed, modified efi.Time) error {
	// A read-only file cannot be opened for writing, but its attributes can be changed.
	mode := efi.ModeWrite
	if info, err := v.Stat(name); err == nil && info.Mode()&0o200 == 0 {
		mode = efi.ModeRead
	}
	file, err := v.open(name, mode, 0)
	if err != nil {
		return err
	}
	info, err := file.info()
	if err == nil {
		info.Attribute, info.CreateTime, info.LastAccessTime, info.ModificationTime = attributes, created, accessed, modified
		err = file.setInfo(info.FileInfo, Encode(path.Base(info.name)))
	}
	return errors.Join(pathError("set info", name, err), file.Close())
}

// VolumeInfo describes a volume. Sizes are in bytes.
type VolumeInfo struct {
	Label                 string
	ReadOnly              bool
	Size, Free, BlockSize int64
}

// Info can be slow the first time, if FAT has to count its free space.
func (v *Volume) Info() (VolumeInfo, error) {
	data, err := v.root.getInfo(&efi.FileSystemInfoGUID)
	if err != nil {
		return VolumeInfo{}, err
	}
	data = slices.Grow(data, int(unsafe.Sizeof(efi.FileSystemInfo{})))
	raw := (*efi.FileSystemInfo)(unsafe.Pointer(&data[0]))
	label := Decode(Units(data[unsafe.Offsetof(raw.VolumeLabel):]))
	return VolumeInfo{label, raw.ReadOnly, int64(raw.VolumeSize), int64(raw.FreeSpace), int64(raw.BlockSize)}, nil
}
