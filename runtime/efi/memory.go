package efi

import "strconv"

// An AllocateType says where AllocatePages may look.
type AllocateType uint32

const (
	AllocateAnyPages AllocateType = iota
	AllocateMaxAddress
	AllocateAddress
)

// A MemoryType says what a range of memory is used for.
type MemoryType uint32

const (
	ReservedMemory MemoryType = iota
	LoaderCode
	LoaderData
	BootServicesCode
	BootServicesData
	RuntimeServicesCode
	RuntimeServicesData
	ConventionalMemory
	UnusableMemory
	ACPIReclaimMemory
	ACPIMemoryNVS
	MemoryMappedIO
	MemoryMappedIOPortSpace
	PalCode
	PersistentMemory
	UnacceptedMemory
)

var memoryTypeNames = [...]string{
	"reserved", "loader code", "loader data", "boot code", "boot data", "runtime code", "runtime data", "free",
	"unusable", "ACPI reclaim", "ACPI NVS", "I/O", "I/O ports", "PAL code", "persistent", "unaccepted",
}

func (t MemoryType) String() string {
	if int(t) < len(memoryTypeNames) {
		return memoryTypeNames[t]
	}
	return "type 0x" + strconv.FormatUint(uint64(t), 16)
}

// A MemoryDescriptor is one range of the memory map.
type MemoryDescriptor struct {
	Type          MemoryType
	PhysicalStart uintptr
	VirtualStart  uintptr
	NumberOfPages uintptr
	Attribute     uint64
}
