package syntax

import "strings"

// Quote writes text so that the application's dialect reads it as one word,
// with nothing to expand.
func Quote(text string) string {
	isPlain := text != "" && !strings.HasPrefix(text, ">") && !strings.HasPrefix(text, "2>") &&
		!joinsCommands(text) && !leadsElsewhere(text) && !strings.ContainsAny(text, pasted)
	for i := 0; i < len(text) && isPlain; i++ {
		isPlain = text[i] != '$' && (isOrdinary(text[i]) || text[i] == '\\' && startsName(text[i+1:]))
	}
	if isPlain {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}
