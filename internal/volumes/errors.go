package volumes

import (
	"errors"
	"io/fs"

	"efiloader/runtime/efi"
	"efiloader/uefi"
	"efiloader/vfs"
)

// A diskError is a status of the file protocol, in words.
type diskError struct {
	cause  error
	status efi.Status
}

func (e diskError) Error() string   { return e.cause.Error() }
func (e diskError) Unwrap() []error { return []error{e.cause, e.status} }

// explainWrite is [Explain] for a write that would have made a file at least size long.
// After an error of the disk, EDK2 allocates nothing more and calls the volume full.
func explainWrite(err error, volume *uefi.Volume, size int64) error {
	if errors.Is(err, efi.VolumeFull) {
		if info, infoErr := volume.Info(); infoErr != nil || info.Free > size+info.BlockSize {
			err = efi.DeviceError
		}
	}
	return Explain(err)
}

// Explain puts a status of the file protocol into words. The result still
// matches the status. Other errors pass unchanged.
func Explain(err error) error {
	status, ok := errors.AsType[efi.Status](err)
	if !ok {
		return err
	}
	var words string
	switch status {
	case efi.NotFound:
		return diskError{fs.ErrNotExist, status}
	case efi.VolumeFull:
		return diskError{vfs.ErrFull, status}
	case efi.WriteProtected:
		words = "the volume is read-only"
	case efi.AccessDenied:
		words = "the file is read-only or in use"
	case efi.DeviceError:
		words = "the disk reported an error"
	case efi.VolumeCorrupted:
		words = "the file system is damaged"
	case efi.NoMedia, efi.MediaChanged:
		words = "the disk has been removed"
	case efi.OutOfResources:
		words = "the firmware is out of memory"
	case efi.WarnDeleteFailure:
		words = "the firmware could not delete it"
	default:
		words = "the firmware refused"
	}
	return diskError{errors.New(words + " (" + status.Error() + ")"), status}
}
