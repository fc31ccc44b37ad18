package runtime

// A descriptorTable is the operand of LIDT and LGDT, which starts at limit.
type descriptorTable struct {
	_     [3]uint16
	limit uint16
	base  uintptr
}

const (
	cr0WriteProtect = 1 << 16
	cr4FiveLevels   = 1 << 12
	cr4XSave        = 1 << 18

	//lint:ignore U1000 The assembly reads it.
	msrFSBase = 0xc0000100

	flagTrap      = 1 << 8
	flagInterrupt = 1 << 9
	flagDirection = 1 << 10
)

func readCR0() uintptr
func writeCR0(value uintptr)
func readCR2() uintptr
func readCR3() uintptr
func writeCR3(value uintptr)
func readCR4() uintptr
func invalidatePage(address uintptr)
func readTSC() uint64
func readCS() uint16
func readTR() uint16
func loadTR(selector uint16)

//go:noescape
func storeIDT(table *descriptorTable)

//go:noescape
func loadIDT(table *descriptorTable)

//go:noescape
func storeGDT(table *descriptorTable)

//go:noescape
func loadGDT(table *descriptorTable)

func readRandom() (value uint64, ok bool)

// CPUID runs the instruction of that name, with sub-leaf 0.
func CPUID(leaf uint32) (eax, ebx, ecx, edx uint32)

// storeProtected writes to a table that the firmware may have made read-only.
func storeProtected[T any](place *T, value T) {
	cr0 := readCR0()
	writeCR0(cr0 &^ cr0WriteProtect)
	*place = value
	writeCR0(cr0)
}
