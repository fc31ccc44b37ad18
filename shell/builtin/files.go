package builtin

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"efiloader/command"
	"efiloader/internal/options"
	"efiloader/vfs"
)

func ls(call *command.Call) error {
	var names []string
	var namesOnly bool
	err := options.Parse(call, options.Flag(&namesOnly, "-1"),
		options.Flag(new(bool), "-l", "-a", "-la", "-al"), // habits that ask for what ls does anyway
		options.Operands(&names))
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{"."}
	}
	out := bufio.NewWriter(call.Stdout)
	defer out.Flush()
	for _, name := range names {
		info, err := call.Dir.Stat(name)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			listFile(out, name, info, namesOnly)
			continue
		}
		entries, err := call.Dir.ReadDir(name)
		if err != nil {
			return err
		}
		if len(names) > 1 {
			fmt.Fprintf(out, "%s:\n", name)
		}
		for _, entry := range entries {
			listFile(out, entry.Name(), entry, namesOnly)
		}
	}
	return out.Flush()
}

func listFile(out io.Writer, name string, info fs.FileInfo, nameOnly bool) {
	size, modified := strconv.FormatInt(info.Size(), 10), ""
	if info.IsDir() {
		name, size = name+"/", ""
	}
	if !info.ModTime().IsZero() {
		modified = info.ModTime().Format("2006-01-02 15:04")
	}
	if !nameOnly {
		fmt.Fprintf(out, "%16s %10s  ", modified, size)
	}
	fmt.Fprintln(out, name)
}

func mv(call *command.Call) error {
	var names []string
	if err := options.Parse(call, options.Operands(&names)); err != nil {
		return err
	}
	if len(names) < 2 {
		return options.Usagef("a source and a target are needed")
	}
	dir := call.Dir
	sources, target := names[:len(names)-1], names[len(names)-1]
	_, notDir := dir.Chdir(target)
	if notDir != nil && (len(sources) > 1 || strings.HasSuffix(target, "/") || strings.HasSuffix(target, `\`)) {
		return notDir
	}
	for _, source := range sources {
		to := target
		if respelled := vfs.Fold(dir.Resolve(source)) == vfs.Fold(dir.Resolve(target)); notDir == nil && !respelled {
			to += "/" + path.Base(dir.Resolve(source))
		}
		if err := move(dir, source, to); err != nil {
			return err
		}
	}
	return nil
}

func move(dir vfs.Dir, from, to string) error {
	if strings.HasPrefix(vfs.Fold(dir.Resolve(to)), vfs.Fold(dir.Resolve(from))+"/") {
		return fmt.Errorf("%s cannot be moved into itself", from)
	}
	fromVolume, _ := vfs.SplitVolume(dir.Resolve(from))
	if toVolume, _ := vfs.SplitVolume(dir.Resolve(to)); fromVolume == toVolume {
		return dir.Rename(from, to)
	}
	err := reading(dir, from, func(file *bufio.Reader) error {
		draft, err := dir.Create(to, 0o666)
		if err != nil {
			return err
		}
		defer draft.Discard()
		if _, err := file.WriteTo(draft); err != nil {
			return err
		}
		return draft.Commit()
	})
	if err != nil {
		return err
	}
	return dir.Remove(from)
}
