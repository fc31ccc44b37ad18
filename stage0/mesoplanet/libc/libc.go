// Package libc is a small C library for M2-Planet's dialect on amd64, with back
// ends for UEFI and Linux. It holds the sources, lays a compiled program out
// for M1 and hex2, and wraps what they make as a PE or ELF file.
package libc

import (
	"embed"
	"io/fs"
	"strings"

	"efiloader/internal/diag"
)

//go:embed include src amd64
var files embed.FS

// A System is what a program runs on.
type System uint8

// The systems.
const (
	Linux System = iota
	UEFI
)

// Header opens a header for a program.
func Header(name string) (*diag.File, error) { return open("include/", name) }

// Unit names the file, for [Source], that includes the whole library.
const Unit = "library.c"

// Source opens a file of the library itself.
func Source(name string) (*diag.File, error) {
	if file, err := open("src/", name); err == nil {
		return file, nil
	}
	return Header(name)
}

func open(dir, name string) (*diag.File, error) {
	text, err := files.ReadFile(dir + strings.ReplaceAll(name, `\`, "/"))
	if err != nil {
		return nil, fs.ErrNotExist
	}
	return &diag.File{Name: "<" + name + ">", Text: text}, nil
}

// assembly cannot fail, since the files are embedded.
func assembly(name string) []byte {
	text, _ := files.ReadFile("amd64/" + name + ".M1")
	return text
}
