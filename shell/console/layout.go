package console

import (
	"strings"
	"unicode/utf8"
)

// Fit shortens a command line to width characters by dropping its middle:
// the program is at one end, and its output is mostly at the other.
func Fit(text string, width int) string {
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	const gap = " ... "
	runes := []rune(text)
	if width <= 2*len(gap) {
		return string(runes[:max(width, 0)])
	}
	head := (width - len(gap)) * 2 / 5
	return string(runes[:head]) + gap + string(runes[len(runes)-(width-len(gap)-head):])
}

// Columns lays names out in rows of at most width characters, to be read downwards.
func Columns(names []string, width int) string {
	const gap = 2
	cell := 0
	for _, name := range names {
		cell = max(cell, utf8.RuneCountInString(name))
	}
	cell += gap
	across := max((width+gap)/cell, 1)
	rows := (len(names) + across - 1) / across
	var text strings.Builder
	for row := range rows {
		for i := row; i < len(names); i += rows {
			text.WriteString(names[i])
			if i+rows < len(names) {
				text.WriteString(strings.Repeat(" ", cell-utf8.RuneCountInString(names[i])))
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
