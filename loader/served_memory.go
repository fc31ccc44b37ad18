package loader

import (
	"errors"
	"math/bits"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// Small pool blocks come in classes of powers of two, and hotAllocatePool and
// hotFreePool hand them out and take them back without entering Go.
const (
	smallestBlock = 32
	largestBlock  = 64 << 10
	classCount    = 16

	// M2libc writes a little past its blocks, which EDK2's pool forgives.
	blockSlack = 112

	runSize   = 256 << 10
	chunkSize = 4 << 20
)

// A sizeClass holds the blocks of one size. Each class has runs of memory to
// itself, which keeps M2libc's lists of small nodes close together.
type sizeClass struct {
	free      uintptr // the block freed last
	next, end uintptr // the blocks of the present run that were never used
	stride    uintptr
}

// A blockHeader lies before each small block.
type blockHeader struct {
	class uintptr
	// For a block in use, its address XOR currentPool; for a free one, the next.
	check uintptr
}

const headerSize = unsafe.Sizeof(blockHeader{})

// currentPool is the address of the running child's classes.
var currentPool uintptr

// childMemory is all that one child has allocated.
type childMemory struct {
	classes [classCount]sizeClass
	chunks  []*uefi.Pages
	unused  uintptr // of the last chunk
	large   map[uintptr]*largeBlock
}

// A largeBlock has pages of its own.
type largeBlock struct {
	pages  *uefi.Pages
	size   uintptr
	banked bool
	guards []*runtime.Cleanup
}

// Two of stage0's programs leave their memory. cc_amd64 puts its stack at the
// start of its 64 MiB of pool, from where it grows down by 2.5 MiB, and M2 runs
// 47 MiB past the end of its 64 MiB of pages. So large blocks get margins, and
// the largest a guard page beyond each, which turns going further into a fault.
const (
	marginsFrom = 1 << 20
	guardsFrom  = 16 << 20
)

func poolMargins(size uintptr) (below, above uintptr) {
	if size < marginsFrom {
		return efi.PageSize, blockSlack
	}
	return min(size/8, 8<<20), efi.PageSize
}

func pageMargins(size uintptr) (below, above uintptr) {
	if size < marginsFrom {
		return 0, 0
	}
	return efi.PageSize, min(size, 64<<20)
}

// allocateLarge returns 0 if there is no memory.
func (c *child) allocateLarge(kind efi.MemoryType, size, limit uintptr, margins func(uintptr) (uintptr, uintptr)) uintptr {
	const impossible = 1 << 56
	below, above := margins(size)
	if size >= guardsFrom {
		below, above = below+efi.PageSize, above+efi.PageSize
	}
	below = efi.Pages(below) * efi.PageSize
	total := below + efi.Pages(min(size, impossible)+above)*efi.PageSize
	block := &largeBlock{size: size, banked: isData(kind) && limit >= uefi.Below4GiB}
	if block.banked {
		block.pages = c.memoryBank().take(total)
	}
	// Only a block far larger than M0's may go above 4 GiB.
	if !block.banked || block.pages == nil && size > 256<<20 {
		block.pages, block.banked = c.memoryBank().allocate(kind, total, limit), false
	}
	if block.pages == nil {
		c.noteOutOfMemory(size)
		return 0
	}
	if size >= guardsFrom {
		block.guards = []*runtime.Cleanup{runtime.Guard(block.pages.Address), runtime.Guard(block.pages.Address + total - efi.PageSize)}
	}
	address := block.pages.Address + below
	c.memory.large[address] = block
	return address
}

func isData(kind efi.MemoryType) bool { return kind == efi.LoaderData || kind == efi.BootServicesData }

func (c *child) memoryBank() *memoryBank { return &c.server.loader.memory }

func (c *child) noteOutOfMemory(size uintptr) {
	c.hint = errors.New("out of memory: it was refused " + mebibytes(size))
}

func (c *child) freeLarge(address uintptr) {
	block := c.memory.large[address]
	delete(c.memory.large, address)
	for i := len(block.guards) - 1; i >= 0; i-- {
		block.guards[i].Run()
	}
	if block.banked {
		c.memoryBank().give(block.pages)
	} else {
		block.pages.Free()
	}
}

// overran returns the block whose guard page holds an address, if any.
func (c *child) overran(address uintptr) *largeBlock {
	for _, block := range c.memory.large {
		if block.guards != nil && address-block.pages.Address < block.pages.Size {
			return block
		}
	}
	return nil
}

func (c *child) freeAllMemory() {
	for address := range c.memory.large {
		c.freeLarge(address)
	}
	for _, chunk := range c.memory.chunks {
		c.memoryBank().give(chunk)
	}
}

// allocatePool gets what hotAllocatePool cannot do: a large block, or the
// first of a new run.
func (c *child) allocatePool(caller *runtime.Caller) efi.Status {
	kind, size, result := efi.MemoryType(caller.Arg(0)), max(caller.Arg(1), 1), efi.At[uintptr](caller.Arg(2))
	if result == nil {
		return efi.InvalidParameter
	}
	var address uintptr
	if isData(kind) && size <= largestBlock {
		address = c.startRun(size)
	} else if address = c.allocateLarge(kind, size, uefi.Anywhere, poolMargins); address != 0 {
		*efi.At[blockHeader](address - headerSize) = blockHeader{}
	}
	if address == 0 {
		return efi.OutOfResources
	}
	*result = address
	return efi.Success
}

func (c *child) startRun(size uintptr) uintptr {
	m := &c.memory
	if m.unused == 0 {
		chunk := c.memoryBank().take(chunkSize)
		if chunk == nil {
			c.noteOutOfMemory(chunkSize)
			return 0
		}
		m.chunks, m.unused = append(m.chunks, chunk), chunk.Size/runSize*runSize
	}
	m.unused -= runSize
	block := m.chunks[len(m.chunks)-1].Address + m.unused + headerSize

	number := bits.Len(uint(size-1)|(smallestBlock-1)) - 1
	class := &m.classes[number]
	class.stride = 2<<number + headerSize
	if size > smallestBlock {
		class.stride += blockSlack
	}
	class.next, class.end = block+class.stride, block+runSize/class.stride*class.stride
	*efi.At[blockHeader](block - headerSize) = blockHeader{uintptr(unsafe.Pointer(class)), block ^ currentPool}
	return block
}

// freePool gets all but the small blocks that are in use.
func (c *child) freePool(caller *runtime.Caller) efi.Status {
	address := caller.Arg(0)
	if c.memory.large[address] != nil {
		c.freeLarge(address)
		return efi.Success
	}
	for _, chunk := range c.memory.chunks {
		if address-chunk.Address < chunk.Size {
			return efi.InvalidParameter
		}
	}
	// Services such as LocateHandleBuffer return the firmware's own pool.
	return runtime.Call(realBoot().FreePool, address)
}

func (c *child) allocatePages(caller *runtime.Caller) efi.Status {
	how, kind, count, result := efi.AllocateType(caller.Arg(0)), efi.MemoryType(caller.Arg(1)), caller.Arg(2), efi.At[uintptr](caller.Arg(3))
	if result == nil || how > efi.AllocateAddress {
		return efi.InvalidParameter
	}
	size, limit := min(count, 1<<44)*efi.PageSize, uefi.Anywhere
	switch how {
	case efi.AllocateMaxAddress:
		limit = *result
	case efi.AllocateAddress:
		c.memoryBank().release()
		return c.allocateAt(kind, *result, size)
	}
	address := c.allocateLarge(kind, size, limit, pageMargins)
	if address == 0 {
		return efi.OutOfResources
	}
	*result = address
	return efi.Success
}

func (c *child) allocateAt(kind efi.MemoryType, address, size uintptr) efi.Status {
	// The highest pages that end there are the wanted ones, if those are free.
	pages, err := uefi.AllocatePages(kind, size, address+size-1)
	if err != nil {
		return efi.NotFound
	}
	if pages.Address != address {
		pages.Free()
		return efi.NotFound
	}
	c.memory.large[address] = &largeBlock{pages: pages, size: size}
	return efi.Success
}

// freePages takes back whole blocks. A part of one stays until the child ends.
func (c *child) freePages(caller *runtime.Caller) efi.Status {
	address, size := caller.Arg(0), caller.Arg(1)*efi.PageSize
	if block := c.memory.large[address]; block != nil && block.size == size {
		c.freeLarge(address)
		return efi.Success
	}
	for start, block := range c.memory.large {
		if address-start < block.size {
			return efi.Success
		}
	}
	return efi.NotFound
}
