package machine

import (
	"fmt"
	goruntime "runtime"
	"runtime/debug"

	"efiloader/uefi"
)

// How memory is shared out.
const (
	cacheShare    = 8 // of Go's limit
	smallestCache = 2 << 20
	largestCache  = 256 << 20
	// Children leave this much, beside the cache's size, for our own heap.
	headroom = 8 << 20
	// A tool's tables and buffers may double at any time, and both copies must fit.
	liveShare = 2

	gcPercent = 400
)

// A budget is the memory, in bytes, that Go's heap may take.
type budget int64

func setBudget() budget {
	free, _ := uefi.FreeMemory() // Without a memory map, the smallest sizes apply.
	limit := min(debug.SetMemoryLimit(-1), max(int64(free)/2, cacheShare*smallestCache))
	debug.SetMemoryLimit(limit)
	debug.SetGCPercent(gcPercent)
	return budget(limit)
}

func (b budget) cacheSize() int64 { return min(max(int64(b)/cacheShare, smallestCache), largestCache) }

// reserve fails a command in good time, since Go cannot survive an allocation that fails.
func (b budget) reserve(size int64) error {
	room := int64(b) / liveShare
	used := heapInUse()
	if size <= room && used+size > room {
		goruntime.GC()
		used = heapInUse()
	}
	if used+size > room {
		return fmt.Errorf("out of memory: this machine has %d MiB for a command's data", room>>20)
	}
	return nil
}

// heapInUse avoids package metrics, whose set-up would slow every start.
func heapInUse() int64 {
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
