// Package embedded holds the EFI applications that efikit carries.
package embedded

import (
	"embed"
	"fmt"
)

//go:embed images
var images embed.FS

// Loader returns BOOTX64.efi.
func Loader() ([]byte, error) { return read("BOOTX64.efi") }

// Launcher returns the application that reports another's status to the host.
func Launcher() ([]byte, error) { return read("launcher.efi") }

func read(name string) ([]byte, error) {
	image, err := images.ReadFile("images/" + name)
	if err != nil {
		return nil, fmt.Errorf("this efikit was built without %s: build it with make, not with go build", name)
	}
	return image, nil
}
