// Package host runs the shell and the ports on the host, where programs are
// processes and the terminal is the user's own.
package host

import (
	"fmt"
	"os"

	"efiloader/command"
	"efiloader/shell"
	"efiloader/stage0"
	"efiloader/vfs/hostfs"
)

// Shell runs the application with the working directory as its volume. It prints its own errors.
func Shell(args []string, version string, extra ...*command.Command) error {
	volume, err := hostfs.NewVolume(".")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return err
	}
	launcher := &launcher{volume: volume}
	config := baseConfig(args, launcher)
	config.Dir, config.Commands, config.Version = volume.Root(), extra, version
	config.ArgsFile = shell.BootArgsFile
	if t := openTerminal(); t != nil {
		defer t.close()
		config.Terminal, launcher.terminal = t, t
	}
	return shell.Main(config)
}

// Tool runs a port as a program, on the host's own paths. It prints its own errors.
func Tool(port *command.Command, args []string) error {
	config := baseConfig(args, &launcher{})
	config.Dir = hostfs.Native()
	err := shell.RunTool(config, port)
	command.Report(os.Stderr, port.Name, err)
	return err
}

func baseConfig(args []string, launcher *launcher) shell.Config {
	return shell.Config{
		Args: args, Vars: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Launcher: launcher, Ports: stage0.Ports(),
	}
}

// ExitCode is the exit status for a result. A failure that has no place in one byte gives 1.
func ExitCode(result error) int {
	if status := command.StatusOf(result); status <= 0xFF {
		return int(status)
	}
	return 1
}
