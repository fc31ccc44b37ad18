package runtime

// System code, but for Exit: the way out.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

// Exit is os.Exit for a status of the full width.
func Exit(status efi.Status) {
	systemCall(sysExitStatus, uintptr(status), 0, 0)
}

func exit(status efi.Status) {
	flushConsole()
	for c := newestCleanup; c != nil; c = c.older {
		c.runInSystem()
	}
	if standalone && status != efi.Success {
		holdScreen()
	}
	leave(status)
}

// holdScreen keeps an error readable, as the firmware would clear it at once.
func holdScreen() {
	writeText("\nPress a key, or wait a minute, to return to the firmware.\n")
	for deadline := monotonic() + 60*second; monotonic() < deadline; sleep(keyboardPeriod) {
		if _, pressed := pollKey(); pressed {
			return
		}
	}
}

var fatalErrors int

// fatal ends the program without Go's help.
func fatal(message string, status efi.Status) {
	if fatalErrors++; fatalErrors > 1 { // The cleanups themselves are broken.
		leave(status)
	}
	writeText("\nfatal error: ")
	writeText(message)
	writeText("\n")
	exit(status)
}

func writeText(text string) {
	writeConsole(standardError, unsafe.Slice(unsafe.StringData(text), len(text)))
	flushConsole()
}

func leave(status efi.Status)

// shutDown undoes as much of boot as was done.
//
//lint:ignore U1000 The assembly calls it.
func shutDown() {
	stackEnd.remove()
	pageZero.remove()
	releaseBackEnd()
	removeTraps()
	stopClock()
	freeHeldBlocks()
}
