package runtime

// System code, but for the exported functions: the way out.

import (
	goruntime "runtime"
	"sync"
	"unsafe"

	"efiloader/runtime/efi"
)

// A Cleanup undoes something that must not outlive the program, since the
// firmware takes back nothing but the image itself.
type Cleanup struct {
	older, newer *Cleanup
	fn           efi.Func
	args         []uintptr
	place        *efi.Func  // if set, fn is put back here in place of being called
	guard        *pageGuard // if set, this is removed in place of a call
}

var (
	cleanupLock   sync.Mutex
	newestCleanup *Cleanup
)

// AtExit arranges for a firmware call when the program ends, however it ends.
// The newest runs first. No argument may point to memory that Go could free.
func AtExit(fn efi.Func, args ...uintptr) *Cleanup {
	return register(&Cleanup{fn: fn, args: args})
}

// Patch replaces a function in a table of the firmware's until the cleanup runs.
func Patch(place *efi.Func, fn efi.Func) *Cleanup {
	c := register(&Cleanup{fn: *place, place: place})
	storeProtected(place, fn)
	return c
}

// Guard makes any use of the page at address a fault, until the cleanup runs.
// That must be before the page is freed.
func Guard(address uintptr) *Cleanup {
	c := register(&Cleanup{guard: &pageGuard{address: address}})
	systemCall(sysGuard, uintptr(unsafe.Pointer(c.guard)), 0, 0)
	return c
}

func register(c *Cleanup) *Cleanup {
	cleanupLock.Lock()
	defer cleanupLock.Unlock()
	if c.older = newestCleanup; c.older != nil {
		c.older.newer = c
	}
	newestCleanup = c
	return c
}

// Cancel forgets the cleanup, and reports whether it was still to run.
func (c *Cleanup) Cancel() bool {
	cleanupLock.Lock()
	defer cleanupLock.Unlock()
	switch {
	case c.newer != nil:
		c.newer.older = c.older
	case newestCleanup == c:
		newestCleanup = c.older
	default:
		return false
	}
	if c.older != nil {
		c.older.newer = c.newer
	}
	c.older, c.newer = nil, nil
	return true
}

// Run does the cleanup now, unless it has been run or cancelled.
func (c *Cleanup) Run() efi.Status {
	if !c.Cancel() {
		return efi.Success
	}
	if c.place == nil && c.guard == nil {
		return Call(c.fn, c.args...)
	}
	systemCall(sysCleanup, uintptr(unsafe.Pointer(c)), 0, 0)
	goruntime.KeepAlive(c)
	return efi.Success
}

func (c *Cleanup) runInSystem() {
	switch {
	case c.place != nil:
		storeProtected(c.place, c.fn)
	case c.guard != nil:
		c.guard.remove()
	default:
		callFirmware(c.fn, c.args...)
	}
}

// Exit is os.Exit for a status of the full width.
func Exit(status efi.Status) {
	systemCall(sysExitStatus, uintptr(status), 0, 0)
}

var exiting bool

func exit(status efi.Status) {
	flushConsole()
	if !exiting { // A fault in a cleanup comes back here.
		exiting = true
		for c := newestCleanup; c != nil; c = c.older {
			c.runInSystem()
		}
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

// fatal ends the program without Go's help.
func fatal(message string, status efi.Status) {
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
func shutDown() {
	pageZero.remove()
	releaseBackEnd()
	removeTraps()
	stopClock()
	freeHeldBlocks()
}
