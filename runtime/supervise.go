package runtime

import (
	"strconv"

	"efiloader/runtime/efi"
)

// A Fault is a processor exception in a child image or in the firmware.
type Fault struct {
	Name    string  // such as "invalid opcode"
	PC      uintptr // the instruction
	Address uintptr // the memory that it wanted, if HasAddress
	// HasAddress is true for a page fault.
	HasAddress bool
	// AbortFailed means that there is no new fault, but [Caller.Abort] named the wrong image.
	AbortFailed bool
}

func (f Fault) Error() string {
	if f.HasAddress {
		return f.Name + " on address 0x" + strconv.FormatUint(uint64(f.Address), 16)
	}
	return f.Name
}

// In describes the fault with its place in an image.
func (f Fault) In(image *efi.LoadedImage) string {
	if offset := f.PC - image.ImageBase; offset < image.ImageSize {
		return f.Error() + " at offset 0x" + strconv.FormatUint(uint64(offset), 16) + " of its image"
	}
	return f.Error() + " at 0x" + strconv.FormatUint(uint64(f.PC), 16) + ", outside its image"
}

// A Supervisor looks after a running child image.
type Supervisor struct {
	// Fault is called for an exception, and reports whether it has used
	// [Caller.Abort]. If not, the program ends.
	Fault func(*Caller, Fault) (aborted bool)

	// Tick, if set, is called after each timer interrupt that finds the
	// child running code in the Size bytes at Start. It may use [Caller.Abort].
	Tick        func(*Caller)
	Start, Size uintptr
}

var (
	supervisor                *Supervisor
	watchedStart, watchedSize uintptr
)

// Run calls start, which starts the child, with s in charge.
func (s *Supervisor) Run(start func()) {
	defer supervise(supervisor)
	supervise(s)
	start()
}

// HandOver calls start, which starts a child, with page zero mapped as the
// firmware left it: an operating system's loader may touch it after replacing
// our exception handlers. A child that gets ticks never does that.
func HandOver(start func()) {
	defer guardPageZero()
	defer func(held bool) { pageZeroHeldOpen = held }(pageZeroHeldOpen)
	if pageZeroHeldOpen = watchedSize == 0; pageZeroHeldOpen {
		pageZero.setOpen(true)
	}
	start()
}

func supervise(s *Supervisor) {
	supervisor, watchedSize = s, 0
	if s != nil && s.Tick != nil {
		watchedStart, watchedSize = s.Start, s.Size
	}
}

// serveTrap handles an exception that happened within a Call.
func serveTrap(f *frame) {
	vector := f.number(vectorStubs())
	if vector == vectorDebug {
		supervisor.Tick((*Caller)(f))
		return
	}
	fault := Fault{vectorNames[vector], f.rip, faultAddress, vector == vectorPageFault, f.rip == failedAbort()}
	if supervisor == nil || !supervisor.Fault((*Caller)(f), fault) {
		println("fatal error: the firmware failed:", fault.Error(), "at 0x"+strconv.FormatUint(uint64(f.rip), 16))
		Exit(efi.Aborted)
	}
}
