package lineedit

import (
	"fmt"
	"unicode/utf8"

	"efiloader/shell/console"
)

// A Completion is the answer to Tab.
type Completion struct {
	// Before replaces the text before the cursor.
	Before string
	// Choices are listed if Before adds nothing.
	Choices []string
}

// maxChoices is the most that are listed, so that they stay on the screen.
const maxChoices = 100

func (e *Editor) complete() {
	if e.Complete == nil {
		return
	}
	before := string(e.line[:e.cursor])
	completion := e.Complete(before)
	if completion.Before != before {
		e.cut(0, e.cursor)
		e.insert([]rune(completion.Before)...)
	}
	if utf8.RuneCountInString(completion.Before) > utf8.RuneCountInString(before) || len(completion.Choices) < 2 {
		return
	}
	e.draw()
	width, _ := e.Console.Size()
	shown := completion.Choices[:min(len(completion.Choices), maxChoices)]
	e.Console.Draw("\n" + console.Columns(shown, width))
	if more := len(completion.Choices) - len(shown); more > 0 {
		e.Console.Draw(fmt.Sprintf("and %d more\n", more))
	}
	e.view = view{}
}
