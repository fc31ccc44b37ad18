package runtime

// System code: the first look at every exception.

import (
	"strconv"
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	vectorDivide = 0
	vectorDebug  = 1
	// Nothing else raises the overflow exception in 64-bit mode.
	vectorSystemCall    = 4
	vectorInvalidOpcode = 6
	vectorProtection    = 13
	vectorPageFault     = 14
)

// vectorNames lists the exceptions that are handled here. The others, such as
// NMI and machine check, stay with the firmware.
var vectorNames = [firstInterrupt]string{
	vectorDivide:        "division error",
	vectorDebug:         "debug trap",
	3:                   "breakpoint",
	vectorSystemCall:    "overflow trap",
	vectorInvalidOpcode: "invalid opcode",
	8:                   "double fault",
	11:                  "segment not present",
	12:                  "stack fault",
	vectorProtection:    "general protection fault",
	vectorPageFault:     "page fault",
	16:                  "floating-point error",
	19:                  "SIMD floating-point error",
}

// faultAddress is CR2 as of the latest fault that system code did not resolve.
var faultAddress uintptr

// handleTrap reports whether Go must look at the trap before its code resumes.
//
//lint:ignore U1000 The assembly calls it.
func handleTrap(f *frame) (forGo bool) {
	vector, address := f.number(vectorStubs()), readCR2()
	switch vector {
	case vectorSystemCall:
		if f.side == sideGo {
			handleSystemCall(f)
			return false
		}
	case vectorDebug:
		f.rflags &^= flagTrap
		return f.side == sideFirmware && f.rip-watchedStart < watchedSize
	case vectorPageFault:
		if backHeap(address) {
			return false
		}
		// Firmware and children have always been able to read page zero.
		if address < efi.PageSize && !inOwnImage(f.rip) && pageZero.setOpen(true) {
			return false
		}
	}
	faultAddress = address
	switch f.side {
	case sideGo:
		raisePanic(f, vector)
	case sideSystem:
		fatalTrap(f, vector)
	}
	return f.side == sideFirmware
}

// fatalTrap ends the program over a fault that cannot become a panic.
func fatalTrap(f *frame, vector uintptr) {
	var text [128]byte
	message, pc := append(text[:0], vectorNames[vector]...), f.rip
	if vector == vectorPageFault {
		message = strconv.AppendUint(append(message, " on address 0x"...), uint64(faultAddress), 16)
	}
	if inOwnImage(pc) {
		message, pc = append(message, " at offset 0x"...), pc-LoadedImage().ImageBase
	} else {
		message = append(message, " in the firmware at 0x"...)
	}
	message = strconv.AppendUint(message, uint64(pc), 16)
	fatal(unsafe.String(&text[0], len(message)), efi.Aborted)
}
