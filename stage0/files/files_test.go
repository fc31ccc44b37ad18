package files

import (
	"bufio"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"efiloader/command/commandtest"
	"efiloader/stage0/internal/porttest"
	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

type (
	files = porttest.Files
	run   = porttest.Case
)

var ab = files{"a": "A", "b": "B", "d/c": "C"}

func TestCatm(t *testing.T) {
	porttest.Run(t, Catm,
		run{Name: "joins", Before: ab, Args: `out a b d\c`, Changed: files{"out": "ABC"}},
		run{Name: "no input", Before: ab, Args: "a", Changed: files{"a": ""}},
		run{Name: "output is an input", Before: ab, Args: "a b a a", Changed: files{"a": "BAA"}},
		run{Name: "missing input", Before: ab, Args: "a b none", Status: 1, Stderr: "none: file does not exist"},
		run{Name: "no output", Args: `"" a`, Status: 1, Stderr: "usage"},
	)
	porttest.FailsWhenFull(t, Catm, ab, "a", "b")
}

func TestCp(t *testing.T) {
	porttest.Run(t, Cp,
		run{Name: "file", Before: ab, Args: "-v a b", Stdout: "'a' -> 'b'\n", Changed: files{"b": "A"}},
		run{Name: "several", Before: ab, Args: "-v a b d/", Stdout: "'a' -> 'd/a'\n'b' -> 'd/b'\n", Changed: files{"d/a": "A", "d/b": "B"}},
		run{Name: "to here", Before: ab, Args: "d/c .", Changed: files{"c": "C"}},
		run{Name: "onto itself", Before: ab, Args: "a ./a"},
		run{Name: "several to a file", Before: ab, Args: "a d/c b", Status: 1, Stderr: "b: not a directory"},
		run{Name: "missing directory", Before: ab, Args: "a e/", Status: 1, Stderr: "e/: file does not exist"},
		run{Name: "bad name", Before: ab, Args: "a x?", Status: 1, Stderr: "FAT cannot hold"},
		run{Name: "directory", Before: ab, Args: "d b", Status: 1, Stderr: "d: is a directory"},
	)
	porttest.FailsWhenFull(t, Cp, ab, "a", "b")
}

func TestMatch(t *testing.T) {
	porttest.Run(t, Match,
		run{Name: "same", Args: "-h -h"},
		run{Name: "different", Args: "a A", Status: 1},
		run{Name: "one word", Args: "a", Status: 2, Stderr: "two words"},
	)
}

func TestMkdir(t *testing.T) {
	porttest.Run(t, Mkdir,
		run{Name: "exists", Before: ab, Args: "d", Status: 1, Stderr: "d: file already exists"},
		run{Name: "options act on later names", Args: "x/y -p", Status: 1, Stderr: "x/y: file does not exist"},
		run{Name: "through a file", Before: ab, Args: "-p a/x", Status: 1, Stderr: "a: not a directory"},
		run{Name: "bad mode", Args: "-m 8 x", Status: 1, Stderr: "malformed mode"},
		run{Name: "version", Args: "-v", Stdout: mkdirVersion + "\n"},
	)
	dir := memfs.New(ab)
	got := commandtest.Run(Mkdir, dir, "-p", "d", `/d\x//y/`)
	if _, err := dir.Chdir("d/x/y"); err != nil || got.Status != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestModes(t *testing.T) {
	porttest.Run(t, Chmod,
		run{Name: "verbose", Before: ab, Args: "-v 755 a b", Stdout: "mode of 'b' changed to 0755\nmode of 'a' changed to 0755\n"},
		run{Name: "symbolic", Before: ab, Args: "+x a", Status: 1, Stderr: `malformed mode "+x"`},
		run{Name: "missing", Args: "755 a", Status: 1, Stderr: "a: file does not exist"},
	)
	dir := porttest.Host(t, ab)
	commandtest.Run(Chmod, dir, "4711", "a")
	commandtest.Run(Mkdir, dir, "-m", "700", "-p", "x/y")
	for name, want := range map[string]fs.FileMode{"a": fs.ModeSetuid | 0o711, "x": fs.ModeDir | 0o700, "x/y": fs.ModeDir | 0o700} {
		if info, err := dir.Stat(name); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v; want mode %v", name, info, err, want)
		}
	}
}

type readOnly struct{ vfs.Store }

func (readOnly) Remove(string) error { return errors.New("write protected") }

func TestRm(t *testing.T) {
	dir := memfs.New(ab)
	got := commandtest.Run(Rm, dir, "-r", "a", "d", "d/c")
	if left := porttest.List(t, dir); got.Status != 0 || strings.Count(got.Stderr, "warning") != 2 || len(left) != 1 {
		t.Errorf("got %+v, leaving %v", got, left)
	}
	dir.Store = readOnly{dir.Store}
	if got := commandtest.Run(Rm, dir, "b"); got.Status != 1 || got.Stderr != "rm: b: write protected\n" {
		t.Errorf("on a read-only volume: %+v", got)
	}
}

func TestReplace(t *testing.T) {
	porttest.Run(t, Replace,
		run{Name: "in place", Before: files{"f": "aaa\x00a"}, Args: "-f f -o f -m aa -r a", Changed: files{"f": "aa\x00a"}},
		run{Name: "whole file with nothing", Before: files{"f": "ab"}, Args: `-f f -m ab -r ""`},
		run{Name: "short file", Before: files{"f": "a"}, Args: "-f f -m ab -r c", Stdout: "a"},
		run{Name: "empty pattern", Before: ab, Args: `-f a -m "" -r c`, Status: 1, Stderr: "usage"},
	)
	porttest.FailsWhenFull(t, Replace, ab, strings.Fields("-f a -o a -m A -r B")...)
}

func TestReplacerAcrossWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.StringMatching("[ab]{0,5}")).Draw(t, "pieces")
		old := rapid.StringMatching("[ab]{1,4}").Draw(t, "old")
		var got strings.Builder
		r := replacer{out: bufio.NewWriter(&got), old: []byte(old), new: "ba"}
		for _, piece := range pieces {
			r.Write([]byte(piece))
		}
		if want := strings.ReplaceAll(strings.Join(pieces, ""), old, "ba"); r.Close() != nil || got.String() != want {
			t.Fatalf("got %q, want %q", &got, want)
		}
	})
}

// The digests of "abc" and of nothing, from FIPS 180.
const (
	abcSum   = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	emptySum = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	list     = abcSum + "  abc\n" + emptySum + "  empty\n"
)

func withList(text string) files { return files{"abc": "abc", "empty": "", "list": text} }

func TestSha256sum(t *testing.T) {
	const passed = "abc: OK\nempty: OK\n"
	porttest.Run(t, Sha256sum,
		run{Name: "prints", Before: withList(""), Args: "abc empty", Stdout: list},
		run{Name: "writes", Before: withList(""), Args: "-o list abc empty", Changed: files{"list": list}},
		run{Name: "missing file", Before: withList("old"), Args: "-o list abc none", Status: 1, Stderr: "none: file does not exist"},
		run{Name: "binary mark", Before: withList("# note\n" + strings.ToUpper(abcSum) + " *abc"), Args: "-c list", Stdout: "abc: OK\n"},
		run{
			Name: "goes on after a difference", Before: withList(emptySum + "  abc\n" + list), Args: "-c list", Status: 1,
			Stdout: "abc: FAILED\nWanted:   " + emptySum + "\nReceived: " + abcSum + "\n" + passed, Stderr: "1 of 3 files do not match",
		},
		run{Name: "missing listed file", Before: withList(abcSum + "  none"), Args: "-c list", Status: 1, Stderr: `list:1:67: "none": file does not exist`},
		run{Name: "short digest", Before: withList(list + abcSum[2:] + "  abc"), Args: "-c list", Status: 1, Stderr: "list:3:1: expected a digest"},
		run{Name: "no name", Before: withList(abcSum + " \n"), Args: "-c list", Status: 1, Stderr: "expected a file name"},
		run{Name: "empty list", Before: withList("\n"), Args: "-c list", Status: 1, Stderr: "no digests"},
		run{Name: "no list", Args: "-c", Status: 1, Stderr: "usage"},
	)
	for name, text := range porttest.Resaved(list) {
		porttest.Run(t, Sha256sum, run{Name: name, Before: withList(text), Args: "-c list", Stdout: passed})
	}
	porttest.FailsWhenFull(t, Sha256sum, withList("old"), "-o", "list", "abc")
}

func FuzzChecksumList(f *testing.F) {
	f.Add(list)
	f.Fuzz(func(t *testing.T, text string) {
		got := commandtest.Run(Sha256sum, memfs.New(withList(text)), "-c", "list")
		if text = strings.ToLower(text); got.Status == 0 && !strings.Contains(text, abcSum) && !strings.Contains(text, emptySum) {
			t.Errorf("passed with no right digest: %+v", got)
		}
	})
}
