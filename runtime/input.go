package runtime

// System code: standard input, which is the keyboard, a line at a time.

import (
	"unicode/utf8"
	"unsafe"

	"efiloader/runtime/efi"
)

const (
	keyInterrupt  = 'C' - '@'
	keyEndOfInput = 'D' - '@'
)

var input struct {
	line       [4096]byte
	start, end int
	complete   bool
}

func pollKey() (key efi.InputKey, pressed bool) {
	keyboard := SystemTable().ConIn
	status := callFirmware(keyboard.ReadKeyStroke, uintptr(unsafe.Pointer(keyboard)), uintptr(unsafe.Pointer(&key)))
	return key, status == efi.Success
}

// readInput does not wait. A count of 0 when ready is the end of the input.
func readInput(out []byte) (count int, ready bool) {
	for !input.complete {
		key, pressed := pollKey()
		if !pressed {
			return 0, false
		}
		typeKey(key)
		flushConsole()
	}
	count = copy(out, input.line[input.start:input.end])
	if input.start += count; input.start == input.end {
		input.start, input.end, input.complete = 0, 0, false
	}
	return count, true
}

func typeKey(key efi.InputKey) {
	switch r := rune(key.UnicodeChar); {
	case r == keyInterrupt:
		writeText("^C\n")
		exit(efi.Aborted)
	case r == keyEndOfInput:
		input.complete = true
	case r == '\b' || key.ScanCode == efi.ScanDelete: // A terminal's 0x7F arrives as either.
		if _, size := utf8.DecodeLastRune(input.line[:input.end]); size > 0 {
			input.end -= size
			echo([]byte{'\b', ' ', '\b'})
		}
	case r == '\r' || r == '\n':
		addToLine('\n')
		input.complete = true
	case r != 0:
		addToLine(r)
		input.complete = len(input.line)-input.end < utf8.UTFMax
	}
}

func addToLine(r rune) {
	size := utf8.EncodeRune(input.line[input.end:], r)
	echo(input.line[input.end:][:size])
	input.end += size
}

func echo(text []byte) {
	if !console.plain {
		writeConsole(standardOutput, text)
	}
}
