package uefi

import (
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// A PCIDevice is one function on a PCI bus.
type PCIDevice struct {
	Segment, Bus, Device, Function uintptr
	PCIHeader
}

// PCIHeader is the start of a function's configuration space.
type PCIHeader struct {
	VendorID, DeviceID, Command, Status  uint16
	Revision, Interface, SubClass, Class uint8
}

// PCIDevices lists the functions that the firmware has found.
func PCIDevices() ([]PCIDevice, error) {
	handles, err := Handles(&efi.PCIIOGUID)
	if err != nil {
		return nil, err
	}
	devices := make([]PCIDevice, len(handles))
	for i, handle := range handles {
		pci, err := Protocol[efi.PCIIO](handle, &efi.PCIIOGUID)
		if err != nil {
			return nil, err
		}
		d, this := &devices[i], uintptr(unsafe.Pointer(pci))
		if err := check("GetLocation", runtime.Call(pci.GetLocation, this, uintptr(unsafe.Pointer(&d.Segment)),
			uintptr(unsafe.Pointer(&d.Bus)), uintptr(unsafe.Pointer(&d.Device)), uintptr(unsafe.Pointer(&d.Function)))); err != nil {
			return nil, err
		}
		if err := check("Pci.Read", runtime.Call(pci.PCI.Read, this, efi.PCIWidthUint32, 0, unsafe.Sizeof(d.PCIHeader)/4, uintptr(unsafe.Pointer(&d.PCIHeader)))); err != nil {
			return nil, err
		}
	}
	return devices, nil
}
