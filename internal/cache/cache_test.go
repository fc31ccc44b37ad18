package cache

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

const testBlockSize, testLimit = 8, 40

func newTestCache(disk Disk) (*Cache, vfs.Dir) {
	c := New(disk, testLimit)
	c.blockSize = testBlockSize
	return c, vfs.Dir{Store: c, Path: "/"}
}

func tree(dir vfs.Dir, path string, into map[string]string) map[string]string {
	entries, _ := dir.ReadDir(path)
	for _, entry := range entries {
		name := path + entry.Name()
		if entry.IsDir() {
			into[name+"/"] = ""
			tree(dir, name+"/", into)
		} else if data, err := dir.ReadFile(name); err != nil || int64(len(data)) != entry.Size() {
			into[name] = "unreadable, or of another size than listed"
		} else {
			into[name] = string(data)
		}
	}
	return into
}

func TestCacheBehavesAsThePlainStore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := map[string]string{"a": "0123456789abcdefghijklmnopqrstuvwxyz", "d/b": "in a directory"}
		disk, model := newFakeDisk(start), memfs.New(start)
		c, dir := newTestCache(disk)
		names := rapid.SampledFrom([]string{"/a", "/A", "/b", "/d", "/D/b", "/d/c", "/e", "/e/b", "/a/x", "/b?"})
		texts := rapid.SliceOfN(rapid.ByteRange('A', 'Z'), 0, 70)
		offsets := rapid.Int64Range(0, 60)

		both := func(run func(t *rapid.T, name string) func(vfs.Dir) error) func(*rapid.T) {
			return func(t *rapid.T) {
				do := run(t, names.Draw(t, "name"))
				if got, want := do(dir), do(model); (got == nil) != (want == nil) {
					t.Fatalf("got %v, want %v", got, want)
				}
			}
		}
		// edit changes an open file, and the model by what change makes of its contents.
		edit := func(change func(t *rapid.T, f *File, old []byte) []byte) func(*rapid.T) {
			return func(t *rapid.T) {
				name := names.Draw(t, "name")
				old, err := model.ReadFile(name)
				if err != nil {
					return
				}
				f, err := c.OpenFile(name, os.O_RDWR)
				if err != nil {
					t.Fatal(err)
				}
				defer f.Close()
				model.WriteFile(name, change(t, f, slices.Clone(old)), 0)
			}
		}
		var givenAway, asGiven []byte
		t.Repeat(map[string]func(*rapid.T){
			"write": both(func(t *rapid.T, name string) func(vfs.Dir) error {
				text := texts.Draw(t, "text")
				return func(d vfs.Dir) error { return d.WriteFile(name, text, 0) }
			}),
			"discard": both(func(t *rapid.T, name string) func(vfs.Dir) error {
				text := texts.Draw(t, "text")
				return func(d vfs.Dir) error {
					draft, err := d.Create(name, 0)
					if err == nil {
						draft.Write(text)
						draft.Discard()
					}
					return err
				}
			}),
			"append": both(func(t *rapid.T, name string) func(vfs.Dir) error {
				text := texts.Draw(t, "text")
				return func(d vfs.Dir) error {
					w, err := d.Append(name)
					if err != nil {
						return err
					}
					w.Write(text)
					return w.Close()
				}
			}),
			"mkdir": both(func(_ *rapid.T, name string) func(vfs.Dir) error {
				return func(d vfs.Dir) error { return d.Mkdir(name, 0) }
			}),
			"remove": both(func(_ *rapid.T, name string) func(vfs.Dir) error {
				return func(d vfs.Dir) error { return d.Remove(name) }
			}),
			"rename": both(func(t *rapid.T, name string) func(vfs.Dir) error {
				to := names.Draw(t, "to")
				return func(d vfs.Dir) error { return d.Rename(name, to) }
			}),
			"write at": edit(func(t *rapid.T, f *File, old []byte) []byte {
				text, offset := append(texts.Draw(t, "text"), '!'), offsets.Draw(t, "offset")
				f.WriteAt(text, offset)
				return overwritten(old, text, offset)
			}),
			"truncate": edit(func(t *rapid.T, f *File, old []byte) []byte {
				size := offsets.Draw(t, "size")
				f.Truncate(size)
				return resized(old, size)
			}),
			"rewrite through a loan": edit(func(t *rapid.T, f *File, old []byte) []byte {
				offset, used := offsets.Draw(t, "offset"), 0
				f.BeginRewrite()
				memory, _ := f.Lend(offset, true, func() int { return used })
				used = copy(memory, "xyz")
				f.EndRewrite()
				return overwritten(old, []byte("xyz")[:used], offset)[:offset+int64(used)]
			}),
			"read": func(t *rapid.T) {
				name := names.Draw(t, "name")
				givenAway, _ = dir.ReadFile(name)
				asGiven = slices.Clone(givenAway)
				if want, _ := model.ReadFile(name); string(givenAway) != string(want) {
					t.Fatalf("read %q, want %q", givenAway, want)
				}
			},
			"forget": func(*rapid.T) { c.Forget() },
			"": func(t *rapid.T) {
				if c.Used() > testLimit+2*testBlockSize || !slices.Equal(givenAway, asGiven) {
					t.Fatalf("%d bytes are held; %q was read as %q", c.Used(), givenAway, asGiven)
				}
			},
		})
		want := tree(model, "/", map[string]string{})
		if diff := cmp.Diff(want, tree(dir, "/", map[string]string{})); diff != "" {
			t.Fatalf("in the cache:\n%s", diff)
		}
		if err := c.Sync(); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, tree(disk.Dir, "/", map[string]string{})); diff != "" {
			t.Fatalf("on the disk:\n%s", diff)
		}
	})
}

// Sizes below and above the limit fail at the end, and at an eviction.
func TestNoFailedWriteGoesUnnoticed(t *testing.T) {
	for size := 11; size < 4*testLimit; size += 7 {
		disk := newFakeDisk(map[string]string{"old": "precious"})
		disk.room = 10
		c, dir := newTestCache(disk)
		text := []byte(strings.Repeat("x", size))
		for _, name := range []string{"old", "new"} {
			if err := dir.WriteFile(name, text, 0); !errors.Is(err, vfs.ErrFull) {
				t.Errorf("%d bytes to %s: got %v", size, name, err)
			}
		}
		if diff := cmp.Diff(map[string]string{"/old": "precious"}, tree(disk.Dir, "/", map[string]string{})); diff != "" {
			t.Errorf("%d bytes:\n%s", size, diff)
		}

		log, _ := dir.Append("log")
		log.Write(text)
		if err := log.Close(); !errors.Is(err, vfs.ErrFull) {
			t.Errorf("appending %d bytes: got %v", size, err)
		}
		c.Sync()

		f, _ := c.OpenFile("/child", os.O_RDWR|os.O_CREATE)
		f.WriteAt(text, 0)
		f.Close()
		if err := c.Sync(); err == nil || err.Error() != "/child: the volume is full" {
			t.Errorf("a child's %d bytes: got %v", size, err)
		}
		if info, err := dir.Stat("child"); err != nil || info.Size() > disk.room {
			t.Errorf("the cache still shows what the disk refused: %v, %v", info, err)
		}
	}
}
