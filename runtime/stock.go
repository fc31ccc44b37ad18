//go:build !tamago

package runtime

// System code: the back end for stock Go, which takes itself to be on Linux.
// The build turns each of its SYSCALL instructions into a trap.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

// prepareBackEnd returns a stack that holds what Linux gives a new process.
func prepareBackEnd() (stack uintptr) {
	const auxPageSize, auxRandom, fixedWords = 6, 25, 9
	mapHeapWindow()
	threads[0].state, threadCount = threadReady, 1

	// No word is shorter than its NUL, so this is enough for a pointer to each.
	count := arguments.size + environment.size + fixedWords
	stack = allocateUntilExit(bootStackSize+count*wordSize) + bootStackSize
	words := efi.SliceAt[uintptr](stack, count)[:1]
	add := func(word []byte) { words = append(words, uintptr(unsafe.Pointer(unsafe.SliceData(word)))) }
	arguments.each(add)
	words[0] = uintptr(len(words) - 1)
	words = append(words, 0)
	environment.each(add)
	weakSeed(startSeed[:])
	_ = append(words, 0, auxPageSize, efi.PageSize, auxRandom, uintptr(unsafe.Pointer(&startSeed)), 0, 0)
	return stack
}

var startSeed [16]byte

func releaseBackEnd() { unmapHeapWindow() }

// The further system calls that stock Go needs.
const (
	sysClose        = 3
	sysMmap         = 9
	sysMunmap       = 11
	sysSigaction    = 13
	sysSigprocmask  = 14
	sysSigreturn    = 15
	sysYield        = 24
	sysMadvise      = 28
	sysNanosleep    = 35
	sysGetpid       = 39
	sysClone        = 56
	sysExitThread   = 60
	sysFcntl        = 72
	sysSigaltstack  = 131
	sysArchPrctl    = 158
	sysGettid       = 186
	sysFutex        = 202
	sysClockGettime = 228
	sysEpollCtl     = 233
	sysOpenat       = 257
	sysEpollPwait   = 281
	sysEventfd      = 290
	sysEpollCreate  = 291
)

// handleSystemCall may leave another thread in the frame.
func handleSystemCall(f *frame) {
	number := f.rax
	f.rax = 0
	switch number {
	case sysClockGettime:
		const realTime = 0
		now := monotonic()
		if f.rdi == realTime {
			now = wallClock()
		}
		*efi.At[timespec](f.rsi) = timespec{now / second, now % second}
		// Nothing else lets the monitor thread run, and so preempt a busy goroutine.
		yieldIfDue(f)
	case sysFutex:
		futex(f)
	case sysNanosleep:
		block(f, 0, efi.At[timespec](f.rdi).deadline())
	case sysYield:
		switchThread(f)
	case sysClone:
		cloneThread(f)
	case sysExitThread:
		exitThread(f)
	case sysGettid, sysGetpid:
		f.rax = uintptr(currentThread + 1)
	case sysArchPrctl:
		f.fs = f.rsi
	case sysMmap:
		f.rax = reserveHeap(f.rdi, f.rsi, f.r10)
	case sysMunmap:
		discardHeap(f.rdi, f.rsi)
	case sysMadvise:
		const dontNeed = 4
		if f.rsi != 0 && f.rdx == dontNeed {
			discardHeap(f.rdi, f.rsi)
		}
	case sysSigaction:
		setSignalAction(f.rdi, f.rsi)
	case sysSigaltstack:
		setSignalStack(f.rdi, f.rsi)
	case sysSigreturn:
		returnFromSignal(f)
	case sysEpollCreate, sysEventfd, sysEpollCtl, sysEpollPwait:
		poll(number, f)
	case sysOpenat:
		f.rax = errNoEntry.result()
	case sysClose, sysSigprocmask, sysFcntl:
	case sysRead, sysWrite:
		if f.rdi == wakerDescriptor {
			poll(number, f)
			return
		}
		fallthrough
	default:
		if f.rax = sharedSystemCall(number, f.rdi, f.rsi, f.rdx); f.rax == errAgain.result() {
			const trapInstructionSize = 2
			f.rax, f.rip = number, f.rip-trapInstructionSize
			block(f, 0, monotonic()+keyboardPeriod)
		}
	}
}

type timespec struct{ seconds, nanoseconds int64 }

func (t *timespec) deadline() int64 {
	if t == nil || t.seconds > never/second/2 {
		return never
	}
	return monotonic() + t.seconds*second + t.nanoseconds
}
