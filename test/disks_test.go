package test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"efiloader/internal/qemu"
	"efiloader/internal/vmtest"
)

var (
	powerCuts = flag.Int("power-cuts", 3, "how often TestPowerCuts kills the machine")
	fileSeeds = flag.Int("file-seeds", 6, "how many seeds TestServedFilesBehaveAsFATDoes tries")
)

func TestServedFilesBehaveAsFATDoes(t *testing.T) {
	t.Parallel()
	source := childSource(t, "fileops.c")
	var script strings.Builder
	for seed := range *fileSeeds {
		fmt.Fprintf(&script, "./served.efi s%d %[1]d 1200\n./real.efi r%[1]d %[1]d 1200\n", seed)
	}
	// So little memory makes the cache evict.
	r := vmtest.Run(t, vmtest.Config{Memory: 128, Timeout: time.Duration(3+*fileSeeds/4) * time.Minute, Files: vmtest.Files{
		"kaem.run": script.String(), "served.efi": vmtest.Served(t, source), "real.efi": vmtest.C(t, source),
	}, Args: []string{"-c", "kaem --non-strict -f kaem.run"}})
	dir := r.Dir()
	for seed := range *fileSeeds {
		served, real := readTree(t, fmt.Sprint(dir, "/s", seed)), readTree(t, fmt.Sprint(dir, "/r", seed))
		got, want := strings.Split(served["log"], "\n"), strings.Split(real["log"], "\n")
		if len(want) < 1200 || len(got) != len(want) {
			t.Fatalf("seed %d: the logs have %d and %d lines:\n%s", seed, len(got), len(want), r.Output)
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("seed %d, after\n%s\nserved: %q\nFAT:    %q", seed, strings.Join(want[max(i-25, 0):i], "\n"), got[i], want[i])
				break
			}
		}
		if got, want := slices.Sorted(maps.Keys(served)), slices.Sorted(maps.Keys(real)); !slices.Equal(got, want) {
			t.Errorf("seed %d: the disk has %q, want %q", seed, got, want)
		}
		for name, want := range real {
			if got := served[name]; got != want {
				at := 0
				for at < min(len(got), len(want)) && got[at] == want[at] {
					at++
				}
				t.Errorf("seed %d: %s differs at %#x: %.16q, want %.16q", seed, name, at, got[at:], want[at:])
			}
		}
	}
	wantClean(t, r.Volume)
}

func TestMachinesAndDisks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]vmtest.Config{
		"IDE FAT16 128 MiB": {Bus: qemu.IDE, FAT16: true, Memory: 128, CPU: "qemu64"},
		"AHCI SMM 256 MiB":  {Bus: qemu.AHCI, Firmware: vmtest.SMM, Memory: 256},
		"NVMe 8 GiB":        {Bus: qemu.NVMe, Memory: 8192},
		"USB max 128 MiB":   {Bus: qemu.USB, Memory: 128, CPU: "max"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.Files = withChildren(t, vmtest.Files{"kaem.run": "demo\n./s.efi fill a 40\n./c.efi fill b 3\ncatm c a b\n"})
			s := vmtest.Boot(t, c)
			s.Expect("PASSED")
			s.Expect(rootPrompt)
			s.Kill()
			wantFiles(t, s.Volume, vmtest.Files{"c": filled(40) + filled(3)})
			wantClean(t, s.Volume)
		})
	}
}

func TestFilesLargerThanMemoryStream(t *testing.T) {
	t.Parallel()
	const blocks = 2200 // 137 MiB
	r := runSteps(t, vmtest.Config{Memory: 128, MiB: 400, Files: withChildren(t, vmtest.Files{})}, []step{
		{fmt.Sprint("./s.efi fill large ", blocks, "; cp large copy"), `(?:\[.*\n)*`},
		{`M1 -f large`, `.*large.*out of memory.*`},
	})
	wantFiles(t, r.Volume, vmtest.Files{"copy": filled(blocks)})
}

func TestFullVolume(t *testing.T) {
	t.Parallel()
	r := runSteps(t, vmtest.Config{FAT16: true, MiB: 16, Files: withChildren(t, vmtest.Files{"old": "precious"})}, []step{
		{`./s.efi fill served 300`, `.*s\.efi.*served: the volume is full`},
		{`rm served; ./c.efi fill foreign 300`, `.*c\.efi.*foreign: the volume is full`},
		{`rm foreign; ./s.efi spawn s.efi fill nested 300`, `(?s).*nested: the volume is full`},
		{`rm nested; ./s.efi fill most 100`, ``},
		{`catm old most most`, `.*old: the volume is full`},
		{`catm new most most`, `.*new: the volume is full`},
		{`ls -1`, "EFI/?\nc.efi\nmost\nold\ns.efi"},
	})
	wantFiles(t, r.Volume, vmtest.Files{"old": "precious", "most": filled(100)})
	wantClean(t, r.Volume)
}

func TestReadOnlyVolume(t *testing.T) {
	t.Parallel()
	runSteps(t, vmtest.Config{ReadOnly: true, Files: withChildren(t, vmtest.Files{"old": "text\n"})}, []step{
		{`./s.efi fill new 1`, `.*s\.efi.*new: the volume is read-only.*`},
		{`./s.efi copy old old`, `.*s\.efi.*old: the volume is read-only.*`},
		{`./c.efi fill new 1`, `.*c\.efi.*new: the volume is read-only.*`},
		{`cp old new`, `.*new: the volume is read-only.*`},
		{`mkdir dir`, `.*dir: the volume is read-only.*`},
		{`cat old`, `text`},
	})
}

func TestFailingDisk(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("-", 256<<10)
	c := vmtest.Config{Files: withChildren(t, vmtest.Files{"unreadable": padding + "READ ME" + padding, "unwritable": padding + "WRITE ME" + padding})}
	c.Reuse = c.Preview(t)
	c.Faults = []qemu.Fault{{Sector: c.Reuse.Sector("READ ME")}, {Sector: c.Reuse.Sector("WRITE ME"), Write: true}}
	runSteps(t, c, []step{
		{`./s.efi copy unreadable out`, `.*s\.efi.*unreadable: the disk reported an error.*`},
		{`sha256sum unreadable`, `.*unreadable: the disk reported an error.*`},
		{`./s.efi fill unwritable 8`, `.*s\.efi.*unwritable: the disk reported an error.*`},
	})
}

// FAT's table reaches the disk before its directories do. A directory that
// cannot be written leaves the disk as a power cut between the two would.
func TestNoNameOutlivesItsClusters(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"rm dir/victim", "./s.efi copy short dir/victim"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := vmtest.Config{Args: []string{"-c", command}, Files: withChildren(t, vmtest.Files{"dir/victim": filled(3), "short": "AB"})}
			c.Reuse = c.Preview(t)
			c.Faults = []qemu.Fault{{Sector: c.Reuse.Sector("VICTIM  "), Write: true}}
			r := vmtest.Run(t, c)
			if r.Status == 0 || !strings.Contains(r.Output, "victim: the disk reported an error") {
				t.Errorf("status %d:\n%s", r.Status, r.Output)
			}
			wantFiles(t, r.Volume, vmtest.Files{"dir/victim": filled(3)})
		})
	}
}

func TestPowerCuts(t *testing.T) {
	t.Parallel()
	const rounds = 12
	var script strings.Builder
	want := map[string]string{}
	for i := range rounds {
		fmt.Fprintf(&script, "./s.efi fill s%d %d\necho finished s%[1]d\n./c.efi fill c%[1]d 2\necho finished c%[1]d\n", i, i+1)
		fmt.Fprintf(&script, "catm p%d s%[1]d c%[1]d\necho finished p%[1]d\ncp p%[1]d latest\n./s.efi fill shrinking %d\n", i, rounds-i)
		want[fmt.Sprint("s", i)], want[fmt.Sprint("c", i)], want[fmt.Sprint("p", i)] = filled(i+1), filled(2), filled(i+1)+filled(2)
	}
	for seed := range uint64(*powerCuts) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			wantWhole := func(v *vmtest.Volume, name string) {
				if got := v.Salvage(name); got != want[name] {
					t.Errorf("%s is damaged: it has %d bytes, of %d", name, len(got), len(want[name]))
				}
			}
			random := rand.New(rand.NewPCG(seed, 1))
			s := vmtest.Launch(t, vmtest.Config{Memory: 256, Files: withChildren(t, vmtest.Files{"kaem.run": script.String()})})
			s.Expect(fmt.Sprint("finished ", string("scp"[random.IntN(3)]), random.IntN(rounds-3)))
			time.Sleep(time.Duration(random.Int64N(int64(60 * time.Millisecond))))
			s.Kill()
			for _, match := range regexp.MustCompile(`(?m)^finished (\w+)\n`).FindAllStringSubmatch(s.Output(), -1) {
				wantWhole(s.Volume, match[1])
			}
			if report, clean := s.Fsck(); !clean {
				t.Logf("fsck.vfat says:\n%s", report)
			}
			again := vmtest.Run(t, vmtest.Config{Memory: 256, Reuse: s.Volume})
			if again.Status != 0 {
				t.Fatalf("the second run failed:\n%s", again.Output)
			}
			for name := range want {
				wantWhole(again.Volume, name)
			}
		})
	}
}
