package runtime

// System code: standard output and standard error.

import (
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	standardInput = iota
	standardOutput
	standardError
)

const tabWidth = 8

// A stream's function is read once, since a program may later patch the
// protocol to capture what its children print.
type stream struct {
	protocol     uintptr
	outputString efi.Func
}

var console struct {
	streams [standardError + 1]stream
	current uintptr
	// plain means that a parent takes the text to a file or a pipe (TERM=dumb).
	plain bool

	partial     [utf8.UTFMax]byte // a character that is split between writes
	partialSize int
	column      int

	units [1024]uint16
	count int
}

func openConsole() {
	out := SystemTable().ConOut
	console.streams[standardOutput] = stream{uintptr(unsafe.Pointer(out)), out.OutputString}
	// Many machines show nothing of StdErr.
	console.streams[standardError] = console.streams[standardOutput]
}

func usePlainConsole() {
	console.plain = true
	if out := SystemTable().StdErr; out != nil {
		console.streams[standardError] = stream{uintptr(unsafe.Pointer(out)), out.OutputString}
	}
}

// writeConsole holds text back until flushConsole.
func writeConsole(descriptor uintptr, text []byte) {
	if descriptor != console.current {
		flushConsole()
		console.current = descriptor
	}
	for _, b := range text {
		if b < utf8.RuneSelf && console.partialSize == 0 {
			putRune(rune(b))
			continue
		}
		console.partial[console.partialSize] = b
		console.partialSize++
		for utf8.FullRune(console.partial[:console.partialSize]) {
			r, size := utf8.DecodeRune(console.partial[:console.partialSize])
			console.partialSize = copy(console.partial[:], console.partial[size:console.partialSize])
			putRune(r)
		}
	}
}

func putRune(r rune) {
	switch {
	case r == '\n':
		putUnit('\r')
		putUnit('\n')
		console.column = 0
	case r == '\r':
		putUnit('\r')
		console.column = 0
	case r == '\t' && !console.plain: // A tab blanks some machines' screens.
		for range tabWidth - console.column%tabWidth {
			putRune(' ')
		}
	case r > 0xffff && console.plain:
		high, low := utf16.EncodeRune(r)
		putUnit(uint16(high))
		putUnit(uint16(low))
	case r == 0 || r > 0xffff:
		putRune('?')
	default:
		putUnit(uint16(r))
		console.column++
	}
}

func putUnit(unit uint16) {
	if console.count == len(console.units)-1 {
		flushConsole()
	}
	console.units[console.count] = unit
	console.count++
}

// flushConsole ignores the status: it is a warning for an unknown glyph, and
// a failure has nowhere to be reported.
func flushConsole() {
	if console.count == 0 {
		return
	}
	console.units[console.count], console.count = 0, 0
	out := console.streams[console.current]
	callFirmware(out.outputString, out.protocol, uintptr(unsafe.Pointer(&console.units)))
}
