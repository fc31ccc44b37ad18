package uefi

import (
	"slices"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// Protocol returns the interface that a handle offers under a GUID. T is its
// layout, from package efi or the caller's own.
func Protocol[T any](handle efi.Handle, guid *efi.GUID) (*T, error) {
	var address uintptr
	err := check("HandleProtocol", runtime.Call(boot().HandleProtocol, uintptr(handle), uintptr(unsafe.Pointer(guid)), uintptr(unsafe.Pointer(&address))))
	if err != nil {
		return nil, err
	}
	return efi.At[T](address), nil
}

// Handles lists the handles that offer a protocol, or all handles for nil.
func Handles(guid *efi.GUID) ([]efi.Handle, error) {
	var search, count, buffer uintptr = efi.ByProtocol, 0, 0
	if guid == nil {
		search = efi.AllHandles
	}
	status := runtime.Call(boot().LocateHandleBuffer, search, uintptr(unsafe.Pointer(guid)), 0, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&buffer)))
	if status == efi.NotFound {
		return nil, nil
	}
	if err := check("LocateHandleBuffer", status); err != nil {
		return nil, err
	}
	defer freePool(buffer)
	return slices.Clone(efi.SliceAt[efi.Handle](buffer, count)), nil
}

// Install offers the interface at address, which must be in [Pages], on a
// handle; handle 0 makes a new one. The GUID must be a package-level variable.
// Running the cleanup withdraws it.
func Install(handle efi.Handle, guid *efi.GUID, address uintptr) (efi.Handle, *runtime.Cleanup, error) {
	status := runtime.Call(boot().InstallProtocolInterface, uintptr(unsafe.Pointer(&handle)), uintptr(unsafe.Pointer(guid)), efi.NativeInterface, address)
	if err := check("InstallProtocolInterface", status); err != nil {
		return 0, nil, err
	}
	return handle, runtime.AtExit(boot().UninstallProtocolInterface, uintptr(handle), uintptr(unsafe.Pointer(guid)), address), nil
}

// Uninstall withdraws a protocol that other code has installed.
func Uninstall[T any](handle efi.Handle, guid *efi.GUID, protocol *T) error {
	return check("UninstallProtocolInterface", runtime.Call(boot().UninstallProtocolInterface, uintptr(handle), uintptr(unsafe.Pointer(guid)), uintptr(unsafe.Pointer(protocol))))
}

// ConnectAll starts the drivers of every device. A fast boot leaves out all
// but the boot disk, and may leave out the keyboard.
func ConnectAll() error {
	const recursive = 1
	handles, err := Handles(nil)
	for _, handle := range handles {
		// Most handles are no device, or have no driver.
		runtime.Call(boot().ConnectController, uintptr(handle), 0, 0, recursive)
	}
	return err
}
