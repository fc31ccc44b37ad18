//go:build tamago && !linux

package runtime

import (
	"io"
	"os"
	"runtime/debug"
	"syscall"
	"time"
	"unsafe"
)

// A device is one of the standard streams. TamaGo's own cannot read, and
// write a byte at a time.
type device uintptr

func (d device) Pread(p []byte, _ int64) (int, error) {
	for {
		switch result := systemCall(sysRead, uintptr(d), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p))); result {
		case errAgain.result():
			time.Sleep(keyboardPeriod)
		case errBadDescriptor.result():
			return 0, io.ErrClosedPipe
		default:
			return int(result), nil
		}
	}
}

func (d device) Pwrite(p []byte, _ int64) (int, error) {
	if systemCall(sysWrite, uintptr(d), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p))) != uintptr(len(p)) {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func init() {
	debug.SetMemoryLimit(int64(heapSize) * 3 / 4)
	for descriptor, stream := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		if err := syscall.MkDev(stream.Name(), 0o666, func() (syscall.DevFile, error) { return device(descriptor), nil }); err != nil {
			panic(err)
		}
		file, err := os.OpenFile(stream.Name(), os.O_RDWR, 0)
		if err != nil {
			panic(err)
		}
		// In place, for packages such as log that already hold the pointer.
		replaced[descriptor], *stream = *stream, *file
	}
}

// replaced keeps the collector from closing descriptors 0 to 2.
var replaced [standardError + 1]os.File
