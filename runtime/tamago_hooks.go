//go:build tamago

package runtime

// What package goos hands on from the TamaGo runtime.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

//go:linkname goArguments runtime.argslice
var goArguments []string

//go:linkname goEnvironment runtime.envs
var goEnvironment []string

//go:linkname tamagoPublishArguments
func tamagoPublishArguments() {
	goArguments = nil
	arguments.each(func(word []byte) { goArguments = append(goArguments, string(word)) })
	environment.each(func(word []byte) { goEnvironment = append(goEnvironment, string(word)) })
}

//go:linkname tamagoHeap
func tamagoHeap() (start, size uintptr) { return heapStart, heapSize }

// The runtime's own seed comes by the same hook as crypto/rand, but must not fail.
var seedIsNext bool

//go:linkname tamagoExpectSeed
func tamagoExpectSeed() { seedIsNext = true }

//go:linkname tamagoRandom
func tamagoRandom(out []byte) {
	if seedIsNext {
		seedIsNext = false
		weakSeed(out)
	} else if systemCall(sysGetrandom, uintptr(unsafe.Pointer(unsafe.SliceData(out))), uintptr(len(out)), 0) != uintptr(len(out)) {
		Exit(2) // as stock Go does
	}
}

//go:linkname tamagoNow
//go:nosplit
func tamagoNow() int64 { return wallClock() }

//go:linkname tamagoPrint
//go:nosplit
func tamagoPrint(c byte) { systemCall(sysWrite, standardError, uintptr(unsafe.Pointer(&c)), 1) }

//go:linkname tamagoExit
func tamagoExit(code int32) { Exit(efi.Status(code)) }

var idleForever int

//go:linkname tamagoIdle
func tamagoIdle(until int64) {
	if until != 0 {
		idleForever = 0
		systemCall(sysSleep, uintptr(max(until-wallClock(), 0)), 0, 0)
		return
	}
	// With no timer and no interrupts, only the collector's own goroutines can still wake.
	if idleForever++; idleForever == 100 {
		println("fatal error: all goroutines are asleep - deadlock!")
		Exit(2)
	}
}

type memoryFault uintptr

func (memoryFault) RuntimeError()   {}
func (m memoryFault) Addr() uintptr { return uintptr(m) }

func (memoryFault) Error() string {
	return "runtime error: invalid memory address or nil pointer dereference"
}

// TamaGo has no sigpanic. Under that name, tracebacks and the collector know
// that its caller did not stop at a call.
//
//go:linkname sigpanic runtime.sigpanic
func sigpanic() { panic(memoryFault(faultAddress)) }
