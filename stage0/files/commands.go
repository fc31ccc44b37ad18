// Package files ports the file utilities of mescc-tools-extra.
package files

import (
	"fmt"
	"io/fs"
	"strconv"

	"efiloader/command"
	"efiloader/internal/diag"
)

// Commands lists the utilities.
var Commands = []*command.Command{Catm, Chmod, Cp, Match, Mkdir, Replace, Rm, Sha256sum}

// parseMode reads a mode in octal, as chmod(2) takes it.
func parseMode(text string) (fs.FileMode, error) {
	bits, err := strconv.ParseUint(text, 8, 12)
	if err != nil {
		return 0, fmt.Errorf("malformed mode %s; write it in octal, such as 755", diag.Quote(text))
	}
	mode := fs.FileMode(bits).Perm()
	for i, special := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if bits&(0o1000<<i) != 0 {
			mode |= special
		}
	}
	return mode, nil
}
