package shell

import (
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/shell/interp"
	"efiloader/shell/lineedit"
	"efiloader/vfs"
)

// complete answers Tab: with variables after "${", with commands where one
// can stand, and with files anywhere.
func (s *session) complete(runner *interp.Runner, before string) lineedit.Completion {
	earlier, word := lastWord(before)
	stem, choices := s.choices(runner, earlier, word)
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(vfs.Fold(choice), vfs.Fold(stem)) })
	slices.Sort(choices)
	if choices = slices.Compact(choices); len(choices) == 0 {
		return lineedit.Completion{Before: before}
	}
	common := commonStart(choices)
	if len(choices) > 1 && len(common) == len(stem) {
		return lineedit.Completion{Before: before, Choices: choices}
	}
	text := before[:len(before)-len(word.raw)] + escape(strings.TrimSuffix(word.text, stem)+common)
	if len(choices) == 1 && !strings.ContainsAny(common[len(common)-1:], `/\}`) {
		text += " "
	}
	return lineedit.Completion{Before: text, Choices: choices}
}

// choices returns what could stand for the end of a word, which is stem.
func (s *session) choices(runner *interp.Runner, earlier []string, word partialWord) (stem string, choices []string) {
	if i := strings.LastIndex(word.text, "${"); i >= 0 && !strings.Contains(word.text[i:], "}") {
		for _, variable := range runner.Vars() {
			name, _, _ := strings.Cut(variable, "=")
			choices = append(choices, name+"}")
		}
		return word.text[i+len("${"):], choices
	}

	for len(earlier) > 0 && slices.Contains([]string{"if", "then", "else", "time", "exec"}, earlier[0]) {
		earlier = earlier[1:]
	}
	first := ""
	if len(earlier) > 0 {
		first = earlier[0]
	}
	if first == "help" {
		return word.text, slices.Collect(s.commandNames())
	}
	path := word.text[strings.LastIndexByte(word.text, '=')+1:]
	stem = command.BaseName(path)
	separator := "/"
	if strings.Contains(path, `\`) {
		separator = `\`
	}
	list := func(dir string, wanted func(name string, isDir bool) bool) {
		entries, _ := runner.Dir().ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); wanted(name, entry.IsDir()) && entry.IsDir() {
				choices = append(choices, name+separator)
			} else if wanted(name, entry.IsDir()) {
				choices = append(choices, name)
			}
		}
	}
	isBareCommand := first == "" && word.text == stem
	list(strings.TrimSuffix(path, stem)+".", func(name string, isDir bool) bool {
		return isDir || first != "cd" && (!isBareCommand || isImageName(name) || isScriptName(name))
	})
	if isBareCommand {
		choices = slices.AppendSeq(slices.AppendSeq(choices, s.commandNames()), runner.Aliases())
		for dir := range searchPath(&command.Call{Vars: runner.Vars()}) {
			list(dir, func(_ string, isDir bool) bool { return !isDir })
		}
	}
	return stem, choices
}

// A partialWord is the one at the cursor, as typed and without its quotes and escapes.
type partialWord struct{ raw, text string }

// special are the characters of a file name that need a backslash.
const special = " #;"

// lastWord splits the last command of a line that may stop anywhere.
func lastWord(line string) (earlier []string, last partialWord) {
	var text []byte
	start, quoted := 0, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && strings.IndexByte(special+`\`, line[i+1]) >= 0:
			i++
			text = append(text, line[i])
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ' ' || c == ';' || c == '>' && len(text) == 0):
			if c == ';' {
				earlier = nil
			} else if len(text) > 0 {
				earlier = append(earlier, string(text))
			}
			start, text = i+1, nil
		default:
			text = append(text, c)
		}
	}
	return earlier, partialWord{line[start:], string(text)}
}

func escape(path string) string {
	var text strings.Builder
	for i, c := range path {
		// A separator before such a character would be taken for its escape.
		hidesNext := c == '\\' && strings.ContainsAny(path[i+1:min(i+2, len(path))], special+"!%&'()+,=@[]^`{}~")
		if hidesNext || strings.ContainsRune(special, c) {
			text.WriteByte('\\')
		}
		text.WriteRune(c)
	}
	return text.String()
}

// commonStart is the longest start that all choices share, in any letter case.
func commonStart(choices []string) string {
	common := []rune(choices[0])
	for _, choice := range choices[1:] {
		for !strings.HasPrefix(vfs.Fold(choice), vfs.Fold(string(common))) {
			common = common[:len(common)-1]
		}
	}
	return string(common)
}
