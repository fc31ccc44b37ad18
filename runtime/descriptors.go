package runtime

// System code: the tables that send exceptions to handleTrap.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

// A gateDescriptor is one entry of the interrupt descriptor table.
type gateDescriptor struct {
	offsetLow, selector uint16
	stack, flags        uint8
	offsetMiddle        uint16
	offsetHigh, _       uint32
}

func (g *gateDescriptor) offset() uintptr {
	return uintptr(g.offsetLow) | uintptr(g.offsetMiddle)<<16 | uintptr(g.offsetHigh)<<32
}

func (g *gateDescriptor) setOffset(address uintptr) {
	g.offsetLow, g.offsetMiddle, g.offsetHigh = uint16(address), uint16(address>>16), uint32(address>>32)
}

// A taskDescriptor is the entry of the global descriptor table for a taskState.
type taskDescriptor struct {
	limit, baseLow                 uint16
	baseMiddle, flags, _, baseHigh uint8
	baseUpper, _                   uint32
}

func (t *taskDescriptor) base() uintptr {
	return uintptr(t.baseLow) | uintptr(t.baseMiddle)<<16 | uintptr(t.baseHigh)<<24 | uintptr(t.baseUpper)<<32
}

// taskState matters only for its stacks, which are not aligned.
type taskState struct {
	_      [9]uint32
	stacks [7][2]uint32
	_      [3]uint32
}

const (
	vectorCount    = 256
	firstInterrupt = 32

	interruptGateFlags = 0x8e
	availableTaskFlags = 0x89

	// EDK2 uses the first two of a task's seven stacks.
	trapStackNumber = 7
	trapStackSize   = 128 << 10
	// A tick, a system call while it is served, a page fault within that, and
	// one in the firmware that is asked for the page; then one for Abort.
	trapStackCount = 5
)

var (
	ownIDT, firmwareIDT, firmwareGDT descriptorTable
	firmwareHandlers                 [vectorCount]uintptr
	//lint:ignore U1000 The assembly reads it.
	hasXSave bool

	trapStacks        uintptr
	trapStackTop      uintptr // the stack of the next trap
	trapStackSlot     uintptr // where the task holds that
	firmwareTrapStack uintptr
)

type trapTables struct {
	idt  [vectorCount]gateDescriptor
	task taskState
	gdt  [0]byte // the firmware's, then a taskDescriptor
}

func vectorStubs() uintptr

// installTraps loads copies of the firmware's tables, which stay untouched.
func installTraps() {
	hasXSave = readCR4()&cr4XSave != 0
	storeIDT(&firmwareIDT)
	storeGDT(&firmwareGDT)
	gdtSize := (uintptr(firmwareGDT.limit) + wordSize) &^ (wordSize - 1)
	size := unsafe.Offsetof(trapTables{}.gdt) + gdtSize + unsafe.Sizeof(taskDescriptor{})
	tables := efi.At[trapTables](holdUntilExit(allocateZeroed(size), size))
	trapStacks = allocateUntilExit(trapStackCount * trapStackSize)
	trapStackTop = trapStacks + trapStackCount*trapStackSize

	if readTR() == 0 || uintptr(readTR()) >= gdtSize {
		tables.installTask(gdtSize)
	}
	var gdt descriptorTable
	storeGDT(&gdt)
	task := efi.At[taskState](efi.At[taskDescriptor](gdt.base + uintptr(readTR())).base())
	trapStackSlot = uintptr(unsafe.Pointer(&task.stacks[trapStackNumber-1]))
	firmwareTrapStack = *efi.At[uintptr](trapStackSlot)
	*efi.At[uintptr](trapStackSlot) = trapStackTop

	count := copy(tables.idt[:], efi.SliceAt[gateDescriptor](firmwareIDT.base, (uintptr(firmwareIDT.limit)+1)/unsafe.Sizeof(gateDescriptor{})))
	for vector := range uintptr(max(count, firstInterrupt)) {
		gate := &tables.idt[vector]
		firmwareHandlers[vector] = gate.offset()
		if vector < firstInterrupt {
			if vectorNames[vector] == "" {
				continue
			}
			gate.selector, gate.flags, gate.stack = readCS(), interruptGateFlags, trapStackNumber
		}
		gate.setOffset(vectorStubs() + vector*stubSize)
	}
	ownIDT.base, ownIDT.limit = uintptr(unsafe.Pointer(&tables.idt)), uint16(unsafe.Sizeof(tables.idt)-1)
	loadIDT(&ownIDT)
}

// installTask gives the processor a task, where the firmware runs without one.
// The task register cannot be emptied again, but nothing reads it once the
// firmware's own descriptor tables are back.
func (t *trapTables) installTask(gdtSize uintptr) {
	gdt := descriptorTable{base: uintptr(unsafe.Pointer(&t.gdt)), limit: uint16(gdtSize + unsafe.Sizeof(taskDescriptor{}) - 1)}
	copy(efi.SliceAt[byte](gdt.base, gdtSize), efi.SliceAt[byte](firmwareGDT.base, uintptr(firmwareGDT.limit)+1))
	task := uintptr(unsafe.Pointer(&t.task))
	*efi.At[taskDescriptor](gdt.base + gdtSize) = taskDescriptor{
		limit: uint16(unsafe.Sizeof(t.task) - 1), flags: availableTaskFlags,
		baseLow: uint16(task), baseMiddle: uint8(task >> 16), baseHigh: uint8(task >> 24), baseUpper: uint32(task >> 32),
	}
	loadGDT(&gdt)
	loadTR(uint16(gdtSize))
}

func removeTraps() {
	if ownIDT.base == 0 {
		return
	}
	loadIDT(&firmwareIDT)
	loadGDT(&firmwareGDT)
	*efi.At[uintptr](trapStackSlot) = firmwareTrapStack
}
