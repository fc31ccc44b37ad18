package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"efiloader/internal/qemu"
	"efiloader/internal/vmtest"
)

func TestImageBootsAsAUSBStick(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/my script": "echo got $@ > got.txt\nhalt\n", "tree/.gitignore": "", "tree/a/b/c": "deep"})
	for _, name := range []string{"first.img", "tree/stick.img", "tree/stick.img"} {
		u.expect(0, "^$", "image", "tree", "-o", name, "--", "my script", "#1")
	}
	stick := filepath.Join(u.dir, "tree/stick.img")
	if output, err := exec.Command("cmp", filepath.Join(u.dir, "first.img"), stick).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	volume := vmtest.OpenVolume(t, stick)
	if report, clean := volume.Fsck(); !clean || strings.Count(report, "\n") != 2 {
		t.Errorf("fsck.vfat:\n%s", report)
	}
	s := vmtest.Boot(t, vmtest.Config{Reuse: volume, Bus: qemu.USB})
	check(t, s.Wait())
	if got := s.File("got.txt"); got != "got #1\n" {
		t.Errorf("the script wrote %q", got)
	}
}

func TestImageRefusals(t *testing.T) {
	u := newUser(t, vmtest.Files{"tree/kaem.run": "echo", "bad/a": "", "bad/A": "", "old.img": "kept"})
	check(t, exec.Command("mkfifo", filepath.Join(u.dir, "device")).Run())
	u.expect(2, "output", "image", "tree")
	u.expect(1, "not a regular file", "image", "tree", "-o", "device")
	u.expect(1, "not a regular file", "image", "tree", "-o", "tree")
	u.expect(1, "no disk image", "image", "tree", "-o", "tree/kaem.run")
	u.expect(1, "absent/a.img: no such file", "image", "tree", "-o", "absent/a.img")
	u.expect(1, "differ only in case", "image", "bad", "-o", "old.img")
	u.expectFile("tree/kaem.run", "echo")
	u.expectFile("old.img", "kept")
	if left, _ := filepath.Glob(u.dir + "/old.img?*"); left != nil {
		t.Errorf("left %q behind", left)
	}
}

func TestSecureBoot(t *testing.T) {
	t.Parallel()
	// The firmware must refuse the unsigned image on the first disk, and go on to the second.
	files := vmtest.Files{"EFI/BOOT/BOOTX64.efi": vmtest.Sign(t, vmtest.Loader(t)), "kaem.run": "echo signed and running\nhalt\n"}
	s := vmtest.Boot(t, vmtest.Config{Firmware: vmtest.Snakeoil, Second: files})
	s.Expect("Access Denied")
	s.Expect("BdsDxe: starting")
	s.Match("signed and running\n|efiloader /> ")
}
