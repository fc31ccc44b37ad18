//go:build tamago

package goos

import "unsafe"

// What the TamaGo runtime reads.
var (
	RamStart, RamSize, RamStackOffset uint
	Bloc                              uintptr

	Exit   = exit
	Idle   = idle
	ProcID func() uint64
	Task   func(sp, mp, gp, fn unsafe.Pointer)
)

// CPUInit is never reached: the image has an entry point of its own.
func CPUInit()

// Hwinit0 runs before the Go runtime has a heap.
func Hwinit0() {
	start, size := heap()
	RamStart, RamSize, Bloc = uint(start), uint(size), start
}

//go:linkname Hwinit1 efiloader/runtime.tamagoPublishArguments
func Hwinit1()

//go:linkname InitRNG efiloader/runtime.tamagoExpectSeed
func InitRNG()

//go:linkname GetRandomData efiloader/runtime.tamagoRandom
func GetRandomData(b []byte)

//go:linkname Nanotime efiloader/runtime.tamagoNow
func Nanotime() int64

//go:linkname Printk efiloader/runtime.tamagoPrint
func Printk(c byte)

//go:linkname heap efiloader/runtime.tamagoHeap
func heap() (start, size uintptr)

//go:linkname exit efiloader/runtime.tamagoExit
func exit(code int32)

//go:linkname idle efiloader/runtime.tamagoIdle
func idle(until int64)
