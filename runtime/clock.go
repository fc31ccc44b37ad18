package runtime

// System code: time.

import (
	"math/bits"
	"unsafe"

	"efiloader/runtime/efi"
)

// Durations are in nanoseconds, as in package time.
const (
	microsecond = 1000
	millisecond = 1000 * microsecond
	second      = 1000 * millisecond

	// Timer events fire only on the firmware's tick, which is usually this long.
	timerPeriod    = 10 * millisecond
	keyboardPeriod = 10 * millisecond
)

var (
	startTSC     uint64
	tscPeriod    uint64 // nanoseconds, with 32 bits of fraction
	wallAtStart  int64
	sleeperEvent efi.Event
)

// startClock measures the time-stamp counter against Stall.
func startClock() {
	const sample = 700 * microsecond
	overhead := shortestStall(microsecond)
	tscPeriod = sample << 32 / max(max(shortestStall(sample+microsecond), overhead)-overhead, 1)
	startTSC = readTSC()
	var now efi.Time
	if !callFirmware(SystemTable().RuntimeServices.GetTime, uintptr(unsafe.Pointer(&now)), 0).Failed() {
		wallAtStart = now.Unix()*second + int64(now.Nanosecond)
	}
}

// shortestStall repeats the measurement, since an interrupt or a busy host can stretch one.
func shortestStall(duration uintptr) uint64 {
	shortest := ^uint64(0)
	for range 3 {
		start := readTSC()
		callFirmware(bootServices().Stall, duration/microsecond)
		shortest = min(shortest, readTSC()-start)
	}
	return shortest
}

// monotonic is never 0, which the Go runtime takes for a broken clock.
func monotonic() int64 {
	high, low := bits.Mul64(readTSC()-startTSC, tscPeriod)
	return int64(high<<32|low>>32) + 1
}

func wallClock() int64 { return wallAtStart + monotonic() }

// sleep may return early. It halts the processor, unless the time is too short for that.
func sleep(duration int64) {
	const timerUnit = 100
	services := bootServices()
	if duration >= timerPeriod/2 {
		if sleeperEvent == 0 {
			callFirmware(services.CreateEvent, efi.EventTimer, 0, 0, 0, uintptr(unsafe.Pointer(&sleeperEvent)))
		}
		var index uintptr
		callFirmware(services.SetTimer, uintptr(sleeperEvent), efi.TimerRelative, uintptr(max(duration-timerPeriod, timerUnit)/timerUnit))
		// Waiting is refused within a callback that came at a raised priority.
		if !callFirmware(services.WaitForEvent, 1, uintptr(unsafe.Pointer(&sleeperEvent)), uintptr(unsafe.Pointer(&index))).Failed() {
			return
		}
	}
	callFirmware(services.Stall, uintptr(max(min(duration, timerPeriod)/microsecond, 1)))
}

func stopClock() {
	if sleeperEvent != 0 {
		callFirmware(bootServices().CloseEvent, uintptr(sleeperEvent))
	}
}
