// Package builtin holds the shell's commands that need only files and streams.
package builtin

import (
	"fmt"
	"io"
	"strings"
	"time"

	"efiloader/command"
	"efiloader/internal/options"
)

// Commands returns the commands. Each answers --version with version.
func Commands(version string) []*command.Command {
	commands := []*command.Command{
		{Name: "cat", Summary: "print files, or what is typed up to Ctrl-D", Usage: "[FILE...]", Example: "cat kaem.run", Run: cat},
		{Name: "cmp", Summary: "compare two files, and name the first byte that differs", Usage: "FILE FILE", Example: "cmp old.efi new.efi", Run: cmp},
		{Name: "date", Summary: "print the date and time", Example: "date", Run: date},
		{Name: "env", Summary: "list the variables", Example: "env", Run: env},
		{
			Name: "hexdump", Summary: "print a file in hexadecimal and as text", Example: `hexdump -n 64 \EFI\BOOT\BOOTX64.efi`, Run: hexdump,
			Usage: "[-s OFFSET] [-n LENGTH] FILE\n  -s, --skip OFFSET    start there\n  -n, --length LENGTH  print no more bytes than that",
		},
		{Name: "ls", Summary: "list files with their sizes and times", Usage: "[-1] [PATH...]\n  -1  print names only", Example: `ls \EFI\BOOT`, Run: ls},
		{Name: "mv", Summary: "rename a file, or move files into a directory", Usage: "SOURCE... TARGET", Example: "mv new.efi old.efi", Run: mv},
	}
	for i, cmd := range commands {
		commands[i] = options.Define(version, *cmd)
	}
	return commands
}

func date(call *command.Call) error {
	if err := options.Parse(call); err != nil {
		return err
	}
	_, err := fmt.Fprintln(call.Stdout, time.Now().Format("2006-01-02 15:04:05 MST"))
	return err
}

func env(call *command.Call) error {
	if err := options.Parse(call); err != nil || len(call.Vars) == 0 {
		return err
	}
	_, err := io.WriteString(call.Stdout, strings.Join(call.Vars, "\n")+"\n")
	return err
}
