package test

import (
	"strings"
	"testing"

	"efiloader/internal/vmtest"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	r := vmtest.Run(t, vmtest.Config{Args: []string{"twice.kaem"}, Files: vmtest.Files{
		"twice.kaem":      "PATH=/bin\nM2LIBC_PATH=/nowhere\ncd \"my work\"\ndemo --keep\ndemo\n",
		"my work/":        "",
		"demo/guests.txt": "the user's own",
		"bin/hex0.efi":    "no program",
		"bin/M1.efi":      "no program",
	}})
	if r.Status != 0 || strings.Count(r.Output, "The demo passed: 3 programs") != 2 {
		t.Fatalf("status %#x:\n%s", r.Status, r.Output)
	}
	for _, greeting := range []string{"Hello from hex0\n", "Hello from M1\n", "Hello from C, after 2 other programs\n"} {
		if n := strings.Count(r.Output, greeting); n != 2 {
			t.Errorf("%q was shown %d times, want 2", greeting, n)
		}
	}
	if got, want := r.File("demo-2/guests.txt"), "hex0 was here\nM1 was here\nC was here, as guest 3\n"; got != want {
		t.Errorf("the guest book holds %q, want %q", got, want)
	}
	if got := r.File("demo/guests.txt"); got != "the user's own" {
		t.Errorf("the user's file now holds %q", got)
	}
	if r.Exists("demo-3") {
		t.Error("the second run left its directory behind")
	}
}
