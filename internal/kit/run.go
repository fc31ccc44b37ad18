package kit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"efiloader/internal/console"
	"efiloader/internal/disk"
	"efiloader/internal/embedded"
	"efiloader/internal/qemu"
)

// unattendedTimeout is ten times what the stage0 chain takes under emulation.
const unattendedTimeout = 30 * time.Minute

// minMemory, in MiB, is the least in which the firmware and the launcher start.
const minMemory = 96

type runOptions struct {
	volumeOptions
	out      string
	firmware string
	machine  qemu.Machine
	timeout  time.Duration
	emulate  bool
}

func newRun() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [DIR] [flags] [-- ARGS]",
		Short: "Boot a directory in QEMU",
		Long: `Boot a copy of DIR in QEMU, with the console on standard input and output.
ARGS go to efiloader. With neither DIR nor ARGS, it runs the demo.
On a terminal, ` + console.QuitKey + ` stops the machine.

The status is 0 if the script passed, 1 if it failed, and 2 for any other trouble.`,
		Example: `  efikit run
  efikit run stage0-uefi --out result -- --ports
  efikit run --loader hello.efi -- one two`,
		RunE: failsWith(statusTrouble, o.run),
	}
	o.declare(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.out, "out", "", "copy the volume, as the run left it, to this `DIR`")
	flags.IntVar(&o.machine.Memory, "memory", qemu.DefaultMemory, "memory of the machine in `MiB`")
	flags.DurationVar(&o.timeout, "timeout", 0, "stop after this `TIME`, such as 90s; 0 for never (default 30m, or never on a terminal)")
	flags.StringVar(&o.firmware, "firmware", "", "OVMF code `FILE` (default the system's)")
	flags.StringVar(&o.machine.CPU, "cpu", "", "QEMU's processor `MODEL`")
	flags.BoolVar(&o.emulate, "no-kvm", false, "emulate the processor even where KVM works")
	cmd.MarkFlagDirname("out")
	cmd.MarkFlagFilename("firmware", "fd")
	return cmd
}

func (o *runOptions) run(cmd *cobra.Command, _ []string) error {
	user := console.Console{In: os.Stdin, Out: os.Stdout}
	if !cmd.Flags().Changed("timeout") && !user.IsTerminal() {
		o.timeout = unattendedTimeout
	}
	if o.dir == "" && o.loader == "" && len(o.args) == 0 {
		o.args = []string{"-c", "demo"}
	}
	image, err := o.prepare()
	if err != nil {
		return err
	}
	defer image.Close()
	status, err := o.boot(user, image)
	if o.out != "" {
		err = errors.Join(err, disk.Output(o.out).Receive(image))
	}
	switch {
	case err != nil || status == 0:
		return err
	case o.loader != "":
		// efiloader gives its own verdict.
		fmt.Fprintf(os.Stderr, "%s: %s returned status %#x\n", cmd.CommandPath(), o.loader, status)
	}
	return statusFailed
}

// prepare refuses what it can before the run, which may be long.
func (o *runOptions) prepare() (image disk.Image, err error) {
	switch {
	case o.machine.Memory < minMemory:
		return image, fmt.Errorf("--memory %d: the firmware needs at least %d MiB", o.machine.Memory, minMemory)
	case o.timeout < 0:
		return image, fmt.Errorf("--timeout %v is negative", o.timeout)
	case o.firmware != "":
		o.machine.Firmware, err = qemu.FirmwareAt(o.firmware)
	default:
		o.machine.Firmware, err = qemu.FindFirmware()
	}
	if err != nil {
		return image, err
	}
	volume, err := o.volume()
	if err != nil {
		return image, err
	}
	if o.out != "" {
		if o.dir != "" && holds(o.out, o.dir) {
			return image, fmt.Errorf("--out %s would replace %s, which a run never changes: name another directory", o.out, o.dir)
		}
		if err := disk.Output(o.out).Check(); err != nil {
			return image, fmt.Errorf("--out: %w", err)
		}
		volume.Exclude = []string{o.out}
	}
	return disk.Temporary(volume)
}

func (o *runOptions) boot(user console.Console, image disk.Image) (status uint64, err error) {
	launch := qemu.Launch{Args: o.args}
	if launch.Launcher, err = embedded.Launcher(); err != nil {
		return 0, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if o.timeout > 0 {
		ctx, stop = context.WithTimeoutCause(ctx, o.timeout, fmt.Errorf("timed out after %v: allow more with --timeout", o.timeout))
		defer stop()
	}
	if user.IsTerminal() {
		fmt.Fprintf(os.Stderr, "Booting; %s stops the machine.\n", console.QuitKey)
	}
	o.machine.Disks = []qemu.Disk{{File: image.File}}
	return user.Run(ctx, launch, func(ctx context.Context, launch qemu.Launch) (*qemu.App, error) {
		if o.emulate {
			return launch.Start(ctx, o.machine)
		}
		return launch.StartFastest(ctx, o.machine)
	})
}
