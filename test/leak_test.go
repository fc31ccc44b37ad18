package test

import (
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"efiloader/internal/vmtest"
)

// resources is what the child's command of that name prints. Memory is in pages.
type resources struct{ free, firmware, handles int }

func readResources(t *testing.T, output string, count int) []resources {
	t.Helper()
	var all []resources
	for _, match := range regexp.MustCompile(`free (\d+) firmware (\d+) handles (\d+)`).FindAllStringSubmatch(output, -1) {
		free, _ := strconv.Atoi(match[1])
		firmware, _ := strconv.Atoi(match[2])
		handles, _ := strconv.Atoi(match[3])
		all = append(all, resources{free, firmware, handles})
	}
	if len(all) != count {
		t.Fatalf("got %d reports of resources, want %d:\n%s", len(all), count, output)
	}
	t.Logf("%+v", all)
	return all
}

var children = flag.Int("children", 1000, "how many children TestChildrenLeakNothing starts; a multiple of 100")

func TestChildrenLeakNothing(t *testing.T) {
	t.Parallel()
	// Each leaves files open; the served ones leave a loaded image and memory too.
	batch := strings.Repeat("./s.efi copy in out\n./s.efi spawn s.efi status 0\n./s.efi status 0\n./c.efi get V\n", 20)
	// The heap reaches its full size first.
	const warmUp, report = 600, "./s.efi squeeze\n./c.efi resources\n"
	hundreds := func(count int) string { return strings.Repeat("./batch.kaem > printed\n", count/100) }
	r := vmtest.Run(t, vmtest.Config{Timeout: 10 * time.Minute, Memory: 256, Args: []string{"run"}, Files: withChildren(t, vmtest.Files{
		"in": "text", "batch.kaem": batch,
		"run": "V=1\n" + hundreds(warmUp) + report + hundreds(*children) + report,
	})})
	if !strings.Contains(r.Output, fmt.Sprint(warmUp+*children+4, " images started")) {
		t.Fatalf("status %d:\n%.2000s", r.Status, r.Output)
	}
	all := readResources(t, r.Output, 2)
	// Go's heap keeps some partly used granules, even after a collection.
	const heapSwing = 950
	if first, last := all[0], all[1]; last.handles != first.handles || last.firmware > first.firmware+8 || last.free < first.free-heapSwing {
		t.Errorf("before: %+v; after: %+v", first, last)
	}
}

func TestGoProgramsGiveEverythingBack(t *testing.T) {
	t.Parallel()
	// The Shell's own memory grows with each line, so a parent in C does the counting.
	var runs []string
	for i := range 21 {
		runs = append(runs, fmt.Sprint("go.efi leak ", []string{"return", "exit", "panic"}[i%3]))
	}
	runs = append(runs, "loader.efi -c demo", "go.efi exhaust now")
	r := vmtest.Run(t, vmtest.Config{Memory: 256, Loader: vmtest.C(t, childSource(t, "repeat.c")), Files: withChildren(t, vmtest.Files{
		"go.efi": vmtest.Go(t, "./testdata/gochild"), "loader.efi": vmtest.Loader(t),
		// The firmware keeps some pool from the first run of each kind.
		"lines": "go.efi leak panic\nloader.efi -c demo\ngo.efi exhaust now\nc.efi resources\n" + strings.Join(runs, "\n") + "\nc.efi resources\n",
	})})
	if all := readResources(t, r.Output, 2); all[0] != all[1] {
		t.Errorf("before: %+v; after: %+v", all[0], all[1])
	}
	for _, want := range []string{"The demo passed", "panic: on purpose", "out of memory"} {
		if !strings.Contains(r.Output, want) {
			t.Errorf("the output lacks %q:\n%s", want, r.Output)
		}
	}
	wantFiles(t, r.Volume, vmtest.Files{"unclosed.txt": "written before panic"})
}
