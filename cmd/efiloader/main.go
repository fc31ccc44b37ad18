//go:debug fips140=off

// Efiloader is the EFI application: it runs kaem scripts in the firmware.
package main

import (
	"os"
	"path"

	"efiloader/command"
	"efiloader/internal/demo"
	"efiloader/internal/machine"
	"efiloader/internal/version"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/shell"
	"efiloader/stage0"
)

func main() {
	runtime.Exit(efi.Status(command.StatusOf(run())))
}

func run() error {
	m := machine.Open()
	defer m.Close()
	return shell.Main(shell.Config{
		Args:       os.Args[1:],
		Vars:       m.Vars,
		Dir:        m.Dir,
		Terminal:   machine.NewTerminal(),
		Launcher:   m.Loader,
		Ports:      stage0.Ports(),
		Commands:   append(m.Commands("efiloader "+version.String()), demo.Command),
		Version:    version.String(),
		ArgsFile:   path.Join(m.ImageDir, "efiloader.args"),
		Standalone: runtime.Standalone(),
	})
}
