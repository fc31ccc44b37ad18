package uefi

import (
	"errors"
	"slices"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// StartSupervised is Start, but a processor exception ends the program, or the
// one that it had started, in place of the machine. The error describes the first.
func (i *Image) StartSupervised() (status efi.Status, crash error) {
	var candidates []efi.Handle
	supervisor := runtime.Supervisor{Fault: func(caller *runtime.Caller, fault runtime.Fault) bool {
		if !fault.AbortFailed {
			candidates = i.descendants()
			if crash == nil {
				crash = describeCrash(fault, i.Handle, candidates)
			}
		}
		if len(candidates) == 0 {
			return false
		}
		// The firmware does not say which image is running. The newest is likeliest.
		last := len(candidates) - 1
		caller.Abort(candidates[last], efi.Aborted)
		candidates = candidates[:last]
		return true
	}}
	supervisor.Run(func() { status = i.Start() })
	return status, crash
}

// descendants lists the image and the applications below it, oldest first.
func (i *Image) descendants() []efi.Handle {
	family := []efi.Handle{i.Handle}
	handles, _ := Handles(&efi.LoadedImageGUID)
	for _, handle := range handles {
		loaded, err := Protocol[efi.LoadedImage](handle, &efi.LoadedImageGUID)
		if err == nil && loaded.ImageCodeType == efi.LoaderCode && slices.Contains(family, loaded.ParentHandle) {
			family = append(family, handle)
		}
	}
	return family
}

func describeCrash(fault runtime.Fault, child efi.Handle, family []efi.Handle) error {
	var description string
	for _, handle := range slices.Backward(family) {
		loaded, err := Protocol[efi.LoadedImage](handle, &efi.LoadedImageGUID)
		switch {
		case err != nil:
		case handle == child:
			description = "crashed: " + fault.In(loaded)
		case fault.PC-loaded.ImageBase < loaded.ImageSize:
			return errors.New("started " + DevicePathAt(loaded.FilePath).FileName() + ", which crashed: " + fault.In(loaded))
		}
	}
	return errors.New(description)
}
