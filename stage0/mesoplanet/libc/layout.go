package libc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"efiloader/internal/diag"
)

const (
	pageSize = 0x1000
	// linuxBase is where a Linux program is loaded. A UEFI image is linked at 0, and moved.
	linuxBase = 0x600000
	// dataHeading is the comment with which M2-Planet ends the code.
	dataHeading = "\n# Program global variables\n"
)

// A Layout is a whole program as M1 text.
//
// hex2 cannot align on amd64. So a page of zeros parts the code from the data,
// and the sections are cut at the page boundary that must fall within it. A
// trailer tells where the code ends, and where the data holds addresses.
type Layout struct {
	Text     []byte
	system   System
	pointers int
}

// An Object is the output of M2-Planet.
type Object struct {
	Name string
	Text []byte
}

// Arrange joins objects, of which the first is the library's. Of two
// definitions of a name the later counts, so a program may replace a function.
func Arrange(system System, objects []Object) (*Layout, error) {
	start := "linux"
	if system == UEFI {
		start = "uefi"
	}
	size := 16 << 10
	for _, object := range objects {
		size += len(object.Text)
	}
	l := &Layout{Text: make([]byte, 0, size), system: system}
	for _, name := range [...]string{"definitions", start, "string"} {
		l.Text = append(l.Text, assembly(name)...)
	}

	data := make([][]byte, len(objects))
	for i, object := range objects {
		code, rest, found := bytes.Cut(object.Text, []byte(dataHeading))
		if !found {
			return nil, fmt.Errorf("%s is not an object file from M2-Mesoplanet -c", object.Name)
		}
		if at := nextAddress(code); at >= 0 && system == UEFI {
			return nil, fmt.Errorf("%s: %s in an asm statement is a fixed address, but a UEFI image loads anywhere; use lea with [rip+DWORD]",
				object.Name, diag.Quote(bytes.Fields(code[at:])[0]))
		}
		l.Text, data[i] = append(append(l.Text, code...), '\n'), rest
	}
	l.Text = append(l.Text, ":__code_end\n"...)
	l.Text = append(l.Text, bytes.Repeat([]byte("NULL "), pageSize/8)...)
	for _, text := range data {
		l.addData(text)
	}
	l.Text = append(l.Text, "\n&__code_end\n"...)
	for i := range l.pointers {
		l.Text = fmt.Appendf(l.Text, "&__pointer_%d\n", i)
	}
	return l, nil
}

// addData puts a label on each address that the variables hold.
func (l *Layout) addData(text []byte) {
	variables, literals, _ := bytes.Cut(text, []byte("\n# Program strings\n"))
	l.Text = append(l.Text, '\n')
	for at := nextAddress(variables); at >= 0; at = nextAddress(variables) {
		l.Text = fmt.Appendf(l.Text, "%s:__pointer_%d &", variables[:at], l.pointers)
		l.pointers++
		variables = variables[at+1:]
	}
	l.Text = append(append(append(l.Text, variables...), '\n'), literals...)
}

// nextAddress returns the offset of the first "&label" outside a comment, or -1.
func nextAddress(text []byte) int {
	for from := 0; ; {
		n := bytes.IndexByte(text[from:], '&')
		if n < 0 {
			return -1
		}
		at := from + n
		before := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
		inComment := bytes.HasPrefix(before, []byte("#")) || bytes.Contains(before, []byte(" #")) || bytes.Contains(before, []byte("\t#"))
		if at > 0 && text[at-1] <= ' ' && !inComment {
			return at
		}
		from = at + 1
	}
}

// start is the address of the first instruction. The headers take the page before it.
func (l *Layout) start() uint32 {
	if l.system == Linux {
		return linuxBase + pageSize
	}
	return pageSize
}

// BaseAddress is the value for hex2's --base-address.
func (l *Layout) BaseAddress() string { return "0x" + strconv.FormatUint(uint64(l.start()), 16) }

// A program is code, and data on the pages that follow it.
type program struct {
	start      uint32
	code, data []byte
	pointers   []uint32 // rising
}

func (p *program) dataStart() uint32 { return p.start + roundUp(len(p.code), pageSize) }

// Wrap turns the output of hex2 into a file that the system can start.
func (l *Layout) Wrap(linked []byte) ([]byte, error) {
	errDamaged := errors.New("the output of hex2 does not match its input")
	end := len(linked) - 4*(1+l.pointers)
	if end < 0 {
		return nil, errDamaged
	}
	codeSize := int(binary.LittleEndian.Uint32(linked[end:]) - l.start())
	if codeSize > end-pageSize {
		return nil, errDamaged
	}
	p := &program{start: l.start(), code: linked[:codeSize], data: linked[roundUp(codeSize, pageSize):end]}
	if l.system == Linux {
		return p.elf(), nil
	}
	for trailer := linked[end+4:]; len(trailer) > 0; trailer = trailer[4:] {
		p.pointers = append(p.pointers, binary.LittleEndian.Uint32(trailer))
	}
	return p.pe(), nil
}

func roundUp(size, unit int) uint32 { return uint32((size + unit - 1) / unit * unit) }

// appendPadded appends data, and zeros up to a multiple of unit.
func appendPadded(file, data []byte, unit int) []byte {
	file = append(file, data...)
	return append(file, make([]byte, int(roundUp(len(file), unit))-len(file))...)
}

// encode cannot fail, since every header has a fixed size.
func encode[Header any](header Header) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, header)
	return data
}
