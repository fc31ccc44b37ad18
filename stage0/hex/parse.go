package hex

import (
	"unicode/utf8"

	"efiloader/internal/diag"
	"efiloader/stage0/internal/names"
	"efiloader/stage0/internal/scan"
	"efiloader/stage0/internal/source"
	"efiloader/stage0/internal/target"
)

// A class says what a character begins. Below space, it is the value of a digit.
type class uint8

const (
	space class = 16 << iota
	comment
	marker // of a label, a reference or a directive
	stray
)

func (l *linker) classify() {
	for c := range l.classes {
		l.classes[c] = stray
	}
	for value := range class(1) << l.Radix.Bits() {
		l.classes["0123456789abcdef"[value]] = value
		l.classes["0123456789ABCDEF"[value]] = value
	}
	set := func(characters string, to class) {
		for _, c := range characters {
			l.classes[c] = to
		}
	}
	set(" \t\n\r\f\v", space)
	set("#;", comment)
	set([...]string{hex1: ":%", hex2Zero: ":%!@$&", hex2: ":%!@$&~^<"}[l.language], marker)
	if l.architecture == target.RISCV {
		set(".", marker)
	}
}

// A partialByte holds digits until there are enough for a byte.
type partialByte struct {
	value  byte
	digits int
	at     source.Position // of the first digit
	warned bool            // since a run of digits last ended on a whole byte
}

func (l *linker) parseFile() error {
	for l.in.Advance(len(l.in.Text)) {
		if err := l.parse(l.in.Text); err != nil {
			return err
		}
	}
	l.expectWholeByte()
	l.partial = partialByte{}
	return l.endLiteral()
}

// parse takes whole lines.
func (l *linker) parse(text []byte) (err error) {
	for i := 0; i < len(text) && err == nil; {
		if l.Radix == target.Hex && l.partial.digits == 0 {
			if i = l.hexPairs(text, i); i == len(text) {
				break
			}
		}
		switch l.classes[text[i]] {
		case space:
			if text[i] == '\n' {
				l.expectWholeByte()
			}
			i++
		case comment:
			i = scan.LineEnd(text, i)
			if l.language == hex0 && scan.TextFollowsCR(text, i) {
				err = l.in.Errorf(l.in.At(i), scan.LoneCR)
			}
		case marker:
			i, err = l.marker(text, i)
		case stray:
			l.warnOfStray(text, i)
			i++
		default:
			i = l.digits(text, i)
		}
	}
	return err
}

// hexPairs takes whole bytes and the space between them, which is nearly all
// of any input, and returns the offset of the first thing else.
func (l *linker) hexPairs(text []byte, i int) int {
	image := names.Reserve(l.image, (len(text)-i)/2)
	n := len(image)
	image = image[:cap(image)]
	for classes := &l.classes; i < len(text)-1; {
		high, low := classes[text[i]], classes[text[i+1]]
		if high|low < space {
			image[n] = byte(high<<4 | low)
			n++
			i += 2
		} else if high == space {
			i++
		} else {
			break
		}
	}
	l.image = image[:n]
	return i
}

// digits takes a run of digits in any radix, and returns its end.
func (l *linker) digits(text []byte, i int) int {
	p := &l.partial
	bits, perByte := l.Radix.Bits(), l.Radix.Digits()
	for ; i < len(text) && l.classes[text[i]] < space; i++ {
		if p.digits == 0 {
			p.at = l.in.At(i)
		}
		p.value = p.value<<bits | byte(l.classes[text[i]])
		if p.digits++; p.digits == perByte {
			l.image = append(l.image, p.value)
			p.value, p.digits = 0, 0
		}
	}
	if p.digits == 0 {
		p.warned = false
	}
	return i
}

// expectWholeByte is called at the end of a line or a file, and at a marker.
// Between those a byte may be split, as ARM programs do to name registers.
func (l *linker) expectWholeByte() {
	if p := &l.partial; p.digits != 0 && !p.warned {
		if p.warned = true; p.at >= l.quietTill {
			l.in.Warnf(p.at, "this byte has only %d of its %d digits, so it takes later digits or is dropped",
				p.digits, l.Radix.Digits())
		}
	}
}

// warnOfStray warns once a line of what the originals skip in silence.
func (l *linker) warnOfStray(text []byte, i int) {
	if at := l.in.At(i); at >= l.quietTill && !l.in.Warnings.Full() {
		l.quietTill = l.in.At(scan.LineEnd(text, i))
		_, size := utf8.DecodeRune(text[i:])
		l.in.Warnf(at, "%s is ignored, but the %s digits around it still count; a comment starts with # or ;",
			diag.Quote(text[i:i+size]), l.Radix)
	}
}

// marker takes the label, reference or directive at i, and returns its end.
func (l *linker) marker(text []byte, i int) (end int, err error) {
	if l.partial.digits != 0 {
		l.expectWholeByte()
	}
	if l.words.inLiteral {
		if err := l.endLiteral(); err != nil {
			return 0, err
		}
	}
	sigil, at := text[i], l.in.At(i)
	switch sigil {
	case '^':
		l.aligned = true
		return i + 1, nil
	case '<':
		l.pad()
		return i + 1, nil
	case '.':
		l.beginLiteral(at)
		return i + 1, nil
	}

	if l.language != hex1 {
		end = scan.LabelEnd(text, i+1)
	} else if end = i + 2; end > len(text) {
		return 0, l.in.Errorf(at, "the file ends before the label's name")
	}
	label := l.label(text[i+1 : end])
	if sigil == ':' {
		l.offsets[label] = uint32(len(l.image))
		return end, nil
	}

	r := reference{at: at, offset: uint32(len(l.image)), label: label, sigil: sigil}
	if l.architecture == target.RISCV && sigil != '%' && sigil != '&' {
		r.form = immediate
	} else {
		if l.language != hex1 && end < len(text) && text[end] == '>' {
			start := end + 1
			end = scan.LabelEnd(text, start)
			r.form, l.bases = fromBase, append(l.bases, l.label(text[start:end]))
		} else if l.aligned {
			r.form, l.aligned = aligned, false
		}
		l.skip(fieldSize(sigil))
	}
	l.references = append(names.Reserve(l.references, 1), r)
	return end, nil
}

// pad aligns the address on the architectures whose instructions need it.
func (l *linker) pad() {
	switch l.architecture {
	case target.ARMv7, target.AArch64, target.RISCV:
		l.skip(int(-l.address(uint32(len(l.image))) & 3))
	}
}

// skip appends up to 4 zero bytes that do not come from digits.
func (l *linker) skip(size int) {
	start := len(l.image)
	l.image = append(l.image, 0, 0, 0, 0)[:start+size]
	if l.architecture == target.RISCV {
		l.words.addGap(uint32(start), uint32(start+size))
	}
}
