package runtime

// spendOne and runInSystem are system code.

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

	// See SetExpendable. System code cannot unlink, so it marks what it has run.
	expendable, spent bool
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
	return !c.spent
}

// SetExpendable says whether the cleanup, which frees memory, may be run early
// when Go's heap could not grow otherwise. It reports whether it is still to run.
func (c *Cleanup) SetExpendable(expendable bool) bool {
	c.expendable = expendable
	return !c.spent
}

// spendOne runs an expendable cleanup, if there is one.
func spendOne() bool {
	for c := newestCleanup; c != nil; c = c.older {
		if c.expendable && !c.spent {
			c.runInSystem()
			return true
		}
	}
	return false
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
	if c.spent {
		return
	}
	switch c.spent = true; {
	case c.place != nil:
		storeProtected(c.place, c.fn)
	case c.guard != nil:
		c.guard.remove()
	default:
		callFirmware(c.fn, c.args...)
	}
}
