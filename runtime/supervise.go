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
}

func (f Fault) Error() string {
	if f.HasAddress {
		return f.Name + " on address 0x" + strconv.FormatUint(uint64(f.Address), 16)
	}
	return f.Name
}

// A Supervisor looks after a running child image.
type Supervisor struct {
	// Fault is called for an exception, and must use [Caller.Abort].
	Fault func(*Caller, Fault)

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
	// An operating system's loader may touch page zero after it has replaced
	// our exception handlers. A child that we watch never does.
	defer func(held bool) { pageZeroHeldOpen = held }(pageZeroHeldOpen)
	if pageZeroHeldOpen = s.Tick == nil; pageZeroHeldOpen {
		openPageZero()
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
	fault := Fault{vectorNames[vector], f.rip, faultAddress, vector == vectorPageFault}
	if supervisor == nil {
		println("fatal error: the firmware failed:", fault.Error(), "at 0x"+strconv.FormatUint(uint64(f.rip), 16))
		Exit(efi.Aborted)
	}
	supervisor.Fault((*Caller)(f), fault)
}
