package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"efiloader/internal/disk"
)

const (
	chainSeed    = "bootstrap-seeds/UEFI/amd64/kaem-optional-seed.efi"
	chainAnswers = "amd64.answers"
)

// chain runs the tree with its own seed, and then in each of our modes.
func (b *bench) chain() error {
	if b.tree == "" {
		return nil
	}
	var peers []result
	for _, mode := range []struct{ name, image, args string }{
		{"chain/seed", filepath.Join(b.tree, chainSeed), ""},
		{"chain/images", b.image, " kaem.amd64"},
		{"chain/ports", b.image, " --ports kaem.amd64"},
		{"chain/cross-check", b.image, " --cross-check kaem.amd64"},
	} {
		if !b.selected(mode.name) {
			continue
		}
		took, err := b.runChain(mode.image, mode.args)
		if err != nil {
			return fmt.Errorf("%s: %w", mode.name, err)
		}
		b.report(mode.name, took, peers...)
		if mode.image != b.image {
			peers = []result{{peer: "the tree's seed", cost: took}}
		}
	}
	return nil
}

// runChain times the boot file from its loading to its return, and checks on
// the host what it left on the disk.
func (b *bench) runChain(bootFile, args string) (took cost, err error) {
	image, err := os.ReadFile(bootFile)
	if err != nil {
		return took, err
	}
	volume := disk.Volume{Dir: b.tree, Files: map[string][]byte{disk.BootFile: image}}
	s, err := b.inShell(volume, timed(`EFI\BOOT\BOOTX64.efi`+args, "echo status %lasterror%."))
	if err != nil {
		return took, err
	}
	defer s.close()
	var output []byte
	if took.time, output, err = s.lap(); err != nil {
		return took, err
	}
	if !bytes.HasSuffix(bytes.TrimSpace(output), []byte("status 0x0.")) {
		return took, fmt.Errorf("failed:\n%s", tail(output))
	}
	check := exec.Command("sha256sum", "--quiet", "--check", chainAnswers)
	if check.Dir, err = b.newDir(); err != nil {
		return took, err
	}
	if err := s.extract(check.Dir); err != nil {
		return took, err
	}
	if output, err := check.CombinedOutput(); err != nil {
		return took, fmt.Errorf("%s: %w\n%s", chainAnswers, err, output)
	}
	return took, nil
}
