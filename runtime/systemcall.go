package runtime

// System code: the system calls of both back ends, by Linux's numbers.

import "efiloader/runtime/efi"

const (
	sysRead      = 0
	sysWrite     = 1
	sysExit      = 231
	sysGetrandom = 318
)

// Our own.
const (
	sysExitStatus = 1<<16 + iota // sysExit takes only 32 bits
	sysSleep
	sysGuard
	sysCleanup
)

type errno uintptr

const (
	errNoEntry       errno = 2
	errBadDescriptor errno = 9
	errAgain         errno = 11
	errNoMemory      errno = 12
	errNoDevice      errno = 19
	errNoSystemCall  errno = 38
)

func (e errno) result() uintptr { return uintptr(-e) }

// systemCall enters system code from Go.
func systemCall(number, a, b, c uintptr) uintptr

func sharedSystemCall(number, a, b, c uintptr) uintptr {
	switch number {
	case sysRead:
		if a != standardInput {
			return errBadDescriptor.result()
		}
		if count, ready := readInput(efi.SliceAt[byte](b, c)); ready {
			return uintptr(count)
		}
		return errAgain.result()
	case sysWrite:
		if a != standardOutput && a != standardError {
			return errBadDescriptor.result()
		}
		writeConsole(a, efi.SliceAt[byte](b, c))
		flushConsole()
		return c
	case sysGetrandom:
		if !readEntropy(efi.SliceAt[byte](a, b)) {
			return errNoDevice.result()
		}
		return b
	case sysSleep:
		sleep(int64(a))
		return 0
	case sysGuard:
		efi.At[pageGuard](a).install()
		return 0
	case sysCleanup:
		efi.At[Cleanup](a).runInSystem()
		return 0
	case sysExit:
		exit(efi.Status(int32(a)))
	case sysExitStatus:
		exit(efi.Status(a))
	}
	return errNoSystemCall.result()
}
