package hex

import (
	"math"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/target"
	"efiloader/vfs"
)

type language uint8

const (
	hex0 language = iota
	hex1
	hex2Zero
	hex2
)

type config struct {
	language     language
	architecture target.Architecture
	target.Format
	base int32
}

// A position is an offset in all the inputs, laid end to end.
type position uint32

const undefined = math.MaxUint32

type linker struct {
	config
	dir      vfs.Dir
	warnings diag.Warnings
	classes  [256]class

	sources []*source
	buffer  []byte
	start   position // of the text being parsed

	image      []byte
	labels     names.Table
	offsets    []uint32 // in the image, or undefined, by label
	references []reference
	sawAddress bool

	partial   partialByte
	aligned   bool     // a "^" waits for its reference
	quietTill position // stray characters before here have had their warning
	words     wordState
}

func newLinker(call *command.Call, c config) *linker {
	l := &linker{config: c, dir: call.Dir, warnings: diag.Warnings{Out: call.Stderr}}
	l.classify()
	return l
}

// link leaves the result in l.image.
func (l *linker) link(inputs []string) error {
	size, err := l.addSources(inputs)
	if err != nil {
		return err
	}
	// Assembled C has about these proportions.
	l.image = make([]byte, 0, size/3)
	l.references = make([]reference, 0, size/64)
	for _, s := range l.sources {
		if err := l.read(s); err != nil {
			return err
		}
		if err := l.endFile(); err != nil {
			return err
		}
	}
	return l.resolve()
}

func (l *linker) label(name []byte) names.ID {
	id, added := l.labels.Add(name)
	if added {
		l.offsets = append(names.Reserve(l.offsets, 1), undefined)
	}
	return id
}

func (l *linker) address(offset uint32) int32 { return l.base + int32(offset) }
