// Package loadoptions finds an image's arguments in its LoadOptions.
package loadoptions

// Nothing in this file allocates, since it runs before Go has started.

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Text is little-endian UTF-16, at any alignment.
type Text []byte

func (t Text) len() int      { return len(t) / 2 }
func (t Text) at(i int) rune { return rune(t[2*i]) | rune(t[2*i+1])<<8 }

// beforeNUL returns the text up to the first NUL, and whether there is one.
func (t Text) beforeNUL() (Text, bool) {
	for i := range t.len() {
		if t.at(i) == 0 {
			return t[:2*i], true
		}
	}
	return t, false
}

// next decodes the character at i and returns the index after it.
func (t Text) next(i int) (rune, int) {
	if i+1 < t.len() {
		if r := utf16.DecodeRune(t.at(i), t.at(i+1)); r != utf8.RuneError {
			return r, i + 2
		}
	}
	return t.at(i), i + 1
}

// MaxGrowth is the most bytes of output that a byte of input can cause.
const MaxGrowth = 2

// AppendUTF8 appends the text up to its first NUL. out must have the room.
func (t Text) AppendUTF8(out []byte) []byte {
	t, _ = t.beforeNUL()
	for i := 0; i < t.len(); {
		var r rune
		r, i = t.next(i)
		out = utf8.AppendRune(out, r)
	}
	return out
}

// CommandLine returns the text in raw load options. Firmware also passes
// whole boot entries, GUIDs, 8-bit data and junk; all that is not text counts
// as no command line.
func CommandLine(options []byte) Text {
	if data, ok := optionalData(options); ok {
		options = data
	}
	if len(options)%2 != 0 {
		return nil
	}
	line, _ := Text(options).beforeNUL()
	for i := range line.len() {
		c := line.at(i)
		// Eight-bit text reads as CJK, so the first character must be ASCII.
		if c < ' ' && !isBlank(c) || 0x7f <= c && (c < 0xa0 || i == 0) || c >= utf8.RuneError {
			return nil
		}
	}
	return line
}

// optionalData unwraps an EFI_LOAD_OPTION: attributes, the length of a device
// path, a description, that path, and then the data.
func optionalData(option []byte) ([]byte, bool) {
	const headerSize, nodeSize, endType, endSubType = 6, 4, 0x7f, 0xff
	if len(option) < headerSize {
		return nil, false
	}
	pathSize := int(Text(option).at(2))
	description, terminated := Text(option[headerSize:]).beforeNUL()
	if !terminated {
		return nil, false
	}
	rest := option[headerSize+len(description)+2:]
	if pathSize > len(rest) {
		return nil, false
	}
	for path := rest[:pathSize]; len(path) >= nodeSize; {
		size := int(Text(path).at(1))
		if size < nodeSize || size > len(path) {
			break
		}
		if size == len(path) && path[0] == endType && path[1] == endSubType {
			return rest[pathSize:], true
		}
		path = path[size:]
	}
	return nil, false
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// AppendWords appends each word of a command line as UTF-8 with a NUL after
// it. As in the UEFI Shell, double quotes group, and ^ protects a quote or
// another ^. out must have the room.
func AppendWords(out []byte, line Text) []byte {
	inWord, quoted := false, false
	for i := 0; i < line.len(); {
		var c rune
		c, i = line.next(i)
		switch {
		case c == '^' && i < line.len() && (line.at(i) == '"' || line.at(i) == '^'):
			out, inWord = append(out, byte(line.at(i))), true
			i++
		case c == '"':
			quoted, inWord = !quoted, true
		case quoted || !isBlank(c):
			out, inWord = utf8.AppendRune(out, c), true
		case inWord:
			out, inWord = append(out, 0), false
		}
	}
	if inWord {
		out = append(out, 0)
	}
	return out
}

// StartsWithName reports whether the first of the words from [AppendWords] is
// the program's name. It is, unless it starts with a dash, or is all that a
// boot entry holds and does not end in ".efi".
func StartsWithName(words []byte, fromBootEntry bool) bool {
	if len(words) == 0 || words[0] == '-' {
		return false
	}
	end := 0
	for words[end] != 0 {
		end++
	}
	if !fromBootEntry || end+1 < len(words) {
		return true
	}
	const lower = 'a' - 'A'
	return end >= 4 && words[end-4] == '.' && words[end-3]|lower == 'e' && words[end-2]|lower == 'f' && words[end-1]|lower == 'i'
}
