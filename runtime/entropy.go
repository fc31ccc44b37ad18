package runtime

// System code: the source of crypto/rand.

import (
	"unsafe"

	"efiloader/runtime/efi"
)

// readEntropy fills out from the firmware's generator, or else the processor's.
func readEntropy(out []byte) bool {
	var rng *efi.RNG
	if !callFirmware(bootServices().LocateProtocol, uintptr(unsafe.Pointer(&efi.RNGGUID)), 0, uintptr(unsafe.Pointer(&rng))).Failed() {
		if fillEntropy(out, rng) {
			return true
		}
	}
	const featureLeaf, hasRDRAND = 1, 1 << 30
	if _, _, features, _ := CPUID(featureLeaf); features&hasRDRAND != 0 && fillEntropy(out, nil) {
		return true
	}
	writeText("this machine has no source of entropy: neither EFI_RNG_PROTOCOL nor RDRAND\n")
	return false
}

// fillEntropy goes through its own stack, since a device may fill the buffer by DMA.
func fillEntropy(out []byte, rng *efi.RNG) bool {
	var words [32]uint64
	for len(out) > 0 {
		chunk := unsafe.Slice((*byte)(unsafe.Pointer(&words)), min(len(out), len(words)*int(wordSize)))
		if rng == nil {
			if !fillFromProcessor(words[:]) {
				return false
			}
		} else if callFirmware(rng.GetRNG, uintptr(unsafe.Pointer(rng)), 0, uintptr(len(chunk)), uintptr(unsafe.Pointer(&words))).Failed() {
			return false
		}
		out = out[copy(out, chunk):]
	}
	return true
}

func fillFromProcessor(words []uint64) bool {
	const attempts = 10 // Intel's advice
	for i := range words {
		for attempt := 0; ; attempt++ {
			if attempt == attempts {
				return false
			}
			// Some AMD processors claim success while returning all ones.
			if word, ok := readRandom(); ok && word != ^uint64(0) {
				words[i] = word
				break
			}
		}
	}
	return true
}

// weakSeed is enough for the Go runtime's hash tables, and never fails.
func weakSeed(out []byte) {
	seed := [2]uint64{readTSC(), uint64(wallClock())}
	copy(out, unsafe.Slice((*byte)(unsafe.Pointer(&seed)), unsafe.Sizeof(seed)))
}
