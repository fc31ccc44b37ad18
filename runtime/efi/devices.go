package efi

// RNG is the firmware's source of entropy.
type RNG struct {
	GetInfo, GetRNG Func
}

// Access is a pair of functions for one address space of a PCI device.
type Access struct {
	Read, Write Func
}

// PCIIO is one PCI function, as far as reading its identity needs.
type PCIIO struct {
	PollMem, PollIO                                        Func
	Mem, IO, PCI                                           Access
	CopyMem, Map, Unmap, AllocateBuffer, FreeBuffer, Flush Func
	GetLocation                                            Func
}

// PCIWidthUint32 makes [PCIIO] transfer 32 bits at a time.
const PCIWidthUint32 = 2

var (
	RNGGUID   = GUID{0x3152bca5, 0xeade, 0x433d, [8]byte{0x86, 0x2e, 0xc0, 0x1c, 0xdc, 0x29, 0x1f, 0x44}}
	PCIIOGUID = GUID{0x4cf5b200, 0x68b8, 0x4ca5, [8]byte{0x9e, 0xec, 0xb2, 0x3e, 0x3f, 0x50, 0x02, 0x9a}}
)
