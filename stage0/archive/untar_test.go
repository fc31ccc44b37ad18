package archive

import (
	"archive/tar"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command/commandtest"
	"efiloader/stage0/internal/porttest"
	"efiloader/vfs/memfs"
)

type member struct {
	kind       byte
	name, text string // the text of a link is its target
}

func file(name, text string) member { return member{tar.TypeReg, name, text} }

func tarOf(members ...member) string {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, m := range members {
		header := &tar.Header{Typeflag: m.kind, Name: m.name, Linkname: m.text, Mode: 0o555}
		if m.kind == tar.TypeReg {
			header.Linkname, header.Size = "", int64(len(m.text))
		}
		if err := w.WriteHeader(header); err != nil {
			panic(err)
		}
		w.Write([]byte(m.text[:header.Size]))
	}
	w.Close()
	return packed.String()
}

func TestEveryFormatOfGNUTar(t *testing.T) {
	tree := files{strings.Repeat("n", 100): "full", strings.Repeat("directory/", 12) + "é": "prefix", "empty": ""}
	for _, format := range []string{"ustar", "gnu", "pax"} {
		cmd := exec.Command("tar", "--format="+format, "-cf", "-", ".")
		cmd.Dir = porttest.Host(t, tree).Path
		packed, err := cmd.Output()
		porttest.Must(t, err)
		porttest.Run(t, Untar, run{Name: format, Before: files{"in": string(packed)}, Args: "-f in", Changed: tree})
	}
}

func TestUntar(t *testing.T) {
	one, two := tarOf(member{tar.TypeDir, "d/", ""}, file("d/a", "1")), tarOf(file("d/a", "2"), file("b", "3"))
	porttest.Run(t, Untar,
		run{
			Name: "verbose", Before: files{"in": one, "d/a": "older"}, Args: "-v -f in", Changed: files{"d/a": "1"},
			Stdout: "Extracting from in\n Extracting dir d/\n Extracting file d/a\nEnd of in\n",
		},
		run{Name: "last first", Before: files{"1": one, "2": two}, Args: "-f 1 -f 2", Changed: files{"d/a": "1", "b": "3"}},
		run{Name: "joined", Before: files{"in": one + two}, Args: "-f in", Changed: files{"d/a": "2", "b": "3"}},
		run{Name: "dry run", Before: files{"in": one}, Args: "--chaos -f in"},
		run{Name: "checksum", Before: files{"in": strings.Replace(two, "b", "c", 1)}, Args: "-f in", Status: 1, Stderr: "a header is damaged"},
		run{Name: "case on the volume", Before: files{"in": two, "B": "old"}, Args: "-f in", Status: 1, Stderr: `both "B" and "b"`},
	)
	porttest.FailsWhenFull(t, Untar, files{"in": tarOf(file("a", "1"))}, "-f", "in")
	porttest.FailsWhenFull(t, Untar, files{"in": tarOf(file("a", "1")), "a": "old"}, "-f", "in")
}

func TestTruncatedTarWritesNothing(t *testing.T) {
	packed := tarOf(file("zeros", string(make([]byte, 2*tarBlock))), file(strings.Repeat("é", 60), "after a pax header"))
	for cut := 0; cut < len(packed)-tarBlock; cut += tarBlock / 4 {
		porttest.Run(t, Untar, run{Before: files{"in": packed[:cut]}, Args: "-f in", Status: 1, Stderr: "in: the archive is truncated"})
	}
}

func TestMembersThatAVolumeCannotTake(t *testing.T) {
	for m, cause := range map[member]string{
		{tar.TypeSymlink, "l", "ok"}:             "cannot hold links",
		{tar.TypeLink, "l", "ok"}:                "cannot hold links",
		{tar.TypeFifo, "p", ""}:                  "a device, a pipe",
		file("OK", ""):                           "differ only in case",
		file("ok/x", ""):                         "is a file, not a directory",
		file("a/../../x", ""):                    "outside the current directory",
		file("/x", ""):                           "outside the current directory",
		file(`..\x`, ""):                         "FAT cannot hold this name",
		file("fs1:/x", ""):                       "FAT cannot hold this name",
		file("dot./x", ""):                       "ends with a space or a dot",
		file(strings.Repeat("d/", 200)+"x", ""):  "path is longer",
		file(strings.Repeat("d/", 3000)+"x", ""): "longer than the limit",
	} {
		before := files{"in": tarOf(file("ok", "1"), m, file("last", "2"))}
		porttest.Run(t, Untar,
			run{Name: "strict", Before: before, Args: "-f in", Status: 1, Stderr: cause},
			run{Name: "lenient", Before: before, Args: "--non-strict -f in", Stderr: cause, Changed: files{"ok": "1", "last": "2"}},
		)
	}
}

func TestLinksOnTheHost(t *testing.T) {
	top := porttest.Host(t, files{"outside/kept": "kept", "target/Makefile": "upper"})
	dir, err := top.Chdir("target")
	porttest.Must(t, err)
	porttest.Must(t, dir.Symlink("../outside", "old"))
	packed := tarOf(
		member{tar.TypeDir, "readonly", ""}, file("readonly/a", "1"),
		member{tar.TypeLink, "hard", "readonly/a"}, member{tar.TypeSymlink, "sub/soft", "../hard"},
		member{tar.TypeSymlink, "new", "../outside"}, file("new/kept", "x"), file("old/kept", "x"),
		member{tar.TypeSymlink, "replaced", "../outside/kept"}, file("replaced", "2"),
		member{tar.TypeLink, "stolen", "../outside/kept"}, member{tar.TypeLink, "stolen", "new/kept"},
	)
	// The second run finds the links of the first in its way.
	for range 2 {
		got := commandtest.Run(Untar, dir, "--non-strict", "-f", porttest.Pipe(t, packed))
		if got.Status != 0 || strings.Count(got.Stderr, "skipped") != 4 {
			t.Errorf("got %+v", got)
		}
		want := files{"outside/kept": "kept", "target/Makefile": "upper", "target/readonly/a": "1", "target/hard": "1", "target/replaced": "2"}
		if diff := cmp.Diff(want, porttest.List(t, top)); diff != "" {
			t.Error(diff)
		}
		if target, err := os.Readlink(dir.Resolve("sub/soft")); target != "../hard" {
			t.Errorf("link to %q, %v", target, err)
		}
	}
}

func FuzzUntar(f *testing.F) {
	f.Add(tarOf(file("a/b", "1"), member{tar.TypeSymlink, "l", "a"}, file(strings.Repeat("é", 60), "2")))
	f.Fuzz(func(t *testing.T, packed string) {
		top := memfs.New(files{"target/in": packed})
		dir, err := top.Chdir("target")
		porttest.Must(t, err)
		dir.Store = smallStore{dir.Store}
		commandtest.Run(Untar, dir, "--non-strict", "-f", "in")
		if entries, _ := top.ReadDir("/"); len(entries) != 1 {
			t.Errorf("wrote outside the target: %v", entries)
		}
	})
}
