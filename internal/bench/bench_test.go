package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"efiloader/stage0"
)

func TestEveryPortHasAJob(t *testing.T) {
	for _, port := range stage0.Ports() {
		if !slices.ContainsFunc(jobs, func(j job) bool { return j.port == port.Name }) {
			t.Errorf("%s is not measured", port.Name)
		}
	}
}

func TestInputsFollowTheSeed(t *testing.T) {
	input := func(seed uint64) []byte {
		g := newGenerator(seed)
		return append(g.program(smallInput), g.archive(smallInput)...)
	}
	if first := input(1); !bytes.Equal(first, input(1)) || bytes.Equal(first, input(2)) {
		t.Error("the seed alone should decide the inputs")
	}
}

func TestDigestsShowDifferences(t *testing.T) {
	type file struct{ name, text string }
	digestOf := func(j job, f file) digest {
		dir := t.TempDir()
		name := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(f.text), 0o666); err != nil {
			t.Fatal(err)
		}
		sum, err := j.digest(dir)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	exact, loose := job{output: "out"}, job{output: "out", anyLayout: true}
	for _, c := range []struct {
		job
		a, b file
		same bool
	}{
		{exact, file{"out", "1 2"}, file{"out", "1 2"}, true},
		{exact, file{"out", "1 2"}, file{"out", "1\n2"}, false},
		{loose, file{"out", "1 2"}, file{"out", "1\r\n2"}, true},
		{loose, file{"out", "1 2"}, file{"out", "1 3"}, false},
		{exact, file{"out", ""}, file{"elsewhere", ""}, false},
		{exact, file{"out/a", "1"}, file{"out/b", "1"}, false},
	} {
		if same := digestOf(c.job, c.a) == digestOf(c.job, c.b); same != c.same {
			t.Errorf("%q and %q: same is %t", c.a, c.b, same)
		}
	}
}
