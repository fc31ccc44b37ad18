package qemu

import (
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// EDK2 empties the serial port on a timer, into a queue of about 128 keys that
// drops what does not fit. A burst is well below that, and a pause is a tick.
const (
	burstSize  = 16
	burstPause = 20 * time.Millisecond
)

// A keyboard is the pipe to the machine's serial port. We keep QEMU's end open
// too, to see how much of it the guest has yet to take.
type keyboard struct {
	mutex          sync.Mutex
	reader, writer *os.File
	nextBurst      time.Time
}

func newKeyboard() (*keyboard, error) {
	reader, writer, err := os.Pipe()
	return &keyboard{reader: reader, writer: writer}, err
}

func (k *keyboard) close() {
	k.writer.Close()
	k.reader.Close()
}

// backedUp reports whether QEMU is holding input back, as it does while the
// guest has interrupts masked.
func (k *keyboard) backedUp() (waiting bool) {
	if raw, err := k.reader.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) {
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			waiting = ready != 0
		})
	}
	return waiting
}

// Type sends keys on the serial line, no faster than the firmware takes them.
func (vm *VM) Type(keys []byte) error {
	k := vm.keyboard
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for burst := range slices.Chunk(keys, burstSize) {
		time.Sleep(time.Until(k.nextBurst))
		for k.backedUp() {
			time.Sleep(burstPause)
		}
		if _, err := k.writer.Write(burst); err != nil {
			return ErrEnded
		}
		k.nextBurst = time.Now().Add(burstPause * time.Duration(len(burst)) / burstSize)
	}
	return nil
}
