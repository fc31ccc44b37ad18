// Launcher is the first program in the virtual machine of `efikit run`. It
// starts the application on the disk, prints its status for the host, and
// powers off.
//
// Its arguments are NONCE TERM ARG..., each percent-encoded, with a lone % for
// an empty word. The nonce marks its own lines on the console.
package main

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/runtime/loadoptions"
	"efiloader/uefi"
)

const application = "EFI/BOOT/BOOTX64.efi"

func main() {
	words := loadoptions.Split(loadoptions.CommandLine(runtime.LoadedImage().Options()))
	nonce, terminal, args := words[0], words[1], words[2:]
	for i, arg := range args {
		args[i] = unescape(arg)
	}
	say := func(text string) { os.Stdout.WriteString(nonce + " " + text + "\n") }

	if image, err := load(terminal, args); err != nil {
		say("error " + err.Error())
	} else {
		say("start")
		say(run(image))
	}
	uefi.Reset(efi.ResetShutdown)
}

// unescape spares the image package net/url, which would double its start-up time.
func unescape(word string) string {
	pieces := strings.Split(word, "%")
	text := []byte(pieces[0])
	for _, piece := range pieces[1:] {
		if len(piece) >= 2 {
			b, _ := strconv.ParseUint(piece[:2], 16, 8)
			text = append(append(text, byte(b)), piece[2:]...)
		}
	}
	return string(text)
}

func load(terminal string, args []string) (*uefi.Image, error) {
	term := uefi.Encode(terminal)
	err := uefi.WriteVariable(uefi.VariableName{Vendor: efi.ShellVariables, Name: "TERM"},
		uefi.Variable{Attributes: efi.VariableBootServiceAccess, Data: uefi.Bytes(term[:len(term)-1])})
	if err != nil {
		return nil, err
	}
	withdrawOwnVolume()
	if err := uefi.ConnectAll(); err != nil {
		return nil, err
	}
	devices, err := uefi.VolumeHandles()
	if err != nil {
		return nil, err
	}
	for _, device := range devices {
		volume, err := uefi.OpenVolume(device)
		if err != nil {
			continue
		}
		image, err := volume.LoadImage(application)
		volume.Close()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return image, image.SetArguments(append([]string{`\` + strings.ReplaceAll(application, "/", `\`)}, args...))
	}
	return nil, errors.New("no disk has " + application)
}

// withdrawOwnVolume hides the volume on which QEMU offers this program, so
// that the application sees only the disks.
func withdrawOwnVolume() {
	device := runtime.LoadedImage().DeviceHandle
	if volume, err := uefi.Protocol[efi.SimpleFileSystem](device, &efi.SimpleFileSystemGUID); err == nil {
		uefi.Uninstall(device, &efi.SimpleFileSystemGUID, volume)
	}
}

func run(image *uefi.Image) string {
	status, crash := image.StartSupervised()
	if crash != nil {
		return "error the application " + crash.Error()
	}
	return "status 0x" + strconv.FormatUint(uint64(status), 16)
}
