// Package vmtest runs EFI applications in real firmware, for tests.
//
// [Run] boots, waits for the status, and lets the test read the volume.
// [Launch], [Boot] and [Shell] return at once, for a test that converses.
// Every failure of the harness ends the test and shows the transcript.
//
// A boot costs seconds, so do many things in each, and call t.Parallel.
package vmtest

import (
	"cmp"
	"maps"
	"strings"
	"testing"
	"time"

	"efiloader/internal/disk"
	"efiloader/internal/qemu"
)

// Files are the contents of a volume, by slash-separated path. A path that
// ends in a slash is an empty directory.
type Files map[string]string

// Debian's builds of EDK2.
var (
	Plain    = qemu.Firmware{Arch: qemu.AMD64, Code: "/usr/share/OVMF/OVMF_CODE_4M.fd", Vars: "/usr/share/OVMF/OVMF_VARS_4M.fd"}
	SMM      = qemu.Firmware{Arch: qemu.AMD64, Code: "/usr/share/OVMF/OVMF_CODE_4M.secboot.fd", Vars: Plain.Vars, SMM: true}
	Snakeoil = qemu.Firmware{Arch: qemu.AMD64, Code: SMM.Code, Vars: "/usr/share/OVMF/OVMF_VARS_4M.snakeoil.fd", SMM: true} // Secure Boot is on; see [Sign]
	IA32     = qemu.Firmware{Arch: qemu.I386, Code: "/usr/share/OVMF/OVMF32_CODE_4M.secboot.fd", Vars: "/usr/share/OVMF/OVMF32_VARS_4M.fd", SMM: true}
	ARM      = qemu.Firmware{Arch: qemu.ARM, Code: "/usr/share/AAVMF/AAVMF32_CODE.fd", Vars: "/usr/share/AAVMF/AAVMF32_VARS.fd"}
	AArch64  = qemu.Firmware{Arch: qemu.ARM64, Code: "/usr/share/AAVMF/AAVMF_CODE.fd", Vars: "/usr/share/AAVMF/AAVMF_VARS.fd"}
)

// A Config describes a boot. The zero value boots efiloader on an empty FAT32
// volume, on a virtio disk, in the [Plain] firmware.
type Config struct {
	Files  Files
	Dir    string   // a tree to copy as well
	Loader string   // the boot file's contents; empty for [Loader]
	Args   []string // for [Run] and [Launch]; give [Boot] an efiloader.args
	Term   bool     // the launcher says that a person is at a terminal

	FAT16    bool
	MiB      int64 // of the volume; 0 for ample. FAT16 needs 3, FAT32 34
	Bus      qemu.Bus
	ReadOnly bool
	Faults   []qemu.Fault
	Second   Files   // a second disk, fs1
	Reuse    *Volume // boot the disk that an earlier session left, in place of a new one

	Firmware qemu.Firmware
	Memory   int    // MiB; 0 for 1024
	CPU      string // QEMU's -cpu
	Screen   bool   // a graphics card and a USB keyboard

	Timeout time.Duration // of the whole boot; 0 for [DefaultTimeout]
}

// DefaultTimeout is generous, since tests share the host's processors.
const DefaultTimeout = 3 * time.Minute

// A Result is how a launched application ended.
type Result struct {
	Output string // without escapes or carriage returns
	Status uint64
	*Volume
}

// Run launches the boot file with c.Args, and waits for its status.
func Run(t testing.TB, c Config) Result {
	t.Helper()
	return Launch(t, c).Result()
}

// Launch starts the boot file as a child of the launcher, with c.Args. The
// transcript holds only what the application prints.
func Launch(t testing.TB, c Config) *Session {
	t.Helper()
	launch := qemu.Launch{Launcher: []byte(Launcher(t)), Args: c.Args, Terminal: c.Term}
	s, machine := prepare(t, c)
	launch.Output, launch.Chatter = s.transcript, &s.chatter
	app, err := launch.Start(s.ctx, machine)
	check(t, err)
	s.app = app
	return s.follow(app.VM)
}

// Boot lets the firmware boot the disk, as a real machine does.
func Boot(t testing.TB, c Config) *Session {
	t.Helper()
	s, machine := prepare(t, c)
	return s.boot(machine)
}

// Shell boots the EDK2 Shell from another disk, and has it run the lines of
// script in the root of fs0. End the script with "reset -s" to power off.
func Shell(t testing.TB, c Config, script string) *Session {
	t.Helper()
	s, machine := prepare(t, c)
	script = strings.ReplaceAll("@echo -off\nfs0:\n"+script+"\n", "\n", "\r\n")
	boot := newVolume(t, disk.Volume{Files: Files{disk.BootFile: EDK2Shell(t), "EFI/BOOT/startup.nsh": script}.bytes()})
	machine.Disks = append(machine.Disks, qemu.Disk{File: boot.image.File, Boot: true})
	s.boot(machine)
	s.Expect("or any other key to continue")
	s.Type(" ")
	return s
}

func (f Files) bytes() map[string][]byte {
	files := map[string][]byte{}
	for name, contents := range f {
		files[name] = []byte(contents)
	}
	return files
}

func (c Config) volume(t testing.TB) *Volume {
	t.Helper()
	if c.Reuse != nil {
		c.Reuse.extracted = ""
		return c.Reuse
	}
	if c.Loader == "" {
		c.Loader = Loader(t)
	}
	bootFile := map[qemu.Arch]string{qemu.I386: "EFI/BOOT/BOOTIA32.efi", qemu.ARM: "EFI/BOOT/BOOTARM.efi", qemu.ARM64: "EFI/BOOT/BOOTAA64.efi"}[c.Firmware.Arch]
	files := Files{cmp.Or(bootFile, disk.BootFile): c.Loader}
	maps.Copy(files, c.Files)
	return newVolume(t, disk.Volume{Dir: c.Dir, Files: files.bytes(), FAT16: c.FAT16, MiB: c.MiB})
}

func (c Config) machine(t testing.TB, volume *Volume) qemu.Machine {
	t.Helper()
	m := qemu.Machine{
		Firmware: cmp.Or(c.Firmware, Plain),
		Memory:   cmp.Or(c.Memory, 1024),
		CPU:      c.CPU,
		Screen:   c.Screen,
		Disks:    []qemu.Disk{{File: volume.image.File, Bus: c.Bus, ReadOnly: c.ReadOnly, Faults: c.Faults}},
	}
	if volume.Second == nil && c.Second != nil {
		volume.Second = newVolume(t, disk.Volume{Files: c.Second.bytes()})
	}
	if volume.Second != nil {
		volume.Second.extracted = ""
		m.Disks = append(m.Disks, qemu.Disk{File: volume.Second.image.File})
	}
	return m
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
