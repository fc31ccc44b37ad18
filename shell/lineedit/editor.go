// Package lineedit reads a line from a console, with editing, history and
// completion. A long line scrolls sideways, since firmware consoles do not
// agree on how the cursor wraps.
package lineedit

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"efiloader/command"
	"efiloader/shell/console"
)

// An Editor reads lines.
type Editor struct {
	Console *console.Console
	History History
	// Complete, unless nil, is given the text before the cursor when Tab is pressed.
	Complete func(before string) Completion

	prompt string
	line   []rune
	cursor int
	killed []rune

	// recalled is the history entry on the line, and draft what was being typed before.
	recalled int
	draft    []rune

	view view
}

// ReadLine shows prompt and returns the line typed. Ctrl-C gives
// [command.ErrInterrupted], and Ctrl-D on an empty line io.EOF.
func (e *Editor) ReadLine(prompt string) (string, error) {
	e.Console.EndLine()
	e.prompt, e.line, e.cursor, e.view = prompt, nil, 0, view{}
	e.recalled = len(e.History.lines)
	for {
		// Pasted text is drawn once, not after each key.
		if !e.Console.Poll() {
			e.draw()
		}
		key, err := e.Console.ReadKey()
		if key == console.Ctrl+'R' && !e.Console.IsPlain() {
			key, err = e.search()
		}
		switch {
		case key == console.Enter, err != nil && len(e.line) > 0:
			e.finish("")
			return string(e.line), nil
		case key == console.Ctrl+'C':
			e.finish("^C")
			return "", command.ErrInterrupted
		case err != nil:
			e.finish("")
			return "", err
		case key == console.Ctrl+'D' && len(e.line) == 0:
			e.finish("")
			return "", io.EOF
		case e.Console.IsPlain():
			e.typePlain(key)
		default:
			e.edit(key)
		}
	}
}

// typePlain takes a key from a pipe, where a tab is a blank like any other.
func (e *Editor) typePlain(key console.Key) {
	if key == console.Backspace {
		e.edit(key)
	} else if key == console.Tab || key >= ' ' {
		e.insert(rune(key))
	}
}

func (e *Editor) edit(key console.Key) {
	switch key {
	case console.Left, console.Ctrl + 'B':
		e.cursor = max(e.cursor-1, 0)
	case console.Right, console.Ctrl + 'F':
		e.cursor = min(e.cursor+1, len(e.line))
	case console.Home, console.Ctrl + 'A':
		e.cursor = 0
	case console.End, console.Ctrl + 'E':
		e.cursor = len(e.line)
	case console.WordLeft:
		e.cursor = e.wordStart()
	case console.WordRight:
		e.cursor = e.wordEnd()
	case console.Backspace:
		e.cut(max(e.cursor-1, 0), e.cursor)
	case console.Delete, console.Ctrl + 'D':
		e.cut(e.cursor, min(e.cursor+1, len(e.line)))
	case console.Ctrl + 'W':
		e.killed = e.cut(e.wordStart(), e.cursor)
	case console.Ctrl + 'U':
		e.killed = e.cut(0, e.cursor)
	case console.Ctrl + 'K':
		e.killed = e.cut(e.cursor, len(e.line))
	case console.Escape:
		e.killed = e.cut(0, len(e.line))
	case console.Ctrl + 'Y':
		e.insert(e.killed...)
	case console.Up, console.Ctrl + 'P':
		e.recall(e.recalled - 1)
	case console.Down, console.Ctrl + 'N':
		e.recall(e.recalled + 1)
	case console.Ctrl + 'L':
		e.Console.Clear()
		e.view = view{}
	case console.Tab:
		e.complete()
	default:
		if isText(key) {
			e.insert(rune(key))
		}
	}
}

func isText(key console.Key) bool { return key >= ' ' && !unicode.IsControl(rune(key)) }

func (e *Editor) insert(text ...rune) {
	e.line = slices.Insert(e.line, e.cursor, text...)
	e.cursor += len(text)
}

func (e *Editor) cut(from, to int) []rune {
	text := slices.Clone(e.line[from:to])
	e.line, e.cursor = slices.Delete(e.line, from, to), from
	return text
}

func (e *Editor) wordStart() int {
	at := e.cursor
	for at > 0 && e.line[at-1] == ' ' {
		at--
	}
	for at > 0 && e.line[at-1] != ' ' {
		at--
	}
	return at
}

func (e *Editor) wordEnd() int {
	at := e.cursor
	for at < len(e.line) && e.line[at] == ' ' {
		at++
	}
	for at < len(e.line) && e.line[at] != ' ' {
		at++
	}
	return at
}

// A view is the row as it stands on the screen.
type view struct {
	text   []rune
	column int
	scroll int // characters of the prompt and line that are off to the left
}

func (e *Editor) draw() { e.drawRow(e.prompt, e.line, e.cursor) }

func (e *Editor) drawRow(prompt string, line []rune, cursor int) {
	row := append([]rune(prompt), line...)
	cursor += len(row) - len(line)
	if e.Console.IsPlain() {
		e.update(row, cursor)
		return
	}
	width, _ := e.Console.Size()
	v := &e.view
	if len(row) < width {
		v.scroll = 0
	} else if cursor >= v.scroll+width || v.scroll > 0 && cursor <= v.scroll {
		// Half a screen at a time, so that most keys redraw nothing.
		v.scroll = max(cursor-width/2, 0)
	}
	row = row[v.scroll:min(v.scroll+width, len(row))]
	if v.scroll > 0 {
		row[0] = '<'
	}
	e.update(row, cursor-v.scroll)
}

// update changes the screen to show row, writing only from the first difference.
func (e *Editor) update(row []rune, column int) {
	v := &e.view
	same := 0
	for same < min(len(row), len(v.text)) && row[same] == v.text[same] {
		same++
	}
	var out strings.Builder
	if same < max(len(row), len(v.text)) {
		out.WriteString(e.move(v.column, same) + string(row[same:]))
		v.column = len(row)
		if extra := len(v.text) - len(row); extra > 0 && e.Console.IsPlain() {
			out.WriteString(strings.Repeat(" ", extra))
			v.column += extra
		} else if extra > 0 {
			out.WriteString("\x1b[K")
		}
	}
	out.WriteString(e.move(v.column, column))
	v.text, v.column = row, column
	e.Console.Draw(out.String())
}

func (e *Editor) move(from, to int) string {
	switch {
	case to > from:
		return "\x1b[" + strconv.Itoa(to-from) + "C"
	case from-to <= 1 || e.Console.IsPlain():
		return strings.Repeat("\b", from-to)
	}
	return "\x1b[" + strconv.Itoa(from-to) + "D"
}

// finish leaves the whole line on the screen, and moves below it.
func (e *Editor) finish(mark string) {
	row := []rune(e.prompt + string(e.line) + mark)
	e.update(row, len(row))
	e.Console.Draw("\n")
	e.Console.Log.Write([]byte(string(row) + "\n"))
	e.view = view{}
}
