package cc

import (
	"fmt"
	"strings"

	"efiloader/internal/diag"
	"efiloader/stage0/cc/amd64"
	"efiloader/stage0/cc/token"
	"efiloader/stage0/cc/tree"
)

// A target is a machine that M2-Planet knows. The preprocessor serves them all.
type target struct {
	name         string
	macros       string
	wordSize     int64
	newGenerator func(*token.Table, amd64.Options, []byte) generator // nil if there is no back end
}

// A generator is a back end.
type generator interface {
	Add(t *tree.Tree, definition tree.Ref)
	Len() int
	Finish() []byte
}

// defaultTarget is the original's.
const defaultTarget = "knight-native"

func findTarget(name string) (target, error) {
	var names []string
	for _, t := range [...]target{
		{name: "amd64", macros: "__x86_64__=1", wordSize: amd64.WordSize, newGenerator: newAmd64},
		{name: "x86", macros: "__i386__=1"},
		{name: "armv7l", macros: "__arm__=1"},
		{name: "aarch64", macros: "__aarch64__=1"},
		{name: "riscv32", macros: "__riscv=1 __riscv_xlen=32"},
		{name: "riscv64", macros: "__riscv=1 __riscv_xlen=64"},
		{name: "knight-native", macros: "__knight__=1"},
		{name: "knight-posix", macros: "__knight_posix__=1"},
	} {
		if t.name == name {
			return t, nil
		}
		names = append(names, t.name)
	}
	return target{}, fmt.Errorf("%s is not one of %s", diag.Quote(name), strings.Join(names, ", "))
}

func newAmd64(symbols *token.Table, options amd64.Options, buffer []byte) generator {
	return amd64.New(symbols, options, buffer)
}
