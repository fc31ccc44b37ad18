package names

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithMap(t *testing.T) {
	var table Table
	var order []string
	ids := map[string]ID{}
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		// Names differ in few bytes, zeros among them, and what follows in memory must not count.
		memory := make([]byte, 40)
		for range 3 {
			memory[random.IntN(len(memory))] = byte(random.IntN(4))
		}
		name := memory[:random.IntN(len(memory))]
		if random.IntN(2) == 0 {
			name = slices.Clip(name)
		}
		want, known := ids[string(name)]
		if id, ok := table.Find(name); ok != known || ok && id != want {
			t.Fatalf("Find(%q) = %d, %v; want %d, %v", name, id, ok, want, known)
		}
		if !known {
			want = ID(len(ids))
			ids[string(name)], order = want, append(order, string(name))
		}
		if id, added := table.Add(name); id != want || added == known {
			t.Fatalf("Add(%q) = %d, %v; want %d, %v", name, id, added, want, !known)
		}
	}
	if !slices.Equal(slices.Collect(table.Strings(nil)), order) {
		t.Error("Strings differs from the names added")
	}
}
