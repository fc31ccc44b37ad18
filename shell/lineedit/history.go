package lineedit

import (
	"slices"
	"strings"

	"efiloader/shell/console"
)

// MaxHistory is the number of lines that are remembered.
const MaxHistory = 1000

// A History is the lines entered so far.
type History struct{ lines []string }

// Add remembers a line, unless it is blank or repeats the last one.
func (h *History) Add(line string) (added bool) {
	if strings.TrimSpace(line) == "" || len(h.lines) > 0 && h.lines[len(h.lines)-1] == line {
		return false
	}
	h.lines = append(h.lines[max(len(h.lines)+1-MaxHistory, 0):], line)
	return true
}

// Lines returns the history, oldest first.
func (h *History) Lines() []string { return slices.Clip(h.lines) }

// recall puts a history entry on the line. The one after the last is the draft.
func (e *Editor) recall(entry int) {
	lines := e.History.lines
	if entry < 0 || entry > len(lines) {
		return
	}
	if e.recalled == len(lines) {
		e.draft = e.line
	}
	if e.recalled, e.line = entry, e.draft; entry < len(lines) {
		e.line = []rune(lines[entry])
	}
	e.cursor = len(e.line)
}

// search finds ever older lines that hold what is typed. It returns the key
// that ends it, for the editor to act on.
func (e *Editor) search() (console.Key, error) {
	var query []rune
	began, found := e.recalled, true
	for {
		label := "search "
		if !found {
			label = "no match for "
		}
		e.drawRow(label+`"`+string(query)+`": `, e.line, e.cursor)

		key, err := e.Console.ReadKey()
		from := min(e.recalled, len(e.History.lines)-1)
		switch {
		case err != nil:
			return 0, err
		case key == console.Ctrl+'R':
			from = e.recalled - 1
		case key == console.Backspace:
			query, from = query[:max(len(query)-1, 0)], len(e.History.lines)-1
		case isText(key):
			query = append(query, rune(key))
		case key == console.Escape, key == console.Ctrl+'G':
			e.recall(began)
			return 0, nil
		default:
			return key, nil
		}
		found = e.recallMatch(string(query), from)
	}
}

func (e *Editor) recallMatch(query string, from int) bool {
	for entry := from; entry >= 0; entry-- {
		if strings.Contains(strings.ToLower(e.History.lines[entry]), strings.ToLower(query)) {
			e.recall(entry)
			return true
		}
	}
	return false
}
