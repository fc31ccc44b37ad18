package vfs

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"
)

// ErrBadName is the cause of every error from [CheckName] and [CheckPath].
var ErrBadName = errors.New("FAT cannot hold this name")

// Limits of the firmware's FAT driver, in characters.
const (
	MaxName = 255
	MaxPath = 256
)

// ResolveVolume is [Store.Resolve] for a firmware volume. Either slash
// separates, and ".." stops at the root. The result is "/a/b" on the
// application's own volume, which is fs0, and "fs1:/a/b" on another.
func ResolveVolume(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	volume, rest := SplitVolume(name)
	if rest == name && !strings.HasPrefix(name, "/") {
		volume, dir = SplitVolume(dir)
		rest = dir + "/" + name
	}
	return volume + path.Join("/", rest)
}

// SplitVolume cuts a leading "fsN:" off a path. The volume is in lower case,
// and is empty for fs0.
func SplitVolume(name string) (volume, rest string) {
	prefix, rest, found := strings.Cut(name, ":")
	if !found || len(prefix) < 3 || !strings.EqualFold(prefix[:2], "fs") || strings.Trim(prefix[2:], "0123456789") != "" {
		return "", name
	}
	if number := strings.TrimLeft(prefix[2:], "0"); number != "" {
		volume = "fs" + number + ":"
	}
	return volume, rest
}

// Fold maps names that FAT takes for the same to one spelling. FAT ignores
// the case of ASCII and Latin-1 letters only.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || 'À' <= r && r <= 'Þ' && r != '×' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// CheckName reports why FAT would refuse or silently change one path element.
func CheckName(name string) error {
	for _, r := range name {
		if r < ' ' || r >= utf8.RuneError || strings.ContainsRune(`"*/:<>?\|`, r) {
			return fmt.Errorf("%w: it contains %q", ErrBadName, r)
		}
	}
	switch {
	case name == "":
		return fmt.Errorf("%w: it is empty", ErrBadName)
	case strings.HasPrefix(name, " "):
		return fmt.Errorf("%w: it starts with a space", ErrBadName)
	case strings.HasSuffix(name, " "), strings.HasSuffix(name, "."):
		return fmt.Errorf("%w: it ends with a space or a dot", ErrBadName)
	case utf8.RuneCountInString(name) > MaxName:
		return fmt.Errorf("%w: it is longer than %d characters", ErrBadName, MaxName)
	}
	return nil
}

// CheckPath is [CheckName] for the last element of a resolved path, and also
// checks the length of the whole.
func CheckPath(resolved string) error {
	_, rest := SplitVolume(resolved)
	if err := CheckName(path.Base(rest)); err != nil {
		return err
	}
	if utf8.RuneCountInString(rest) > MaxPath {
		return fmt.Errorf("%w: its path is longer than %d characters", ErrBadName, MaxPath)
	}
	return nil
}
