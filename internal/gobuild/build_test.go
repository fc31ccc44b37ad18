package gobuild

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const emptyMain = "package main\n\nfunc main() {}\n"

func TestBuild(t *testing.T) {
	const module = "module example.com/app\n\ngo 1.26\n"
	for name, c := range map[string]struct {
		files       map[string]string
		pkg, wanted string
	}{
		"a file with no module": {map[string]string{"app.go": emptyMain}, "app.go", ""},
		"a workspace": {map[string]string{
			"go.work": "go 1.26\n\nuse ./app\nuse ./lib\n", "app/go.mod": module, "lib/go.mod": "module example.com/lib\n\ngo 1.26\n",
			"lib/lib.go": "package lib\n", "app/main.go": "package main\n\nimport _ \"example.com/lib\"\n\nfunc main() {}\n",
		}, "./app", ""},
		"a library":       {map[string]string{"go.mod": module, "lib.go": "package lib\n"}, ".", "not one main package"},
		"a compile error": {map[string]string{"go.mod": module, "main.go": "package main\n\nfunc main() { missing() }\n"}, ".", "main.go:3"},
		"SYSCALL as bytes": {map[string]string{
			"go.mod": module, "main.go": "package main\n\nfunc raw()\n\nfunc main() { raw() }\n",
			"raw_amd64.s": "TEXT ·raw(SB), 4, $0\n\tMOVL $0x050f, AX\n\tBYTE $0x0f\n\tBYTE $0x05\n\tRET\n",
		}, ".", "+0x5 is a SYSCALL"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range c.files {
				file := filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			image, err := Build(Options{Package: c.pkg, Dir: dir})
			if c.wanted == "" && (err != nil || !strings.HasPrefix(string(image), "MZ")) || c.wanted != "" && (err == nil || !strings.Contains(err.Error(), c.wanted)) {
				t.Errorf("got %d bytes and %v; want error %q", len(image), err, c.wanted)
			}
		})
	}
}
