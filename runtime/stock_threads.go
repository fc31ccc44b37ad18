//go:build !tamago

package runtime

// System code: threads, which take turns at system calls on the one processor.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

type threadState uint8

const (
	threadUnused threadState = iota
	threadReady
	threadBlocked
)

// A thread needs no vector registers, as Go keeps nothing there across a system call.
type thread struct {
	state    threadState
	waitsOn  uintptr // a futex, or 0
	deadline int64

	registers   registers
	rip, rsp    uintptr
	signalStack signalStack
}

const never = 1<<63 - 1

var (
	threads       [128]thread
	threadCount   int // no later entry is in use
	currentThread int
	nextDeadline  int64 // no blocked thread is due before this
)

func cloneThread(f *frame) {
	for id := range threads {
		if threads[id].state == threadUnused {
			t := thread{state: threadReady, registers: f.registers, rip: f.rip, rsp: f.rsi}
			t.registers.fs = f.r8
			threads[id], threadCount, nextDeadline = t, max(threadCount, id+1), 0
			f.rax = uintptr(id + 1)
			return
		}
	}
	f.rax = errAgain.result()
}

func exitThread(f *frame) {
	threads[currentThread].state = threadUnused
	switchThread(f)
}

func block(f *frame, futex uintptr, deadline int64) {
	t := &threads[currentThread]
	t.state, t.waitsOn, t.deadline = threadBlocked, futex, deadline
	switchThread(f)
}

func wake(futex uintptr) {
	for i := range threads[:threadCount] {
		if t := &threads[i]; t.state == threadBlocked && t.waitsOn == futex {
			t.state, nextDeadline = threadReady, 0
		}
	}
}

// futex wakes every waiter and reports no time-out: Go rechecks both itself.
func futex(f *frame) {
	const operationMask, wait = 0x7f, 0
	if f.rsi&operationMask != wait {
		wake(f.rdi)
	} else if *efi.At[uint32](f.rdi) == uint32(f.rdx) {
		block(f, f.rdi, efi.At[timespec](f.r10).deadline())
	}
}

func yieldIfDue(f *frame) {
	if monotonic() >= nextDeadline {
		switchThread(f)
	}
}

// switchThread puts the next thread that can run into the frame, and sleeps until there is one.
func switchThread(f *frame) {
	t := &threads[currentThread]
	t.registers, t.rip, t.rsp = f.registers, f.rip, f.rsp
	for {
		now, chosen := monotonic(), -1
		nextDeadline = never
		for step := 1; step <= threadCount; step++ {
			id := (currentThread + step) % threadCount
			switch t := &threads[id]; {
			case t.state == threadUnused:
			case t.state == threadBlocked && t.deadline > now:
				nextDeadline = min(nextDeadline, t.deadline)
			case chosen < 0:
				chosen = id
			default:
				nextDeadline = min(nextDeadline, now+timerPeriod)
			}
		}
		if chosen >= 0 {
			currentThread, t = chosen, &threads[chosen]
			t.state = threadReady
			f.registers, f.rip, f.rsp = t.registers, t.rip, t.rsp
			return
		}
		sleep(min(nextDeadline-now, second))
	}
}

// Go's timers sleep in its network poller, whose only descriptor here is the
// one that wakes it.
const pollerDescriptor, wakerDescriptor = 3, 4

type pollEvent [12]byte

var poller struct {
	event pollEvent
	woken bool
}

func poll(number uintptr, f *frame) {
	const wakerValueSize = 8
	switch number {
	case sysEpollCreate:
		f.rax = pollerDescriptor
	case sysEventfd:
		f.rax = wakerDescriptor
	case sysEpollCtl:
		if f.rdx != wakerDescriptor {
			f.rax = errBadDescriptor.result()
			return
		}
		poller.event = *efi.At[pollEvent](f.r10)
	case sysRead:
		poller.woken, f.rax = false, wakerValueSize
	case sysWrite:
		poller.woken, f.rax = true, wakerValueSize
		wake(uintptr(unsafe.Pointer(&poller)))
	case sysEpollPwait:
		switch timeout := int64(int32(f.r10)); {
		case poller.woken:
			*efi.At[pollEvent](f.rsi), f.rax = poller.event, 1
		case timeout > 0:
			block(f, uintptr(unsafe.Pointer(&poller)), monotonic()+timeout*millisecond)
		case timeout < 0:
			block(f, uintptr(unsafe.Pointer(&poller)), never)
		}
	}
}
