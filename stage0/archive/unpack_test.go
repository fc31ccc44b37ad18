package archive

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os/exec"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/stage0/internal/porttest"
	"efiloader/vfs"
	"efiloader/vfs/memfs"
)

type (
	files = porttest.Files
	run   = porttest.Case
)

var sample = func() (text string) {
	for i := range 40 {
		text += fmt.Sprintln("line", i*i)
	}
	return text
}()

// pack runs one of the usual compressors.
func pack(t testing.TB, line, text string) string {
	t.Helper()
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin = strings.NewReader(text)
	packed, err := cmd.Output()
	porttest.Must(t, err)
	return string(packed)
}

var packers = []struct {
	cmd      *command.Command
	line     string
	verifies bool
}{
	{Ungz, "gzip", true},
	{Unbz2, "bzip2 -1", true},
	{Unxz, "xz -0", true},
	{Unxz, "xz -0 --check=crc32 --block-size=150 -T2", true},
	{Unxz, "xz -0 --check=sha256", true},
	{Unxz, "xz -0 --check=none", false},
	{Unxz, "xz -0 --format=lzma", false},
}

func TestUnpack(t *testing.T) {
	const args = "--file in --output out"
	large := strings.Repeat(sample, 1000)
	for _, p := range packers {
		packed := pack(t, p.line, sample)
		porttest.Run(t, p.cmd,
			run{Name: p.line, Before: files{"in": packed, "out": large}, Args: args, Changed: files{"out": sample}},
			run{Name: "empty", Before: files{"in": pack(t, p.line, "")}, Args: args, Changed: files{"out": ""}},
			run{Name: "dry run", Before: files{"in": packed}, Args: args + " --chaos"},
			run{Name: "foreign", Before: files{"in": sample, "out": "old"}, Args: args, Status: 1, Stderr: "in: "},
			run{Name: "missing", Args: args, Status: 1, Stderr: "in: file does not exist"},
		)
		if !strings.Contains(p.line, "block-size") {
			porttest.Run(t, p.cmd, run{Name: "large, in place", Before: files{"in": pack(t, p.line, large)}, Args: "-f in -o in", Changed: files{"in": large}})
		}
		if p.verifies {
			porttest.Run(t, p.cmd, run{Name: "joined", Before: files{"in": packed + packed}, Args: args, Changed: files{"out": sample + sample}})
		}
		porttest.FailsWhenFull(t, p.cmd, files{"in": packed, "out": "old"}, strings.Fields(args)...)
	}
}

func TestEveryCutAndFlippedByte(t *testing.T) {
	for _, p := range packers {
		packed := pack(t, p.line, sample)
		unpack := func(packed string) (command.Status, string) {
			dir := memfs.New(files{"in": packed, "out": "old"})
			return commandtest.Run(p.cmd, dir, "-f", "in", "-o", "out").Status, porttest.List(t, dir)["out"]
		}
		for i := range len(packed) {
			if status, out := unpack(packed[:i]); status == 0 || out != "old" {
				t.Errorf("%s, cut at %d of %d: status %d, output %.20q", p.line, i, len(packed), status, out)
			}
			if !p.verifies {
				continue
			}
			flipped := []byte(packed)
			flipped[i] ^= 4
			if status, out := unpack(string(flipped)); status == 0 && out != sample || status != 0 && out != "old" {
				t.Errorf("%s, changed at %d: status %d, output %.20q", p.line, i, status, out)
			}
		}
	}
}

func gzipNamed(name string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Name, w.Extra = name, []byte("xy\x01\x00z")
	w.Write([]byte("text"))
	w.Close()
	return packed.String()
}

func TestNamesAndStatuses(t *testing.T) {
	plain, xz := gzipNamed(""), pack(t, "xz -0", "text")
	porttest.Run(t, Ungz,
		run{Name: "suffix", Before: files{"d/a.GZ": plain}, Args: "-f d/a.GZ", Changed: files{"d/a": "text"}},
		run{Name: "tgz", Before: files{"a.tgz": plain}, Args: "-f a.tgz", Changed: files{"a.tar": "text"}},
		run{Name: "stored name", Before: files{"a.gz": gzipNamed(`../x\y/b`)}, Args: "-f a.gz", Changed: files{"b": "text"}},
		run{Name: "no name", Before: files{"a": gzipNamed("..")}, Args: "-f a", Status: 1, Stderr: "name the output with -o"},
		run{Name: "padding", Before: files{"a.gz": plain + "\x00\x00"}, Args: "-f a.gz", Changed: files{"a": "text"}},
		run{Name: "bad deflate", Before: files{"a.gz": pack(t, "gzip", "")[:10] + "\xff\xff"}, Args: "-f a.gz", Status: 3, Stderr: "corrupt"},
	)
	porttest.Run(t, Unbz2, run{Name: "suffix", Before: files{"a.bz2": pack(t, "bzip2", "text")}, Args: "-f a.bz2", Changed: files{"a": "text"}})
	hugeDictionary := []byte(xz)
	hugeDictionary[16] = 40
	unknownFilter := []byte(xz)
	unknownFilter[14] = 0x22
	for _, packed := range [][]byte{hugeDictionary, unknownFilter} {
		binary.LittleEndian.PutUint32(packed[20:], crc32.ChecksumIEEE(packed[12:20])) // of the block's header
	}
	porttest.Run(t, Unxz,
		run{Name: "stdout and padding", Before: files{"a": xz + strings.Repeat("\x00", 2*bufferSize)}, Args: "-f a", Stdout: "text"},
		run{Name: "empty stdin", Status: 6, Stderr: "standard input: the archive is truncated"},
		run{Name: "filter", Before: files{"a": pack(t, "xz --x86 --lzma2=preset=0", "\xE8\x01\x00\x00\x00")}, Args: "-f a", Stdout: "\xE8\x01\x00\x00\x00"},
		run{Name: "unknown filter", Before: files{"a": string(unknownFilter)}, Args: "-f a", Status: 55, Stderr: "filter"},
		run{Name: "later dictionary", Before: files{"a": xz + string(hugeDictionary)}, Args: "-f a -o b", Status: 1, Stderr: "above the limit"},
		run{Name: "dictionary", Before: files{"a": string(hugeDictionary)}, Args: "-f a", Status: 1, Stderr: "above the limit"},
	)
}

func TestUnreadableInputIsNamedOnce(t *testing.T) {
	for _, cmd := range Commands {
		got := commandtest.Run(cmd, porttest.Host(t, files{"folder/a": ""}), "-f", "folder", "--chaos")
		if got.Status != 1 || strings.Count(got.Stderr, "folder") != 1 || !strings.Contains(got.Stderr, "is a directory") {
			t.Errorf("%s: %+v", cmd.Name, got)
		}
	}
}

type smallStore struct{ vfs.Store }

func (smallStore) Free(string) (int64, error) { return 100, nil }

func TestFreeSpace(t *testing.T) {
	sixty := sample[:60]
	for cmd, packed := range map[*command.Command]string{Ungz: pack(t, "gzip", sample), Untar: tarOf(file("a", sixty), file("b", sixty))} {
		dir := memfs.New(files{"in.gz": packed})
		dir.Store = smallStore{dir.Store}
		got := commandtest.Run(cmd, dir, "-f", "in.gz")
		if got.Status != 1 || !strings.Contains(got.Stderr, "more than the free space") || len(porttest.List(t, dir)) != 1 {
			t.Errorf("%s: %+v", cmd.Name, got)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for i, p := range packers {
		f.Add(uint8(i), pack(f, p.line, sample))
	}
	f.Fuzz(func(t *testing.T, choice uint8, packed string) {
		dir := memfs.New(files{"in": packed, "out": "old"})
		dir.Store = smallStore{dir.Store}
		got := commandtest.Run(packers[int(choice)%len(packers)].cmd, dir, "-f", "in", "-o", "out")
		if got.Status != 0 && porttest.List(t, dir)["out"] != "old" {
			t.Errorf("a failure changed the output: %+v", got)
		}
	})
}
