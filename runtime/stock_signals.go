//go:build !tamago

package runtime

// System code: a fault in Go is delivered as Linux's signal, so that it
// becomes an ordinary panic with a traceback.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	signalIllegal      = 4
	signalArithmetic   = 8
	signalSegmentation = 11
)

type signalAction struct{ handler, _, restorer, _ uintptr }

type signalStack struct {
	base  uintptr
	flags int32
	size  uintptr
}

// signalContext is the start of Linux's ucontext.
type signalContext struct {
	flags, link                          uintptr
	stack                                signalStack
	r8, r9, r10, r11, r12, r13, r14, r15 uintptr
	rdi, rsi, rbp, rbx, rdx, rax, rcx    uintptr
	rsp, rip, rflags                     uintptr
	_                                    [14]uintptr
}

type signalInfo struct {
	number, _, code int32
	address         uintptr
	_               [13]uintptr
}

type signalFrame struct {
	returnAddress uintptr
	context       signalContext
	info          signalInfo
}

// Go has the same handler for every signal.
var faultAction signalAction

func setSignalAction(signal, action uintptr) {
	if signal == signalSegmentation && action != 0 {
		faultAction = *efi.At[signalAction](action)
	}
}

func setSignalStack(stack, old uintptr) {
	const disabled = 2
	if old != 0 {
		*efi.At[signalStack](old) = signalStack{flags: disabled}
	}
	if stack != 0 {
		threads[currentThread].signalStack = *efi.At[signalStack](stack)
	}
}

func raisePanic(f *frame, vector uintptr) {
	stack := threads[currentThread].signalStack
	if faultAction.handler == 0 || stack.size == 0 || f.rsp-stack.base < stack.size {
		fatalTrap(f, vector)
	}
	// Code 1 is an unmapped address, an integer division and a bad opcode alike.
	info := signalInfo{number: signalIllegal, code: 1, address: f.rip}
	switch vector {
	case vectorDivide:
		info.number = signalArithmetic
	case vectorPageFault:
		info.number, info.address = signalSegmentation, faultAddress
	case vectorProtection:
		info.number, info.address = signalSegmentation, anyAddress
	}
	s := efi.At[signalFrame]((stack.base+stack.size-unsafe.Sizeof(signalFrame{}))&^15 - wordSize)
	*s = signalFrame{returnAddress: faultAction.restorer, info: info}
	s.context.copyRegisters(f, true)
	f.rip, f.rsp = faultAction.handler, uintptr(unsafe.Pointer(s))
	f.rdi, f.rsi, f.rdx = uintptr(info.number), uintptr(unsafe.Pointer(&s.info)), uintptr(unsafe.Pointer(&s.context))
}

func returnFromSignal(f *frame) { efi.At[signalContext](f.rsp).copyRegisters(f, false) }

func (c *signalContext) copyRegisters(f *frame, save bool) {
	for _, pair := range [...][2]*uintptr{
		{&c.r8, &f.r8},
		{&c.r9, &f.r9},
		{&c.r10, &f.r10},
		{&c.r11, &f.r11},
		{&c.r12, &f.r12},
		{&c.r13, &f.r13},
		{&c.r14, &f.r14},
		{&c.r15, &f.r15},
		{&c.rdi, &f.rdi},
		{&c.rsi, &f.rsi},
		{&c.rbp, &f.rbp},
		{&c.rbx, &f.rbx},
		{&c.rdx, &f.rdx},
		{&c.rax, &f.rax},
		{&c.rcx, &f.rcx},
		{&c.rsp, &f.rsp},
		{&c.rip, &f.rip},
		{&c.rflags, &f.rflags},
	} {
		if save {
			*pair[0] = *pair[1]
		} else {
			*pair[1] = *pair[0]
		}
	}
}
