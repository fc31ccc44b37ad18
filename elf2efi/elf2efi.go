// Package elf2efi converts a linked ELF program into a PE image that UEFI
// firmware can load at any address.
//
// The program may be for i386, x86-64, ARM or AArch64. It must say where it
// holds addresses: by being position-independent (ld -pie or -shared), by
// keeping its relocations (ld -q), or through [Options.Twin].
//
// The image's sections are page-aligned, and none is both writable and
// executable. The same input always gives the same bytes.
package elf2efi

import (
	"cmp"
	"debug/pe"
	"fmt"
)

// A Subsystem tells the firmware what kind of image it is loading.
type Subsystem uint16

// The subsystems of UEFI.
const (
	Application       Subsystem = pe.IMAGE_SUBSYSTEM_EFI_APPLICATION
	BootServiceDriver Subsystem = pe.IMAGE_SUBSYSTEM_EFI_BOOT_SERVICE_DRIVER
	RuntimeDriver     Subsystem = pe.IMAGE_SUBSYSTEM_EFI_RUNTIME_DRIVER
	ROM               Subsystem = pe.IMAGE_SUBSYSTEM_EFI_ROM
)

// Check refuses a number that UEFI does not know.
func (s Subsystem) Check() error {
	if s < Application || s > ROM {
		return fmt.Errorf("subsystem %d is not one of UEFI's: 10 is an application, 11 a boot service driver, 12 a runtime driver, 13 a ROM", s)
	}
	return nil
}

// Limits on the image.
const (
	MaxImageSize = 2 << 30 // bytes in memory, with bss and the gaps between sections
	MaxAlignment = 2 << 20 // of a section
	MaxSections  = 90      // as many as one page of headers holds
)

// Options adjust a conversion. The zero value makes an application.
type Options struct {
	Subsystem Subsystem

	// Twin is the same 64-bit program linked at another address, for a
	// linker that cannot keep relocations. Every difference between the two
	// must be a 64-bit address.
	Twin []byte
}

// Convert returns the PE image of an ELF file. The image's TimeDateStamp is a
// hash of its contents, so the headers alone tell two programs apart.
func Convert(elf []byte, options Options) ([]byte, error) {
	subsystem := cmp.Or(options.Subsystem, Application)
	if err := subsystem.Check(); err != nil {
		return nil, err
	}
	program, err := load(elf)
	if err != nil {
		return nil, err
	}
	var pointers []pointer
	if options.Twin != nil {
		pointers, err = program.compare(options.Twin)
	} else {
		pointers, err = program.relocations()
	}
	if err != nil {
		return nil, err
	}
	layout, err := program.layOut(subsystem)
	if err != nil {
		return nil, err
	}
	return layout.encode(pointers)
}
