package machine

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// Commands returns the built-ins that look at the machine. Each answers --version with version.
func (m *Machine) Commands(version string) []*command.Command {
	plain := func(name, summary string, report func(*strings.Builder) error) *command.Command {
		return options.Define(version, command.Command{Name: name, Summary: summary, Example: name, Run: func(call *command.Call) error {
			if err := options.Parse(call); err != nil {
				return err
			}
			return printReport(call, report)
		}})
	}
	return []*command.Command{
		plain("map", "list the volumes; fs0: is the root", m.listVolumes),
		plain("connect", "start the drivers of all devices, to find more disks and keyboards", func(*strings.Builder) error { return uefi.ConnectAll() }),
		plain("memmap", "print the firmware's memory map", listMemory),
		plain("lspci", "list the PCI devices", listPCI),
		plain("info", "describe the firmware, the processor, Secure Boot and memory", m.describe),
		plain("reset", "restart the machine", func(*strings.Builder) error { return m.reset(efi.ResetCold) }),
		plain("halt", "power the machine off", func(*strings.Builder) error { return m.reset(efi.ResetShutdown) }),
		options.Define(version, command.Command{
			Name: "efivar", Summary: "list the firmware's variables, or print some", Usage: "[NAME | NAME-GUID]...", Example: "efivar BootOrder", Run: efivar,
		}),
	}
}

func printReport(call *command.Call, report func(*strings.Builder) error) error {
	var text strings.Builder
	err := report(&text)
	_, writeErr := fmt.Fprint(call.Stdout, text.String())
	return cmp.Or(err, writeErr)
}

func (m *Machine) reset(how efi.ResetType) error {
	if err := m.files.Sync(); err != nil {
		return err
	}
	return uefi.Reset(how)
}

func (m *Machine) listVolumes(out *strings.Builder) error {
	count, err := m.volumes.Scan()
	for number := range count {
		volume, err := m.volumes.Volume(number)
		if err != nil {
			fmt.Fprintf(out, "fs%d:  %v\n", number, err)
			continue
		}
		fmt.Fprintf(out, "fs%d:", number)
		if info, err := volume.Info(); err == nil {
			fmt.Fprintf(out, "  %s, %d MiB, %d MiB free", cmp.Or(info.Label, "no label"), info.Size>>20, info.Free>>20)
			if info.ReadOnly {
				out.WriteString(", read-only")
			}
		}
		fmt.Fprintf(out, "\n      %v\n", volume.Path)
	}
	return err
}

func listMemory(out *strings.Builder) error {
	ranges, err := uefi.MemoryMap()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%-16s  %-16s  %10s  %s\n", "start", "end", "KiB", "type")
	var free uintptr
	for _, r := range ranges {
		size := r.NumberOfPages * efi.PageSize
		fmt.Fprintf(out, "%016x  %016x  %10d  %v\n", r.PhysicalStart, r.PhysicalStart+size-1, size>>10, r.Type)
		if r.Type == efi.ConventionalMemory {
			free += size
		}
	}
	fmt.Fprintf(out, "%d KiB free\n", free>>10)
	return nil
}

var pciClasses = [...]string{
	"unclassified", "storage", "network", "display", "multimedia", "memory", "bridge", "communication",
	"system", "input", "docking station", "processor", "serial bus", "wireless",
}

func listPCI(out *strings.Builder) error {
	devices, err := uefi.PCIDevices()
	for _, d := range devices {
		class := "other"
		if int(d.Class) < len(pciClasses) {
			class = pciClasses[d.Class]
		}
		fmt.Fprintf(out, "%04x:%02x:%02x.%d  %04x:%04x  class %02x%02x%02x  %s\n",
			d.Segment, d.Bus, d.Device, d.Function, d.VendorID, d.DeviceID, d.Class, d.SubClass, d.Interface, class)
	}
	return err
}

func (m *Machine) describe(out *strings.Builder) error {
	table := runtime.SystemTable()
	secureBoot := "off"
	if uefi.SecureBoot() {
		secureBoot = "on"
	}
	ranges, err := uefi.MemoryMap()
	var total, free uintptr
	for _, r := range ranges {
		if r.Type != efi.ReservedMemory && r.Type != efi.MemoryMappedIO && r.Type != efi.MemoryMappedIOPortSpace {
			total += r.NumberOfPages * efi.PageSize
		}
		if r.Type == efi.ConventionalMemory {
			free += r.NumberOfPages * efi.PageSize
		}
	}
	fmt.Fprintf(out, "Firmware     %s, revision %#x, UEFI %d.%02d\n", uefi.Vendor(), table.FirmwareRevision, table.Header.Revision>>16, table.Header.Revision&0xffff)
	fmt.Fprintf(out, "CPU          %s, %d-level paging\n", processorName(), runtime.PagingLevels())
	fmt.Fprintf(out, "Secure Boot  %s\n", secureBoot)
	fmt.Fprintf(out, "Memory       %d MiB, %d MiB free, %d MiB of files cached\n", total>>20, free>>20, m.files.Used()>>20)
	return err
}

func processorName() string {
	const firstBrandLeaf, brandLeaves = 0x80000002, 3
	var name []byte
	for i := range uint32(brandLeaves) {
		a, b, c, d := runtime.CPUID(firstBrandLeaf + i)
		for _, part := range []uint32{a, b, c, d} {
			name = binary.LittleEndian.AppendUint32(name, part)
		}
	}
	return strings.Trim(string(name), " \x00")
}

func efivar(call *command.Call) error {
	var wanted []string
	if err := options.Parse(call, options.Operands(&wanted)); err != nil {
		return err
	}
	names, err := uefi.VariableNames()
	if err != nil {
		return err
	}
	full := func(name uefi.VariableName) string { return name.Name + "-" + name.Vendor.String() }
	slices.SortFunc(names, func(a, b uefi.VariableName) int { return strings.Compare(full(a), full(b)) })
	return printReport(call, func(out *strings.Builder) error {
		if len(wanted) == 0 {
			for _, name := range names {
				fmt.Fprintln(out, full(name))
			}
		}
		for _, word := range wanted {
			before := out.Len()
			for _, name := range names {
				if !strings.EqualFold(word, name.Name) && !strings.EqualFold(word, full(name)) {
					continue
				}
				v, err := uefi.ReadVariable(name)
				if err != nil {
					return fmt.Errorf("%s: %w", word, err)
				}
				fmt.Fprintf(out, "%s: %d bytes, %s\n%s", full(name), len(v.Data), describeAttributes(v.Attributes), hex.Dump(v.Data))
			}
			if out.Len() == before {
				return errors.New(word + ": no such variable")
			}
		}
		return nil
	})
}

func describeAttributes(attributes efi.VariableAttributes) string {
	words := "volatile"
	if attributes&efi.VariableNonVolatile != 0 {
		words = "non-volatile"
	}
	if attributes&efi.VariableRuntimeAccess != 0 {
		words += ", visible to an operating system"
	}
	return words
}
