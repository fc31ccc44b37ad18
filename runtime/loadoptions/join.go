package loadoptions

import "strings"

// Join makes the command line that [AppendWords] splits into words again.
func Join(words []string) string {
	var line strings.Builder
	for i, word := range words {
		if i > 0 {
			line.WriteByte(' ')
		}
		quoted := word == "" || strings.ContainsFunc(word, isBlank)
		if quoted {
			line.WriteByte('"')
		}
		for j := range len(word) {
			// Programs that know no escapes still get a ^ that cannot be mistaken for one.
			if word[j] == '"' || word[j] == '^' && (j+1 == len(word) || word[j+1] == '"' || word[j+1] == '^') {
				line.WriteByte('^')
			}
			line.WriteByte(word[j])
		}
		if quoted {
			line.WriteByte('"')
		}
	}
	return line.String()
}

// Split returns the words of a command line.
func Split(line Text) []string {
	words := strings.Split(string(AppendWords(nil, line)), "\x00")
	return words[:len(words)-1]
}
