package cc

import (
	"fmt"
	"io"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/stage0/cc/quirk"
	"efiloader/stage0/cc/source"
	"efiloader/vfs"
)

// A verbosity selects the warnings to show.
type verbosity uint8

const (
	usualWarnings verbosity = iota
	allWarnings
	noWarnings
)

// An owner is whom a file belongs to. The sources of stage0 were written for
// the dialect and lean on its quirks, and whoever runs the chain cannot change
// them. So the library is passed over, as a C compiler passes over system
// headers, and the programs get only a count.
type owner uint8

const (
	user owner = iota
	stage0Program
	stage0Library
)

func ownerOf(dir vfs.Dir, name string) owner {
	if strings.HasPrefix(name, "<") {
		return stage0Library // as the original M2-Mesoplanet marks it
	}
	folders := strings.Split(strings.ToLower(strings.ReplaceAll(dir.Resolve(name), `\`, "/")), "/")
	found := user
	for _, folder := range folders[:len(folders)-1] {
		switch folder {
		case "m2libc":
			return stage0Library
		case "m2-planet", "m2-mesoplanet", "mescc-tools", "mescc-tools-extra", "posix-runner":
			found = stage0Program
		}
	}
	return found
}

func (v verbosity) report(call *command.Call, set *source.Set) {
	if v == noWarnings {
		return
	}
	var text strings.Builder
	var shown, omitted int
	owners := map[string]owner{}
	for _, w := range set.Warnings() {
		whose := user
		if v == usualWarnings && w.Quirk != quirk.None {
			name, known := set.Origin(w.Pos), false
			if whose, known = owners[name]; !known {
				whose = ownerOf(call.Dir, name)
				owners[name] = whose
			}
		}
		switch {
		case whose == stage0Library:
		case whose == stage0Program, v == usualWarnings && shown == diag.MaxWarnings:
			omitted++
		default:
			text.WriteString(set.Describe(w.Pos, w.Message()) + "\n")
			shown++
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&text, "M2-Planet: differences from C not shown: %d (see --all-warnings)\n", omitted)
	}
	if text.Len() > 0 {
		io.WriteString(call.Stderr, text.String())
	}
}
