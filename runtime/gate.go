package runtime

import (
	goruntime "runtime"
	"unsafe"

	"efiloader/runtime/efi"
)

// A side says whose code has the processor.
type side uintptr

const (
	sideSystem side = iota
	sideGo
	sideFirmware // within a Call, so a child image too
)

// The gate's state, which the assembly shares.
var (
	//lint:ignore U1000 The assembly reads it.
	currentSide side
	firmwareSP  uintptr // where the next Call builds its frame
	//lint:ignore U1000 The assembly reads it.
	goSP, goBP, goFS uintptr // where Go continues when the firmware returns or calls back

	//lint:ignore U1000 The assembly reads it.
	notReady = efi.NotReady
)

// A frame is the state of code that trapped or called back, on its own stack.
// Its vector registers lie below it.
type frame struct {
	idt       descriptorTable
	trapStack uintptr
	side      side
	registers
	stub, errorCode uintptr // stub is the address after the entry stub that was taken
	rip, cs, rflags uintptr
	rsp, ss         uintptr
}

type registers struct {
	fs                                   uintptr
	r15, r14, r13, r12, r11, r10, r9, r8 uintptr
	rdi, rsi, rbp, rbx, rdx, rcx, rax    uintptr
}

const (
	stubSize     = 8
	stubCallSize = 5

	vectorFeatures = 0xe7 // x87, SSE, AVX and AVX-512
	vectorAreaSize = 2752
	belowFrame     = vectorAreaSize + 128

	homeAreaSize = 32
)

// number is the index of the entry stub that was taken, within its table.
func (f *frame) number(table uintptr) uintptr { return (f.stub - table) / stubSize }

// Call calls fn with the Microsoft convention and returns its result.
//
// Write a pointer as uintptr(unsafe.Pointer(p)) in the argument list itself,
// which keeps *p in place until Call returns. Go's addresses are not physical:
// memory that the firmware keeps, or gives to a device, must come from the
// firmware.
//
//go:uintptrescapes
func Call(fn efi.Func, args ...uintptr) efi.Status {
	result, request := enterFirmware(fn, args)
	for request != nil {
		serve(request)
		result, request = resumeFirmware(request)
	}
	guardPageZero()
	return result
}

// serve runs the Go code that a suspended caller asked for.
func serve(f *frame) {
	outer, below := firmwareSP, uintptr(unsafe.Pointer(f))-belowFrame
	firmwareSP = below
	guardPageZero()
	if n := f.number(callbackStubs()); n < maxCallbacks {
		f.rax = uintptr(callbacks[n]((*Caller)(f)))
	} else {
		serveTrap(f)
	}
	// Callers resume innermost first, whichever goroutines serve them.
	for firmwareSP != below {
		goruntime.Gosched()
	}
	firmwareSP = outer
}

//go:noescape
func enterFirmware(fn efi.Func, args []uintptr) (result efi.Status, request *frame)

func resumeFirmware(suspended *frame) (result efi.Status, request *frame)

// callFirmware is Call for system code, whose stack is large and stays put.
//
//go:noescape
func callFirmware(fn efi.Func, args ...uintptr) efi.Status

func callbackStubs() uintptr

// failedAbort is the address of an invalid instruction.
func failedAbort() uintptr

const maxCallbacks = 256

var (
	callbacks     [maxCallbacks]Callback
	callbackCount uintptr
)

// A Callback is Go code that firmware or a child image calls. It may
// allocate, block and use [Call], but must not panic. It is reached only while
// a Call is pending, so it must never be the notify function of an event that
// the firmware can signal after the program has ended.
type Callback func(*Caller) efi.Status

// NewCallback returns an address at which to call fn. A program can make 256.
func NewCallback(fn Callback) efi.Func {
	n := callbackCount
	if n == maxCallbacks {
		panic("runtime: too many callbacks")
	}
	callbacks[n] = fn
	callbackCount++
	return efi.Func(callbackStubs() + n*stubSize)
}

// A Caller is suspended code that is waiting for Go.
type Caller frame

// Arg returns an argument of the call, counted from 0.
func (c *Caller) Arg(n uintptr) uintptr {
	if inRegisters := [...]uintptr{c.rcx, c.rdx, c.r8, c.r9}; n < uintptr(len(inRegisters)) {
		return inRegisters[n]
	}
	return *efi.At[uintptr](c.rsp + n*wordSize)
}

// PC is the address at which the caller continues.
func (c *Caller) PC() uintptr { return c.rip }

// Abort makes the caller exit the running image, whose handle must be given,
// in place of continuing. StartImage then returns status. If that image is not
// the running one, a [Fault] with AbortFailed follows.
func (c *Caller) Abort(image efi.Handle, status efi.Status) {
	// The firmware insists on the priority that the image was started at.
	Call(bootServices().RaiseTPL, efi.TPLHighLevel)
	Call(bootServices().RestoreTPL, efi.TPLApplication)
	c.rip = uintptr(bootServices().Exit)
	c.rcx, c.rdx, c.r8, c.r9 = uintptr(image), uintptr(status), 0, 0
	// The caller's own stack pointer may be what went wrong.
	c.rsp = trapStacks + trapStackSize - homeAreaSize - wordSize
	*efi.At[uintptr](c.rsp) = failedAbort()
	c.rflags = c.rflags&^(flagTrap|flagDirection) | flagInterrupt
}

const wordSize = unsafe.Sizeof(uintptr(0))
