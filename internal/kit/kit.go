// Package kit is the command line of efikit.
package kit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"efiloader/command"
	"efiloader/internal/demo"
	"efiloader/internal/host"
	"efiloader/internal/version"
	"efiloader/stage0"
)

// Exit statuses, beside those that ports and the shell choose themselves.
const (
	statusFailed  command.Status = 1
	statusTrouble command.Status = 2
)

// Main runs a command line, whose first word may be a link named for a port or
// for elf2efi, and returns the exit status.
func Main(args []string) int {
	if name := filepath.Base(args[0]); name != "efikit" && (stage0.Ports().ForProgram(name) != nil || slices.Contains(converterNames[:], name)) {
		args = append([]string{"efikit", name}, args[1:]...)
	}
	// A port starts without the cost of building the other commands.
	if len(args) > 1 {
		if port := stage0.Ports().ForProgram(args[1]); port != nil {
			return host.ExitCode(host.Tool(port.Command, args[2:]))
		}
	}
	root := newRoot()
	root.SetArgs(args[1:])
	cmd, err := root.ExecuteC()
	if _, chosen := errors.AsType[command.Status](err); err != nil && !chosen {
		err = command.WithStatus(statusTrouble, fmt.Errorf("%w\nsee '%s --help'", err, cmd.CommandPath()))
	}
	command.Report(os.Stderr, cmd.CommandPath(), err)
	return int(command.StatusOf(err))
}

// failsWith gives a status to the errors of a command's work, which sets them
// apart from errors in its command line.
func failsWith(status command.Status, work func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := work(cmd, args)
		if _, chosen := err.(command.Status); err == nil || chosen {
			return err
		}
		return command.WithStatus(status, err)
	}
}

const (
	mainGroup  = "main"
	portsGroup = "ports"
)

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "efikit",
		Short:         "Boot, package and build EFI applications, and run the stage0 tools on the host",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("efikit {{.Version}}\n")
	cobra.EnableCommandSorting = false
	root.AddGroup(&cobra.Group{ID: mainGroup, Title: "Commands:"}, &cobra.Group{ID: portsGroup, Title: "Ports of the stage0 tools:"})
	root.SetHelpCommandGroupID(mainGroup)
	root.SetCompletionCommandGroupID(mainGroup)
	for _, cmd := range []*cobra.Command{newRun(), newImage(), newShell(), newBuild(), newConverter(), newVersion()} {
		cmd.GroupID, cmd.DisableFlagsInUseLine = mainGroup, true
		root.AddCommand(cmd)
	}
	for _, port := range stage0.Ports() {
		root.AddCommand(describePort(port.Command))
	}
	return root
}

// describePort puts a port in the help and in completions. [Main] runs it.
func describePort(port *command.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:                port.Name,
		Short:              strings.ToUpper(port.Summary[:1]) + port.Summary[1:],
		GroupID:            portsGroup,
		DisableFlagParsing: true,
		RunE:               func(_ *cobra.Command, args []string) error { return reported(host.Tool(port, args)) },
	}
	cmd.SetHelpFunc(func(*cobra.Command, []string) {
		fmt.Printf("%s\n\nUsage:\n  efikit %s %s\n\nExample:\n  efikit %s\n", cmd.Short, port.Name, strings.TrimSpace(port.Usage), port.Example)
	})
	return cmd
}

// reported keeps only the status of an error that has been printed.
func reported(err error) error {
	if err == nil {
		return nil
	}
	return command.Status(host.ExitCode(err))
}

func newShell() *cobra.Command {
	return &cobra.Command{
		Use:   "shell [--ports | --cross-check] [--log FILE] [--prompt] [-c COMMAND | SCRIPT [ARG...]]",
		Short: "Run efiloader's shell on the host, with the current directory as the volume",
		Example: `  efikit shell --ports
  efikit shell --prompt
  efikit shell -c help`,
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return reported(host.Shell(args, version.String(), demo.Command))
		},
	}
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Println("efikit", cmd.Root().Version) },
	}
}
