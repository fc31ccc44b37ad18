package command

import "io"

// IsScreen reports whether w leads to the terminal and nowhere else, so that a
// program may as well use the terminal directly.
func IsScreen(w io.Writer) bool {
	screen, ok := w.(interface{ IsScreen() bool })
	return ok && screen.IsScreen()
}
