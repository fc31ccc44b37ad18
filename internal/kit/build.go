package kit

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"efiloader/elf2efi"
	"efiloader/internal/gobuild"
	"efiloader/vfs"
	"efiloader/vfs/hostfs"
)

func newBuild() *cobra.Command {
	var options gobuild.Options
	var output string
	cmd := &cobra.Command{
		Use:   "build [PACKAGE] -o FILE [flags]",
		Short: "Build a Go main package into an EFI application",
		Long: `Build a Go main package, of any module, into an EFI application for x86-64.
PACKAGE is as for go build, and defaults to the current directory.`,
		Example: `  efikit build . -o hello.efi
  efikit build ./cmd/app -o app.efi --tamago ~/tamago-go/bin/go`,
		Args: cobra.MaximumNArgs(1),
		RunE: failsWith(statusFailed, func(_ *cobra.Command, args []string) error {
			options.Package = append(args, ".")[0]
			if isSameFile(options.Package, output) {
				return fmt.Errorf("%s is the input too", output)
			}
			image, err := gobuild.Build(options)
			if err != nil {
				return err
			}
			return hostfs.Native().WriteFile(output, image, 0o666)
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the application to this `FILE`")
	flags.StringVar(&options.TamaGo, "tamago", "", "compile with this `GO` command of the TamaGo compiler")
	flags.StringArrayVarP(&options.Variables, "set", "X", nil, "set a string variable, as `IMPORTPATH.NAME=VALUE`")
	cmd.MarkFlagRequired("output")
	return cmd
}

// converterNames are the original's, which has one program for each ELF class.
var converterNames = [...]string{"elf2efi", "elf2efi64", "elf2efi32"}

func newConverter() *cobra.Command {
	var subsystem uint16
	var twin string
	cmd := &cobra.Command{
		Use:     "elf2efi [--subsystem=N] IN OUT",
		Aliases: converterNames[1:],
		Short:   "Convert an ELF program to an EFI image",
		Long: `Convert an ELF program for i386, x86-64, ARM or AArch64 to a PE image that
firmware can load at any address. Link it with -pie or with -q.`,
		Example: "  efikit elf2efi --subsystem=10 hello.elf hello.efi",
		Args:    cobra.ExactArgs(2),
		RunE: failsWith(statusFailed, func(_ *cobra.Command, args []string) error {
			return convert(args[0], args[1], twin, elf2efi.Subsystem(subsystem))
		}),
	}
	cmd.Flags().Uint16VarP(&subsystem, "subsystem", "s", uint16(elf2efi.Application), "`N` is 10 for an application, 11 for a boot service driver, 12 for a runtime driver, 13 for a ROM")
	cmd.Flags().StringVar(&twin, "twin", "", "find the relocations by comparing IN with this `FILE`, a link of it at another address")
	return cmd
}

func convert(input, output, twin string, subsystem elf2efi.Subsystem) error {
	if isSameFile(input, output) || isSameFile(twin, output) {
		return fmt.Errorf("%s is the input too", output)
	}
	// To the package, 0 means the default.
	if err := subsystem.Check(); err != nil {
		return err
	}
	files := hostfs.Native()
	elf, err := files.ReadFile(input)
	options := elf2efi.Options{Subsystem: subsystem}
	if err == nil && twin != "" {
		options.Twin, err = files.ReadFile(twin)
	}
	if err != nil {
		return err
	}
	image, err := elf2efi.Convert(elf, options)
	if err != nil {
		return &vfs.Error{Name: input, Err: err}
	}
	return files.WriteFile(output, image, 0o666)
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
