// Package demo is the built-in command that shows a bootstrap in miniature:
// it builds EFI programs from embedded sources, starts them and checks their work.
package demo

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/vfs"
)

// Command is the built-in demo.
var Command = options.Define("demo", command.Command{
	Name:    "demo",
	Summary: "build EFI programs from source, start them and check what they write",
	Usage: `[--keep]
  --keep    leave the sources and programs in the demo's directory`,
	Example: "demo --keep",
	Run:     run,
})

//go:embed sources
var sources embed.FS

// guestBook is the file to which each program adds a line.
const guestBook = "guests.txt"

// A stage builds one program and runs it.
type stage struct {
	title    string
	sources  []string
	build    []string // command lines, with no quoting
	program  string
	greeting string // what the program prints
	entry    string // what it adds to the guest book
}

var stages = [...]stage{
	{
		title:    "hex0 turns hex digits into a program",
		sources:  []string{"first.hex0"},
		build:    []string{"hex0 first.hex0 first.efi"},
		program:  "first.efi",
		greeting: "Hello from hex0\n",
		entry:    "hex0 was here\n",
	},
	{
		title:   "M1 assembles a program, and hex2 links it",
		sources: []string{"second.M1", "header.hex2"},
		build: []string{
			"M1 -A amd64 --little-endian -f second.M1 -o second.hex2",
			"hex2 -A amd64 --little-endian -B 0xE00 -f header.hex2 -f second.hex2 -o second.efi",
		},
		program:  "second.efi",
		greeting: "Hello from M1\n",
		entry:    "M1 was here\n",
	},
	{
		title:    "M2-Mesoplanet compiles a C program",
		sources:  []string{"third.c"},
		build:    []string{"M2-Mesoplanet -f third.c -o third.efi"},
		program:  "third.efi",
		greeting: "Hello from C, after 2 other programs\n",
		entry:    "C was here, as guest 3\n",
	},
}

func run(call *command.Call) error {
	var keep bool
	if err := options.Parse(call, options.Flag(&keep, "--keep")); err != nil {
		return err
	}
	dir, err := newDirectory(call.Dir)
	if err != nil {
		return err
	}
	d := demo{call: call, dir: dir}
	for i, stage := range stages {
		fmt.Fprintf(call.Stdout, "[%d/%d] %s\n", i+1, len(stages), stage.title)
		if err := d.perform(stage); err != nil {
			return fmt.Errorf("%w\nthe demo's files are in %s", err, d.path(""))
		}
	}
	if keep {
		fmt.Fprintf(call.Stdout, "The sources and programs are in %s\n", d.path(""))
	} else if err := removeDirectory(dir); err != nil {
		return err
	}
	_, err = fmt.Fprintf(call.Stdout, "The demo passed: %d programs built, started and checked.\n", len(stages))
	return err
}

// newDirectory makes a directory that did not exist. It is in the root, since
// the first programs cannot take a path with spaces or a volume in it.
func newDirectory(from vfs.Dir) (vfs.Dir, error) {
	name := "fs0:/demo"
	for n := 2; ; n++ {
		if _, err := from.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return from, err
		}
		name = "fs0:/demo-" + strconv.Itoa(n)
	}
	if err := from.Mkdir(name, 0o755); err != nil {
		return from, err
	}
	return from.Chdir(name)
}

func removeDirectory(dir vfs.Dir) error {
	files, err := dir.ReadDir(".")
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := dir.Remove(file.Name()); err != nil {
			return err
		}
	}
	return dir.Remove(dir.Path)
}

type demo struct {
	call    *command.Call
	dir     vfs.Dir
	entries string // what the guest book should hold so far
}

// path spells a file of the demo as the firmware does.
func (d *demo) path(name string) string {
	return strings.ReplaceAll(d.dir.Resolve(name), "/", `\`)
}

func (d *demo) perform(s stage) error {
	for _, name := range s.sources {
		text, err := sources.ReadFile("sources/" + name)
		if err != nil {
			return err
		}
		if err := d.dir.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	for _, line := range s.build {
		if err := d.start(d.call.Stdout, strings.Fields(line)...); err != nil {
			return err
		}
	}

	var console strings.Builder
	if err := d.start(io.MultiWriter(&console, d.call.Stdout), d.path(s.program), d.path(guestBook)); err != nil {
		return err
	}
	if printed := strings.ReplaceAll(console.String(), "\r", ""); printed != s.greeting {
		return fmt.Errorf("%s printed %q, not %q", s.program, printed, s.greeting)
	}
	d.entries += s.entry
	book, err := d.dir.ReadFile(guestBook)
	if err != nil {
		return err
	}
	if string(book) != d.entries {
		return fmt.Errorf("%s left %q in %s, not %q", s.program, book, guestBook, d.entries)
	}
	_, err = fmt.Fprintf(d.call.Stdout, "OK: it printed its greeting and wrote %q\n\n", strings.TrimSpace(s.entry))
	return err
}

func (d *demo) start(stdout io.Writer, args ...string) error {
	fmt.Fprintln(d.call.Stdout, "+", strings.Join(args, " "))
	return d.call.Start(&command.Call{
		Args: args,
		// With none of the user's programs on PATH, the ports serve every tool.
		Vars:   []string{"PATH=" + d.dir.Path},
		Dir:    d.dir,
		Stdin:  strings.NewReader(""),
		Stdout: stdout,
		Stderr: d.call.Stderr,
	})
}
