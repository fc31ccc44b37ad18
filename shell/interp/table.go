package interp

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"efiloader/command"
)

// MaxTableBytes is the most that a script's variables, or its aliases, may hold in all.
const MaxTableBytes = 32 << 20

// A table holds variables or aliases, in the order of their first definition.
type table struct {
	entries []string // NAME=value, or "" where one was removed
	index   map[string]int
	bytes   int
	// shared says that others may hold entries, which must be copied before a change.
	shared bool
}

func newTable(entries []string) table {
	t := table{entries: make([]string, 0, len(entries)), index: make(map[string]int, len(entries))}
	for _, entry := range entries {
		if strings.Contains(entry, "=") {
			t.put(entry)
		}
	}
	return t
}

func (t *table) get(name string) (value string, ok bool) {
	i, ok := t.index[name]
	if !ok {
		return "", false
	}
	return t.entries[i][len(name)+len("="):], true
}

// set takes "NAME=value".
func (t *table) set(entry string) error {
	t.put(entry)
	if t.bytes > MaxTableBytes {
		name, _, _ := strings.Cut(entry, "=")
		t.remove(name)
		return command.Abort(fmt.Errorf("variables and aliases are limited to %d MiB each", MaxTableBytes>>20))
	}
	return nil
}

func (t *table) put(entry string) {
	name, _, _ := strings.Cut(entry, "=")
	i, ok := t.index[name]
	if !ok {
		i = len(t.entries)
		t.entries = append(t.entries, "")
	}
	t.replace(i, entry)
	t.index[name] = i
}

func (t *table) replace(i int, entry string) {
	if t.shared {
		t.entries, t.shared = slices.Clone(t.entries), false
	}
	t.bytes += len(entry) - len(t.entries[i])
	t.entries[i] = entry
}

func (t *table) remove(name string) {
	if i, ok := t.index[name]; ok {
		t.replace(i, "")
		delete(t.index, name)
	}
}

// list returns the entries, which no later change to the table affects.
func (t *table) list() []string {
	if len(t.index) < len(t.entries) {
		*t = newTable(t.entries)
	}
	t.shared = true
	return slices.Clip(t.entries)
}

func (t *table) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range t.index {
			if !yield(name) {
				return
			}
		}
	}
}
