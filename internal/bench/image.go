package main

import (
	"os"
	"os/exec"
	"path/filepath"

	"efiloader/internal/disk"
)

// byHand builds what "efikit image" does from the loader $1, but for the order and times of files.
const byHand = `set -e
truncate -s 560M disk.img
echo 'start=2048, type=uefi' | sfdisk -q --no-reread --no-tell-kernel --label gpt disk.img
mkfs.vfat -F 32 --offset 2048 disk.img 570000
mmd -i disk.img@@1M ::EFI ::EFI/BOOT
mcopy -i disk.img@@1M "$1" ::EFI/BOOT/BOOTX64.efi
mcopy -s -i disk.img@@1M tree/* ::`

// images measures the building of a bootable disk.
func (b *bench) images() error {
	for _, size := range b.sizes() {
		name := "image/" + size.name
		if !b.selected(name) {
			continue
		}
		dir, err := b.newDir()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "in.tar"), newGenerator(b.seed).archive(size.bytes), 0o666); err != nil {
			return err
		}
		if err := exec.Command("tar", "-C", dir, "-xf", filepath.Join(dir, "in.tar")).Run(); err != nil {
			return err
		}
		var t task
		if t.ours, t.wanted, err = b.buildImage(dir, b.efikit, "image", "tree", "--loader", b.image, "-o", "disk.img"); err != nil {
			return err
		}
		theirs, got, err := b.buildImage(dir, "/bin/sh", "-c", byHand, "sh", b.image)
		b.report(name, t.ours, result{"sfdisk+mkfs.vfat+mcopy", theirs, t.verdict(got, err)})
	}
	return nil
}

// buildImage returns the digest of the files on the disk.
func (b *bench) buildImage(dir string, words ...string) (least cost, files digest, err error) {
	name := filepath.Join(dir, "disk.img")
	p := process{words: words, dir: dir, path: os.Getenv("PATH") + ":/sbin"}
	if least, err = b.best(p, func() error { return os.RemoveAll(name) }); err != nil {
		return least, files, err
	}
	file, err := os.Open(name)
	if err != nil {
		return least, files, err
	}
	defer file.Close()
	if dir, err = b.newDir(); err != nil {
		return least, files, err
	}
	if err := (disk.Image{File: file}).Extract(dir); err != nil {
		return least, files, err
	}
	files, err = job{output: "."}.digest(dir)
	return least, files, err
}
