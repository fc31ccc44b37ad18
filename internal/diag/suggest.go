package diag

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxEdits         = 2
	maxSuggestedSize = 256
	// suggestBudget bounds the cells of all the distance tables of one search.
	suggestBudget = 20_000_000
)

// DidYouMean returns `; did you mean "near"?` to end a message with, or "" if
// [Nearest] finds nothing.
func DidYouMean(name string, candidates iter.Seq[string]) string {
	if near, ok := Nearest(name, candidates); ok {
		return "; did you mean " + Quote(near) + "?"
	}
	return ""
}

// Nearest returns the candidate that name is most likely a slip for. A change
// of letter case is nearest of all. Ties go to the lesser string, so the order
// of the candidates matters only when very many are alike.
func Nearest(name string, candidates iter.Seq[string]) (nearest string, ok bool) {
	if len(name) > maxSuggestedSize {
		return "", false
	}
	letters := utf8.RuneCountInString(name)
	best := min((letters+2)/3, maxEdits, letters-1)
	budget := suggestBudget
	for candidate := range candidates {
		edits := 0
		switch {
		case candidate == name, max(len(candidate)-len(name), len(name)-len(candidate)) > best:
			continue
		case !strings.EqualFold(candidate, name):
			a, b := differingParts(name, candidate)
			if len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] {
				edits = 1
			} else if max(len(a), len(b)) <= 1 {
				edits = 1
			} else if best > 1 && budget > 0 {
				budget -= (len(a) + 8) * (len(b) + 8)
				edits = levenshtein.ComputeDistance(a, b)
			} else {
				continue
			}
		}
		if edits < best || edits == best && (!ok || candidate < nearest) {
			nearest, best, ok = candidate, edits, true
		}
	}
	return nearest, ok
}

// differingParts drops what two strings share at either end. That shows a
// single slip, a swap included, without the cost of a distance table.
func differingParts(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
