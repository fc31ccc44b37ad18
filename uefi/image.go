package uefi

import (
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// An Image is a program in memory that has not run yet.
type Image struct {
	Handle efi.Handle
	Loaded *efi.LoadedImage

	unload     *runtime.Cleanup
	options    *Pages
	parameters *runtime.Cleanup
}

// LoadImage loads a PE file that the caller has read. The path says where it
// came from, which is how the program finds its own volume.
//
// The status is efi.Unsupported or efi.LoadError for a file that is no image
// for this machine, and efi.AccessDenied or efi.SecurityViolation when Secure
// Boot refuses it.
func LoadImage(path DevicePath, file []byte) (*Image, error) {
	if len(file) == 0 { // The firmware would take that as an order to read the path.
		return nil, check("LoadImage", efi.LoadError)
	}
	var handle efi.Handle
	status := runtime.Call(boot().LoadImage, 0, uintptr(runtime.ImageHandle()), uintptr(unsafe.Pointer(&path.terminated()[0])),
		uintptr(unsafe.Pointer(&file[0])), uintptr(len(file)), uintptr(unsafe.Pointer(&handle)))
	if status == efi.SecurityViolation { // This alone comes with a live handle.
		runtime.Call(boot().UnloadImage, uintptr(handle))
	}
	if err := check("LoadImage", status); err != nil {
		return nil, err
	}
	return AdoptImage(handle)
}

// AdoptImage takes charge of an image that has been loaded but not started.
func AdoptImage(handle efi.Handle) (*Image, error) {
	image := &Image{Handle: handle, unload: runtime.AtExit(boot().UnloadImage, uintptr(handle))}
	var err error
	if image.Loaded, err = Protocol[efi.LoadedImage](handle, &efi.LoadedImageGUID); err != nil {
		image.Unload()
		return nil, err
	}
	return image, nil
}

// LoadImage reads and loads a program on the volume.
func (v *Volume) LoadImage(name string) (*Image, error) {
	file, err := v.ReadFile(name)
	if err != nil {
		return nil, err
	}
	image, err := LoadImage(v.Path.File(name), file)
	if err == nil {
		image.Loaded.DeviceHandle = v.Handle // Old firmware leaves it out.
	}
	return image, err
}

// IsDriver reports whether the image stays in memory after it has started.
func (i *Image) IsDriver() bool { return i.Loaded.ImageCodeType != efi.LoaderCode }

// SetCommandLine gives the program its load options, as text that ends with NUL.
func (i *Image) SetCommandLine(line string) error {
	units := Encode(line)
	return i.setOptions(Bytes(units), 2*len(units))
}

func (i *Image) setOptions(data []byte, size int) (err error) {
	i.releaseOptions()
	if i.options, err = Keep(data); err != nil {
		return err
	}
	i.Loaded.LoadOptions, i.Loaded.LoadOptionsSize = i.options.Address, uint32(size)
	return nil
}

func (i *Image) releaseOptions() {
	if i.parameters != nil {
		i.parameters.Run()
	}
	if i.options != nil {
		i.options.Free()
	}
}

// Start runs the program and returns its status, in which any value but
// efi.Success is a failure: C programs return 1 without the error bit. The
// firmware then unloads it, unless it is a driver that succeeded.
func (i *Image) Start() efi.Status {
	i.unload.Cancel()
	isDriver := i.IsDriver()
	var status efi.Status
	runtime.HandOver(func() { status = runtime.Call(boot().StartImage, uintptr(i.Handle), 0, 0) })
	if isDriver && !status.Failed() {
		i.Loaded.LoadOptions, i.Loaded.LoadOptionsSize = 0, 0
	}
	i.releaseOptions()
	DisableWatchdog() // Boot loaders arm it again.
	return status
}

// Unload drops an image that was never started. After Start it does nothing.
func (i *Image) Unload() {
	i.releaseOptions()
	i.unload.Run()
}
