// Efikit boots directories in QEMU, writes disk images, builds EFI
// applications, and runs the stage0 tools on the host. See docs/efikit.md.
package main

import (
	"os"

	"efiloader/internal/kit"
)

func main() { os.Exit(kit.Main(os.Args)) }
