package kit

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"efiloader/internal/disk"
	"efiloader/shell"
)

type imageOptions struct {
	volumeOptions
	output string
}

func newImage() *cobra.Command {
	var o imageOptions
	cmd := &cobra.Command{
		Use:   "image [DIR] -o FILE [flags] [-- ARGS]",
		Short: "Write a bootable disk image of a directory",
		Long: `Write a GPT disk with a FAT32 EFI system partition, to copy to a USB stick.
It holds DIR, efiloader as ` + disk.BootFile + `, and ARGS in ` + shell.BootArgsFile + `.
The same files always give the same bytes.`,
		Example: "  efikit image stage0-uefi -o stick.img -- --log boot.log",
		RunE:    failsWith(statusFailed, o.run),
	}
	o.declare(cmd)
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "write the image to this `FILE`")
	cmd.MarkFlagRequired("output")
	return cmd
}

func (o *imageOptions) run(*cobra.Command, []string) error {
	if info, err := os.Stat(o.output); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file: write the image to a file, and copy that to a device with dd", o.output)
		}
		if o.dir != "" && holds(o.dir, o.output) && !disk.IsImage(o.output) {
			return fmt.Errorf("%s is one of the files of %s, and no disk image: name another output", o.output, o.dir)
		}
	}
	volume, err := o.volume()
	if err != nil {
		return err
	}
	if len(o.args) > 0 {
		volume.Files[shell.BootArgsFile] = []byte(shell.FormatArgs(o.args))
	}
	return disk.WriteFile(o.output, volume)
}
