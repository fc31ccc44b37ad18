package condition

import (
	"slices"
	"strconv"
	"strings"

	"efiloader/stage0/cexpr"
)

// maxExpansion bounds the work spent on learning what C would decide.
const maxExpansion = 500

func evaluateInC(tokens []string, macros Macros) (holds, ok bool) {
	e := expansion{macros: macros}
	e.add(tokens)
	holds, err := cexpr.IsTrue(strings.Join(e.tokens, " "))
	return holds, err == nil && e.replaced <= maxExpansion
}

// An expansion replaces macros and the defined operator, as C does.
type expansion struct {
	macros   Macros
	tokens   []string
	active   []string
	replaced int
}

func (e *expansion) add(tokens []string) {
	for r := (reader{tokens: tokens, macros: e.macros}); len(r.tokens) > 0 && e.replaced <= maxExpansion; {
		token := r.take()
		switch body, defined := e.macros(token); {
		case token == "defined":
			e.tokens = append(e.tokens, strconv.FormatInt(r.defined(), 10))
		case defined && !slices.Contains(e.active, token):
			e.replaced += 1 + len(body)
			e.active = append(e.active, token)
			e.add(body)
			e.active = e.active[:len(e.active)-1]
		default:
			e.tokens = append(e.tokens, token)
		}
	}
}
