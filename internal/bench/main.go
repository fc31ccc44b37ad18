// Bench measures efikit and BOOTX64.efi beside their peers, and checks that
// they agree on every output. Run it with "make bench".
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"efiloader/internal/qemu"
)

// A bench is the options of a run, and what its measurements share.
type bench struct {
	efikit, image  string // ours
	tools, tree    string
	loader, prompt string
	only           *regexp.Regexp
	runs           int
	seed           uint64
	machine        qemu.Machine
	large          int // MB

	scratch, measurer string
	rows              int
	faults            []error // of peers
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	b := &bench{only: regexp.MustCompile("")}
	flag.StringVar(&b.efikit, "efikit", "build/efikit", "the host command to measure, a `FILE`")
	flag.StringVar(&b.image, "image", "build/BOOTX64.efi", "the EFI application to measure, a `FILE`")
	flag.StringVar(&b.tools, "tools", "", "more peers, from this `DIR`: NAME runs on the host, and NAME.efi in the firmware")
	flag.StringVar(&b.tree, "tree", "", "also run the stage0-uefi tree in `DIR`, with its own seed and in our three modes")
	flag.StringVar(&b.loader, "loader", "", "another EFI application whose start is timed, a `FILE`")
	flag.StringVar(&b.prompt, "prompt", "> ", "the `TEXT` that shows -loader to be ready")
	flag.Func("only", "measure only the rows whose names match `REGEX`", func(pattern string) (err error) {
		b.only, err = regexp.Compile(pattern)
		return err
	})
	flag.IntVar(&b.runs, "runs", 3, "take the best of `N` runs on the host, and the median of N boots to the prompt")
	flag.IntVar(&b.large, "large", 5, "size of the large inputs in `MB`")
	flag.Uint64Var(&b.seed, "seed", 1, "generate other inputs, from `N`")
	flag.IntVar(&b.machine.Memory, "memory", qemu.DefaultMemory, "memory of the virtual machine in `MiB`")
	flag.StringVar(&b.machine.CPU, "cpu", "", "QEMU's processor `MODEL`")
	flag.Parse()
	if flag.NArg() > 0 || b.runs < 1 || b.large < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() (err error) {
	// Tools run in other directories.
	for _, path := range []*string{&b.efikit, &b.image, &b.tools, &b.tree, &b.loader} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
		if _, err := os.Stat(*path); err != nil {
			return err
		}
	}
	if b.machine.Firmware, err = qemu.FindFirmware(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "efiloader-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	if err := b.buildMeasurer(); err != nil {
		return fmt.Errorf("gcc: %w", err)
	}

	printHeading()
	for _, measure := range []func() error{b.ports, b.images, b.start, b.children, b.chain} {
		if err := measure(); err != nil {
			return err
		}
	}
	if b.rows == 0 {
		return fmt.Errorf("no row matches %q; names are like host/M1/large, and chain/ports needs -tree", b.only)
	}
	return errors.Join(b.faults...)
}

// selected reports whether -only asks for the row with this name.
func (b *bench) selected(name string) bool { return b.only.MatchString(name) }

// newDir makes an empty directory that lasts until the run ends.
func (b *bench) newDir() (string, error) { return os.MkdirTemp(b.scratch, "") }
