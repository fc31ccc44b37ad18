package runtime

// System code: the start-up.

import (
	goruntime "runtime"
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	// The firmware promises only 128 KiB, and children run on this one too.
	firmwareStackSize = 1 << 20
	bootStackSize     = 256 << 10
)

var (
	imageHandle efi.Handle
	systemTable uintptr
	loadedImage uintptr
	standalone  bool

	// See SYSTEM_FS. The goroutine is larger than any field that compiled code reads.
	//lint:ignore U1000 The assembly reads it.
	systemTLS [2]uintptr
	//lint:ignore U1000 The assembly reads it.
	systemGoroutine [16]uintptr
)

// ImageHandle is the handle of the running application.
func ImageHandle() efi.Handle { return imageHandle }

// SystemTable is the table that the application was started with.
func SystemTable() *efi.SystemTable { return efi.At[efi.SystemTable](systemTable) }

// LoadedImage describes the running application.
func LoadedImage() *efi.LoadedImage { return efi.At[efi.LoadedImage](loadedImage) }

// Standalone reports whether the firmware itself started the application, so
// that no shell or parent is there to return to.
func Standalone() bool { return standalone }

func bootServices() *efi.BootServices { return SystemTable().BootServices }

func inOwnImage(address uintptr) bool {
	return address-LoadedImage().ImageBase < LoadedImage().ImageSize
}

// boot prepares the machine, and returns the stack on which Go starts.
//
//lint:ignore U1000 The assembly calls it.
func boot(image efi.Handle, table uintptr) (stack uintptr) {
	imageHandle, systemTable = image, table
	loadedImage = handleProtocol(image, &efi.LoadedImageGUID)
	standalone = startedByFirmware()
	openConsole()
	// The boot manager allows five minutes. Firmware that has no watchdog fails this.
	callFirmware(bootServices().SetWatchdogTimer, 0, 0, 0, 0)
	startClock()
	collectArguments()
	stackEnd.address = allocateUntilExit(firmwareStackSize)
	firmwareSP = stackEnd.address + firmwareStackSize
	installTraps()
	pageZero.install()
	stackEnd.install()
	// Go would profile its first allocation, before it learns that nobody wants that.
	goruntime.MemProfileRate = 0
	stack = prepareBackEnd()
	currentSide = sideGo
	return stack
}

func startedByFirmware() bool {
	if handleProtocol(imageHandle, &efi.ShellParametersGUID) != 0 {
		return false
	}
	address := handleProtocol(LoadedImage().ParentHandle, &efi.LoadedImageGUID)
	if address == 0 {
		return true
	}
	parent := efi.At[efi.LoadedImage](address)
	if parent.ImageCodeType != efi.LoaderCode {
		return true
	}
	// The firmware's boot menu is an application too, but one stored in flash.
	node := efi.At[efi.DevicePathNode](parent.FilePath)
	return node != nil && node.Type == efi.MediaDevicePath && node.SubType == efi.MediaFirmwareFile
}

// handleProtocol returns 0 if the handle lacks the protocol.
func handleProtocol(handle efi.Handle, protocol *efi.GUID) (address uintptr) {
	if callFirmware(bootServices().HandleProtocol, uintptr(handle), uintptr(unsafe.Pointer(protocol)), uintptr(unsafe.Pointer(&address))).Failed() {
		return 0
	}
	return address
}
