package uefi_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"

	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// These run only in firmware, in a program from `efikit build`.

func ExampleBootVolume() {
	volume, err := uefi.BootVolume()
	if err != nil {
		log.Fatal(err)
	}
	if err := volume.WriteFile("note.txt", []byte("on the disk once this returns\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fs.Glob(volume, "*.txt"))
}

func ExampleVolume_LoadImage() {
	volume, err := uefi.BootVolume()
	if err != nil {
		log.Fatal(err)
	}
	image, err := volume.LoadImage("tools/child.efi")
	if errors.Is(err, efi.AccessDenied) {
		log.Fatal("Secure Boot refuses it")
	} else if err != nil {
		log.Fatal(err)
	}
	if err := image.SetArguments([]string{"child", "one argument"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println("it returned", image.Start())
}

func ExampleMemoryMap() {
	ranges, err := uefi.MemoryMap()
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range ranges {
		if r.Type == efi.ConventionalMemory {
			fmt.Printf("%d free pages at %#x\n", r.NumberOfPages, r.PhysicalStart)
		}
	}
}
