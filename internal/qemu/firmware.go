package qemu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// An Arch is a machine's processor, as in the name of QEMU's program for it.
type Arch string

const (
	AMD64 Arch = "x86_64"
	I386  Arch = "i386"
	ARM   Arch = "arm"
	ARM64 Arch = "aarch64"
)

// Firmware is a build of EDK2 for QEMU. Its files are never changed.
type Firmware struct {
	Arch Arch
	Code string
	Vars string // empty if Code holds the variables too
	SMM  bool   // the build needs System Management Mode
}

// ovmfNames lists code and variable files below a share directory, best first.
var ovmfNames = [...]struct{ code, vars string }{
	{"OVMF/OVMF_CODE_4M.fd", "OVMF/OVMF_VARS_4M.fd"},         // Debian, Ubuntu
	{"edk2/ovmf/OVMF_CODE.fd", "edk2/ovmf/OVMF_VARS.fd"},     // Fedora
	{"edk2/x64/OVMF_CODE.4m.fd", "edk2/x64/OVMF_VARS.4m.fd"}, // Arch
	{"edk2/x64/OVMF_CODE.fd", "edk2/x64/OVMF_VARS.fd"},       // older Arch
	{"OVMF/OVMF_CODE.fd", "OVMF/OVMF_VARS.fd"},               // older Debian
	{"edk2-ovmf/OVMF_CODE.fd", "edk2-ovmf/OVMF_VARS.fd"},     // Gentoo
	{"qemu/edk2-x86_64-code.fd", "qemu/edk2-i386-vars.fd"},   // Homebrew, and QEMU's own installer
}

// FindFirmware returns the system's OVMF for x86-64.
func FindFirmware() (Firmware, error) {
	shares := []string{"/usr/share", "/usr/local/share", "/opt/homebrew/share"}
	if program, err := exec.LookPath(AMD64.program()); err == nil {
		shares = append(shares, filepath.Join(program, "../../share"))
	}
	return findFirmware(shares)
}

func findFirmware(shares []string) (Firmware, error) {
	for _, share := range shares {
		for _, names := range ovmfNames {
			if code, vars := filepath.Join(share, names.code), filepath.Join(share, names.vars); exists(code) && exists(vars) {
				return Firmware{Arch: AMD64, Code: code, Vars: vars}, nil
			}
		}
	}
	return Firmware{}, fmt.Errorf("no OVMF firmware under %s: install the package ovmf (edk2-ovmf on Fedora and Arch), or name the file with --firmware", strings.Join(shares, ", "))
}

// FirmwareAt returns the x86-64 firmware with the given code file, and the
// variable file that lies beside it, if there is one.
func FirmwareAt(code string) (Firmware, error) {
	code, err := filepath.Abs(code)
	if err == nil {
		_, err = os.Stat(code)
	}
	dir, name := filepath.Split(code)
	firmware := Firmware{Arch: AMD64, Code: code, SMM: strings.Contains(name, "secboot") || strings.Contains(name, "secure")}
	varsName := strings.NewReplacer("CODE", "VARS", ".secboot", "", "x86_64-secure-code", "i386-vars", "x86_64-code", "i386-vars").Replace(name)
	if varsName != name && exists(dir+varsName) {
		firmware.Vars = dir + varsName
	}
	return firmware, err
}

func (a Arch) program() string { return "qemu-system-" + string(a) }

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
