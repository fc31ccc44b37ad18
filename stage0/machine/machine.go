// Package machine ports get_machine, which tells build scripts what they run on.
package machine

import (
	"fmt"

	"efiloader/command"
	"efiloader/internal/options"
)

// Command is get_machine.
var Command = options.Define("get_machine 1.5.0", command.Command{
	Name:    "get_machine",
	Summary: "print this machine's architecture, or the flags that suit it",
	Usage: `[--override TEXT] [--exact | --os | --blood | --endian | --hex2]
  --override TEXT  print TEXT as the answer; it must come first
  --exact          the kernel's name for the machine, such as x86_64
  --os, --OS       the kernel's own name, or UEFI
  --blood          the size flag for blood-elf
  --endian         the byte order flag
  --hex2           the usual base address`,
	Example: "get_machine --endian",
	Run:     func(call *command.Call) error { return current().run(call) },
})

// A system is what uname reports.
type system struct{ kernel, machine string }

// firmware is what the original's UEFI build reports.
func firmware() system { return system{"UEFI", "x86_64"} }

// traits are the answers for one machine.
type traits struct{ name, blood, endian, base string }

func (s system) traits() traits {
	const little = "--little-endian"
	switch s.machine {
	case "x86_64", "amd64":
		return traits{"amd64", "--64", little, "0x600000"}
	case "i386", "i486", "i586", "i686", "i686-pae":
		return traits{"x86", "", little, "0x08048000"}
	case "aarch64":
		return traits{s.machine, "--64", little, "0x400000"}
	case "armv7l":
		return traits{s.machine, "", little, "0x10000"}
	case "ppc64le":
		return traits{s.machine, "--64", little, "0x10000"}
	case "riscv32":
		return traits{s.machine, "", little, "0x0"}
	case "riscv64":
		return traits{s.machine, "--64", little, "0x600000"}
	}
	return traits{s.machine, "", "--big-endian", "0x0"}
}

func (s system) run(call *command.Call) error {
	var overrides []string
	say := func(answer string) error {
		if len(overrides) > 0 {
			answer = overrides[len(overrides)-1]
		}
		if _, err := fmt.Fprintln(call.Stdout, answer); err != nil {
			return err
		}
		return options.ErrDone
	}
	question := func(answer string, names ...string) options.Option {
		return options.Do(func() error { return say(answer) }, names...)
	}
	t := s.traits()
	err := options.Parse(call,
		options.List(&overrides, "--override"),
		options.Set(&t.name, s.machine, "--exact"),
		question(s.kernel, "--os", "--OS"),
		question(t.blood, "--blood"),
		question(t.endian, "--endian"),
		question(t.base, "--hex2"),
	)
	if err != nil {
		return err
	}
	return say(t.name)
}
