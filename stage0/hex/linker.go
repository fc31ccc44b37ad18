package hex

import (
	"math"

	"efiloader/command"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/source"
	"efiloader/stage0/internal/target"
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

const undefined = math.MaxUint32

type linker struct {
	config
	in      *source.Reader
	classes [256]class

	image      []byte
	labels     names.Table
	offsets    []uint32 // in the image, or undefined, by label
	references []reference
	bases      []names.ID // one for each reference of the form fromBase
	sawAddress bool

	partial   partialByte
	aligned   bool            // a "^" waits for its reference
	quietTill source.Position // stray characters before here have had their warning
	words     wordState
}

// link returns a linker whose image is complete.
func link(call *command.Call, c config, inputs ...string) (*linker, error) {
	in, err := source.New(call, inputs...)
	if err != nil {
		return nil, err
	}
	// Assembled C stays within these proportions. The image also needs room for a window of digits.
	l := &linker{
		config: c, in: in,
		image:      make([]byte, 0, in.Size*3/8+min(in.Size, source.BufferSize)/2),
		references: make([]reference, 0, in.Size/80),
		offsets:    make([]uint32, 0, in.Size/160),
	}
	l.labels.Expect(cap(l.offsets), int(in.Size/6))
	l.classify()
	if err := in.Each(l.parseFile); err != nil {
		return nil, err
	}
	return l, l.resolve()
}

func (l *linker) label(name []byte) names.ID {
	id, added := l.labels.Add(name)
	if added {
		l.offsets = append(names.Reserve(l.offsets, 1), undefined)
	}
	return id
}

func (l *linker) address(offset uint32) int32 { return l.base + int32(offset) }
