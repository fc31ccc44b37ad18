package kit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"efiloader/internal/disk"
	"efiloader/internal/embedded"
)

// volumeOptions are what run and image both need to make a volume.
type volumeOptions struct {
	dir    string
	args   []string // the application's
	loader string
	mib    uint32
}

func (o *volumeOptions) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.loader, "loader", "", "boot this EFI application `FILE` in place of efiloader")
	cmd.Flags().Uint32Var(&o.mib, "size", 0, "size of the volume in `MiB` (default twice the contents plus 512)")
	cmd.MarkFlagFilename("loader", "efi")
	cmd.Args = o.takeOperands
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
}

// takeOperands reads [DIR] [-- ARGS].
func (o *volumeOptions) takeOperands(cmd *cobra.Command, words []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		words, o.args = words[:dash], words[dash:]
	}
	if len(words) > 1 {
		return fmt.Errorf("unexpected %q: the application's arguments go after --", words[1])
	}
	if len(words) == 1 {
		if info, err := os.Stat(words[0]); err != nil {
			return err
		} else if !info.IsDir() {
			return fmt.Errorf("%s is not a directory: name a script after --, and an EFI application with --loader", words[0])
		}
		o.dir = words[0]
	}
	return nil
}

func (o *volumeOptions) volume() (disk.Volume, error) {
	read := embedded.Loader
	if o.loader != "" {
		read = o.readLoader
	}
	loader, err := read()
	return disk.Volume{Dir: o.dir, MiB: int64(o.mib), Files: map[string][]byte{disk.BootFile: loader}}, err
}

func (o *volumeOptions) readLoader() ([]byte, error) {
	loader, err := os.ReadFile(o.loader)
	if err == nil && !strings.HasPrefix(string(loader), "MZ") {
		return nil, fmt.Errorf("%s is not an EFI application: make one with efikit build or efikit elf2efi", o.loader)
	}
	return loader, err
}

// holds reports whether path, which exists, is dir or lies below it.
func holds(dir, path string) bool {
	outer, err := os.Stat(dir)
	if err != nil {
		return false
	}
	path, _ = filepath.EvalSymlinks(path)
	for path, _ = filepath.Abs(path); ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, outer) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}
