// Package qemu boots EFI applications in QEMU, and talks to them over the
// serial line.
package qemu

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// DefaultMemory, in MiB, is ample for the stage0 chain.
const DefaultMemory = 2048

// A Machine describes a virtual machine. It never has a network.
type Machine struct {
	Firmware Firmware
	Memory   int    // MiB; 0 for DefaultMemory
	CPU      string // QEMU's -cpu; empty for one that suits the accelerator
	Disks    []Disk // the first is fs0, and is booted unless another is marked
	Screen   bool   // a graphics card and a USB keyboard
	Accel    Accel

	// Kernel is an EFI application that the firmware starts ahead of any
	// disk, with KernelArgs as its load options.
	Kernel     *os.File
	KernelArgs string
}

// An Accel is a way to run the guest's instructions.
type Accel string

const (
	Emulate Accel = "" // works everywhere
	KVM     Accel = "kvm"
)

// A Bus is how a disk is attached.
type Bus string

const (
	Virtio Bus = ""
	IDE    Bus = "ide"
	AHCI   Bus = "ahci"
	NVMe   Bus = "nvme"
	USB    Bus = "usb"
)

// A Disk is a raw disk image.
type Disk struct {
	File     *os.File
	Bus      Bus
	ReadOnly bool // QEMU's IDE and AHCI disks cannot be
	Boot     bool
	Faults   []Fault
}

// A Fault makes requests to a disk fail with an I/O error.
type Fault struct {
	Write  bool  // else reads fail
	Sector int64 // only requests that include this sector; 0 for all
	Once   bool
}

// A commandLine is QEMU's arguments and the files that they name by descriptor.
type commandLine struct {
	args  []string
	files []*os.File
}

func (c *commandLine) add(args ...string) { c.args = append(c.args, args...) }

// pass hands QEMU an open file, and returns its descriptor there.
func (c *commandLine) pass(file *os.File) string {
	c.files = append(c.files, file)
	return strconv.Itoa(2 + len(c.files))
}

func (m Machine) commandLine(monitor *os.File) commandLine {
	var c commandLine
	c.add("-nodefaults", "-no-user-config", "-nic", "none", "-display", "none", "-no-reboot", "-S",
		"-chardev", "stdio,id=serial,signal=off", "-serial", "chardev:serial",
		"-chardev", "socket,id=monitor,fd="+c.pass(monitor), "-mon", "chardev=monitor,mode=control",
		"-m", strconv.Itoa(cmp.Or(m.Memory, DefaultMemory)),
		"-accel", string(cmp.Or(m.Accel, "tcg")), "-cpu", cmp.Or(m.CPU, m.defaultCPU()))
	switch {
	case m.Firmware.Arch == ARM64 || m.Firmware.Arch == ARM:
		c.add("-machine", "virt", "-boot", "menu=on,splash-time=0")
	case m.Firmware.SMM:
		c.add("-machine", "q35,smm=on,sata=off", "-global", "driver=cfi.pflash01,property=secure,value=on", "-global", "ICH9-LPC.disable_s3=1")
	default:
		c.add("-machine", "q35,smm=off,sata=off", "-global", "ICH9-LPC.disable_s3=1")
	}
	if m.Firmware.Vars == "" {
		c.addFlash(m.Firmware.Code, "snapshot")
	} else {
		c.addFlash(m.Firmware.Code, "readonly")
		c.addFlash(m.Firmware.Vars, "snapshot")
	}
	for i, disk := range m.Disks {
		c.addDisk(i, disk)
	}
	if m.Screen {
		c.add("-device", "VGA", "-device", "qemu-xhci,id=hid", "-device", "usb-kbd,bus=hid.0")
	}
	if m.Kernel != nil {
		c.add("-kernel", "/dev/fd/"+c.pass(m.Kernel), "-append", m.KernelArgs)
	}
	return c
}

func (m Machine) defaultCPU() string {
	switch {
	case m.Accel == KVM:
		return "host"
	case m.Firmware.Arch == ARM64:
		return "cortex-a57"
	case m.Firmware.Arch == ARM:
		return "cortex-a15"
	case m.Firmware.Arch == I386:
		return "qemu32,+nx"
	}
	// With gigabyte pages the firmware has far fewer page tables to build.
	return "qemu64,+pdpe1gb"
}

func (c *commandLine) addFlash(name, mode string) {
	c.add("-drive", "if=pflash,format=raw,"+mode+"=on,file.filename="+strings.ReplaceAll(name, ",", ",,"))
}

// firstBootIndex leaves 0 to the kernel.
const firstBootIndex = 1

func (c *commandLine) addDisk(index int, disk Disk) {
	id := "disk" + strconv.Itoa(index)
	// The host's cache outlives QEMU, so "unsafe" loses nothing that the guest wrote.
	drive := "if=none,format=raw,cache=unsafe,werror=report,rerror=report,id=" + id
	if disk.ReadOnly {
		drive += ",readonly=on"
	}
	file := "file"
	if disk.Faults != nil {
		drive += ",file.driver=blkdebug"
		file = "file.image"
	}
	for i, fault := range disk.Faults {
		event, kind := "read_aio", "read"
		if fault.Write {
			event, kind = "write_aio", "write"
		}
		for _, setting := range []string{"event=" + event, "iotype=" + kind, fmt.Sprint("sector=", cmp.Or(fault.Sector, -1)), fmt.Sprint("once=", fault.Once)} {
			drive += fmt.Sprintf(",file.inject-error.%d.%s", i, setting)
		}
	}
	c.add("-drive", drive+","+file+".driver=file,"+file+".locking=off,"+file+".filename=/dev/fd/"+c.pass(disk.File))

	device := "virtio-blk-pci"
	attach := func(controller, drive string) {
		c.add("-device", controller+",id="+id+"bus")
		device = drive + ",bus=" + id + "bus.0"
	}
	switch disk.Bus {
	case IDE:
		attach("piix3-ide", "ide-hd")
	case AHCI:
		attach("ahci", "ide-hd")
	case USB:
		attach("qemu-xhci", "usb-storage,removable=on")
	case NVMe:
		device = "nvme,serial=" + id
	}
	// The firmware connects only disks that are in the boot order.
	order := firstBootIndex + 1 + index
	if disk.Boot {
		order = firstBootIndex
	}
	c.add("-device", fmt.Sprintf("%s,drive=%s,bootindex=%d", device, id, order))
}
