package disk

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A tree maps paths to contents. A path that ends in a slash is an empty
// directory, and contents after "-> " make a link.
type tree map[string]string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t testing.TB, dir string) string {
	t.Helper()
	for name, contents := range files {
		parent, base := filepath.Split(dir + "/" + name)
		check(t, os.MkdirAll(parent, 0o777))
		if target, isLink := strings.CutPrefix(contents, "-> "); isLink {
			check(t, os.Symlink(target, parent+base))
		} else if base != "" {
			check(t, os.WriteFile(parent+base, []byte(contents), 0o666))
		}
	}
	return dir
}

func readTree(t testing.TB, dir string) tree {
	t.Helper()
	files := tree{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil && name != manifestName {
			files[name] = string(data)
		} else if inside, _ := os.ReadDir(filepath.Join(dir, name)); entry.IsDir() && len(inside) == 0 && name != "." {
			files[name+"/"] = ""
		}
		return err
	}))
	return files
}

func temporary(t testing.TB, volume Volume) Image {
	t.Helper()
	image, err := Temporary(volume)
	check(t, err)
	t.Cleanup(func() { image.Close() })
	return image
}

func checkHolds(t *testing.T, image Image, want tree) {
	t.Helper()
	dir := t.TempDir()
	check(t, image.Extract(dir))
	if diff := cmp.Diff(want, readTree(t, dir)); diff != "" {
		t.Errorf("the volume (-want +got):\n%s", diff)
	}
}

// awkward has names that mean something to mtools, to a shell or to FAT.
func awkward() tree {
	files := tree{
		"empty/": "", "nothing": "", ".hidden/..x": "dots", "-i": "option", "-D/-o": "options", "a b/c d.txt": "spaces",
		"d1/plain": "one", "d[1]/bracket": "two", "d[1]/e[!a-z]/[": "three", "d]/x": "four", "d[[]1]/y": "five", "f1": "six", "f[1]": "seven", "$(x);'`&%@@1M,": "shell",
		"Mixed.Case": "m", "UPPER.TXT": "u", "lower.txt": "l", "É2.TXT": "latin", "日本語/Ωmega": "wide", "con.txt": "no device",
		"longfilename.txt": "long", "longfi~1.txt": "its alias", strings.Repeat("n", 255): "longest", "big": strings.Repeat("0123456789", 30_000),
	}
	for i := range 2*namesPerCall + 1 {
		files[fmt.Sprintf("many/the same beginning %d.txt", i)] = fmt.Sprint(i)
	}
	return files
}

func TestRoundTrip(t *testing.T) {
	dir := awkward().write(t, filepath.Join(t.TempDir(), "a:-b@@1M"))
	for _, volume := range []Volume{{Dir: dir}, {Dir: dir, MiB: 34}, {Dir: dir, FAT16: true}, {Dir: dir, FAT16: true, MiB: 3}} {
		checkHolds(t, temporary(t, volume), awkward())
	}
}

func TestAddedExcludedAndLinked(t *testing.T) {
	dir := tree{
		"efi/boot/bootx64.EFI": "theirs", "efi/boot/other": "kept", ".git/HEAD": "x", "module/.git": "x", "module/a": "a",
		"out/old": "x", "file": "-> module/a", "dir": "-> module",
	}.write(t, t.TempDir())
	image := temporary(t, Volume{Dir: dir, Exclude: []string{dir + "/out", "absent"}, Files: map[string][]byte{BootFile: []byte("ours"), "new/": nil}})
	checkHolds(t, image, tree{"efi/boot/BOOTX64.efi": "ours", "efi/boot/other": "kept", "module/a": "a", "file": "a", "dir/a": "a", "new/": ""})
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]tree{
		"differ only in case":     {"a/Makefile": "", "a/makefile": ""},
		"Ω: the names differ":     {"Ω": "", "ω": ""},
		`contains '?'`:            {"what?": ""},
		`contains '\\'`:           {`a\b`: ""},
		`contains '�'`:            {"\xff": ""},
		"ends with a space":       {"dot./a": ""},
		"DOS device":              {"Aux": ""},
		"its path is longer":      {strings.Repeat("directory/", 26) + "a": ""},
		"leads nowhere":           {"a": "-> b"},
		"directory that holds it": {"a/b": "-> .."},
		"č.txt: mtools cannot":    {"č.txt": ""},
		"EFI is in the way":       {"EFI": ""},
	} {
		_, err := Temporary(Volume{Dir: files.write(t, t.TempDir()), Files: map[string][]byte{BootFile: nil}})
		checkError(t, err, want)
	}

	withPipe, withGiant := t.TempDir(), tree{"giant": ""}.write(t, t.TempDir())
	check(t, syscall.Mkfifo(withPipe+"/pipe", 0o666))
	check(t, os.Truncate(withGiant+"/giant", 4<<30))
	for want, volume := range map[string]Volume{
		"only regular files":   {Dir: withPipe},
		"4 GiB":                {Dir: withGiant},
		"at least 34 MiB":      {MiB: 33},
		"too large for FAT16":  {MiB: 4096, FAT16: true},
		"the files take 5 MiB": {MiB: 3, FAT16: true, Files: map[string][]byte{"a": make([]byte, 4<<20)}},
	} {
		_, err := Temporary(volume)
		checkError(t, err, want)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestSameBytesAndValidGPT(t *testing.T) {
	var sums [2][]byte
	var name string
	for i, zone := range []string{"UTC", "Asia/Tokyo"} {
		t.Setenv("TZ", zone)
		dir := awkward().write(t, t.TempDir())
		name = filepath.Join(dir, "inside.img")
		for range i + 1 {
			check(t, WriteFile(name, Volume{Dir: dir, MiB: 40}))
		}
		data, err := os.ReadFile(name)
		check(t, err)
		sum := sha256.Sum256(data)
		sums[i] = sum[:]
	}
	if !bytes.Equal(sums[0], sums[1]) {
		t.Error("two copies of a tree give different images")
	}
	for want, words := range map[string][]string{
		"No problems found":  {"/sbin/sgdisk", "--verify"},
		"No errors detected": {"/sbin/sfdisk", "--verify"},
		"EFI System":         {"/sbin/sfdisk", "--list"},
	} {
		output, err := exec.Command(words[0], words[1], name).CombinedOutput()
		if text := strings.ToLower(string(output)); err != nil || !bytes.Contains(output, []byte(want)) || strings.Contains(text, "warning") || strings.Contains(text, "caution") || strings.Contains(text, "corrupt") {
			t.Errorf("%s: %v\n%s", words, err, output)
		}
	}
}

func TestFormatsAreWhatTheyClaim(t *testing.T) {
	for _, volume := range []Volume{{}, {MiB: 34}, {MiB: 268}, {FAT16: true}, {FAT16: true, MiB: 3}, {FAT16: true, MiB: 20}, {FAT16: true, MiB: 253}} {
		image := temporary(t, volume)
		partition, err := image.Partition()
		check(t, err)
		bootSector, err := io.ReadAll(io.LimitReader(partition, sectorSize))
		check(t, err)
		if want := map[bool]string{true: "FAT16", false: "FAT32"}[volume.FAT16]; !bytes.Contains(bootSector, []byte(want)) {
			t.Errorf("%+v is not %s", volume, want)
		}
		if info, _ := image.Stat(); info.Sys().(*syscall.Stat_t).Blocks*512 > 2*mebibyte {
			t.Errorf("%+v is not sparse", volume)
		}
	}
}

func TestOutput(t *testing.T) {
	first, second := tree{"a/stale": "1", "same": "1"}, tree{"same": "2", "a": "now a file"}
	image := func(files tree) Image { return temporary(t, Volume{Dir: files.write(t, t.TempDir())}) }
	out := filepath.Join(t.TempDir(), "new", "::out")
	for _, files := range []tree{{}, first, second} {
		check(t, Output(out).Receive(image(files)))
		if diff := cmp.Diff(files, readTree(t, out)); diff != "" {
			t.Errorf("the output (-want +got):\n%s", diff)
		}
	}
	checkHolds(t, temporary(t, Volume{Dir: out}), second)

	for _, mine := range []tree{{"notes": "added"}, {"same": "edited"}, {"folder/": ""}} {
		out := t.TempDir()
		check(t, Output(out).Receive(image(first)))
		want := maps.Clone(first)
		maps.Copy(want, mine)
		checkError(t, Output(mine.write(t, out)).Receive(image(second)), "would be lost")
		if diff := cmp.Diff(want, readTree(t, out)); diff != "" {
			t.Errorf("a refused output changed (-want +got):\n%s", diff)
		}
	}
}

func TestUnreadableVolumeKeepsTheOldOutput(t *testing.T) {
	files, out := tree{"a": "1"}, t.TempDir()
	image := temporary(t, Volume{Dir: files.write(t, t.TempDir())})
	check(t, Output(out).Receive(image))
	check(t, image.Truncate(volumeOffset))
	checkError(t, Output(out).Receive(image), "mcopy")
	if diff := cmp.Diff(files, readTree(t, out)); diff != "" {
		t.Errorf("the output (-want +got):\n%s", diff)
	}
}
