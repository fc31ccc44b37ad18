// Package stage0 lists the ports of stage0's tools, which are in the packages below it.
package stage0

import (
	"slices"

	"efiloader/command"
	"efiloader/stage0/archive"
	"efiloader/stage0/bloodelf"
	"efiloader/stage0/cc"
	"efiloader/stage0/files"
	"efiloader/stage0/hex"
	"efiloader/stage0/kaem"
	"efiloader/stage0/m1"
	"efiloader/stage0/machine"
	"efiloader/stage0/mesoplanet"
)

// Ports returns every port, roughly in the order in which a bootstrap builds the originals.
func Ports() command.Ports {
	ports := command.Ports{
		{Command: hex.Hex0, Stages: []string{"hex0-seed"}},
		{Command: kaem.Optional, Stages: []string{"kaem-optional-seed", "kaem-0"}, Check: command.SamePrograms},
		{Command: hex.Hex1},
		{Command: hex.Hex2Zero},
		{Command: m1.M0},
		{Command: cc.CCAmd64, Check: command.LaterSteps},
		{Command: cc.M2Planet, Stages: []string{"M2"}},
		{Command: m1.M1, Stages: []string{"M1-0", "M1-1"}},
		{Command: hex.Hex2, Stages: []string{"hex2-1", "hex2-2"}},
		{Command: kaem.Kaem, Check: command.SamePrograms},
		{Command: mesoplanet.Command},
		{Command: bloodelf.Command, Stages: []string{"blood-elf-0"}},
		{Command: machine.Command},
	}
	for _, cmd := range slices.Concat(files.Commands, archive.Commands) {
		ports = append(ports, command.Port{Command: cmd})
	}
	return ports
}
