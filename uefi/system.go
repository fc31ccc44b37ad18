package uefi

import (
	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// DisableWatchdog stops the timer that resets the machine. Every program
// starts with it off. Firmware that refuses has none.
func DisableWatchdog() { runtime.Call(boot().SetWatchdogTimer, 0, 0, 0, 0) }

// Reset restarts or powers off the machine. Close written files first. It
// returns only if the firmware cannot do that.
func Reset(how efi.ResetType) error {
	runtime.Call(services().ResetSystem, uintptr(how), uintptr(efi.Success), 0, 0)
	return check("ResetSystem", efi.Unsupported)
}

// Vendor is the maker of the firmware.
func Vendor() string { return Decode(efi.StringAt(runtime.SystemTable().FirmwareVendor)) }

// SecureBoot reports whether the firmware starts only signed images.
func SecureBoot() bool {
	v, err := ReadVariable(VariableName{efi.GlobalVariables, "SecureBoot"})
	return err == nil && len(v.Data) == 1 && v.Data[0] == 1
}
