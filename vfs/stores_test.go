package vfs_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"efiloader/vfs"
	"efiloader/vfs/hostfs"
	"efiloader/vfs/memfs"
	"efiloader/vfs/overlay"
)

func TestResolveVolume(t *testing.T) {
	for _, test := range [][3]string{
		{"/a", `b\.\c/../d`, "/a/b/d"},
		{"/a", `..\..\b`, "/b"},
		{"/a", `FS01:\b`, "fs1:/b"},
		{"fs1:/a", "b", "fs1:/a/b"},
		{"fs1:/a", `\b`, "/b"},
		{"fs1:/a", "fs0:b", "/b"},
	} {
		if got := vfs.ResolveVolume(test[0], test[1]); got != test[2] {
			t.Errorf("%s in %s is %s, want %s", test[1], test[0], got, test[2])
		}
	}
}

// tree lists every file with its contents, and every directory.
func tree(t *rapid.T, dir vfs.Dir, path string) map[string]string {
	entries, err := dir.ReadDir(path)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		name := path + entry.Name()
		if entry.IsDir() {
			files[name+"/"] = ""
			maps.Copy(files, tree(t, dir, name+"/"))
			continue
		}
		data, err := dir.ReadFile(name)
		if err != nil || int64(len(data)) != entry.Size() {
			t.Fatalf("%s has %d bytes, but reading gives %q, %v", name, entry.Size(), data, err)
		}
		files[name] = string(data)
	}
	return files
}

// agreesWithMemfs does the same things to a store and to a model that starts out alike.
func agreesWithMemfs(t *rapid.T, store, model vfs.Dir) {
	path := rapid.SampledFrom([]string{"a", "A", "b", "d", `D\a`, "d/B", "d/e", "d/../b", "no/a", "a?", "fs1:/a"})
	for range rapid.IntRange(1, 20).Draw(t, "steps") {
		name, other := path.Draw(t, "name"), path.Draw(t, "other")
		operations := []func(vfs.Dir) error{
			func(d vfs.Dir) error { return d.WriteFile(name, []byte(other), 0o666) },
			func(d vfs.Dir) error { return d.Mkdir(name, 0o777) },
			func(d vfs.Dir) error { return d.Remove(name) },
			func(d vfs.Dir) error {
				if _, err := d.ReadFile(name); err != nil {
					return err
				}
				return d.Rename(name, other)
			},
			func(d vfs.Dir) error {
				file, err := d.Append(name)
				if err != nil {
					return err
				}
				_, err = io.WriteString(file, "+")
				return errors.Join(err, file.Close())
			},
		}
		operation := operations[rapid.IntRange(0, len(operations)-1).Draw(t, "operation")]
		if got, want := operation(store), operation(model); (got == nil) != (want == nil) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if diff := cmp.Diff(tree(t, model, "/"), tree(t, store, "/")); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	}
}

func TestHostVolumeBehavesLikeFAT(t *testing.T) {
	scratch := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(scratch, "")
		if err != nil {
			t.Fatal(err)
		}
		volume, err := hostfs.NewVolume(dir)
		if err != nil {
			t.Fatal(err)
		}
		agreesWithMemfs(t, volume.Root(), memfs.New(nil))
	})
}

// The superuser may write any file, so the system is the oracle.
func TestHostKeepsAProtectedFile(t *testing.T) {
	name := t.TempDir() + "/protected"
	if err := os.WriteFile(name, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	got := hostfs.Native().WriteFile(name, []byte("new"), 0o666)
	if want := os.WriteFile(name, []byte("new"), 0o666); (got == nil) != (want == nil) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOverlayLeavesItsBaseAlone(t *testing.T) {
	files := map[string]string{"a": "1", "d/a": "2"}
	rapid.Check(t, func(t *rapid.T) {
		base := memfs.New(files)
		before := tree(t, base, "/")
		layer := overlay.New(base.Store)
		top := vfs.Dir{Store: layer, Path: "/"}
		agreesWithMemfs(t, top, memfs.New(files))
		if diff := cmp.Diff(before, tree(t, base, "/")); diff != "" {
			t.Fatalf("the base changed:\n%s", diff)
		}

		after := tree(t, top, "/")
		isListed := func(name string) bool {
			return slices.ContainsFunc(layer.Changed(), func(path string) bool { return strings.EqualFold(path, strings.TrimSuffix(name, "/")) })
		}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			old, was := before[name]
			if now, is := after[name]; (was != is || old != now) && !isListed(name) {
				t.Fatalf("%s is not among %v", name, layer.Changed())
			}
		}
	})
}

func TestOverlayForgetsTemporaryFiles(t *testing.T) {
	layer := overlay.New(memfs.New(nil).Store)
	dir := vfs.Dir{Store: layer, Path: "/"}
	if err := errors.Join(dir.WriteFile("t", nil, 0o666), dir.Remove("T")); err != nil || layer.Changed() != nil {
		t.Errorf("got %v and %v, want no change", err, layer.Changed())
	}
}
