// Package disk builds GPT disk images that hold one FAT volume, and reads
// them back. The FAT work is done by mtools.
package disk

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

const (
	sectorSize = 512
	mebibyte   = 1 << 20

	// The volume has a mebibyte of margin on both sides, for the two copies of the GPT.
	volumeOffset = mebibyte

	// spareRoom is for what a run writes. The stage0 chain needs a tenth of it.
	spareRoom = 512 * mebibyte
)

// BootFile is what firmware starts from removable media on x86-64.
const BootFile = "EFI/BOOT/BOOTX64.efi"

// A Volume describes what to put on a disk.
type Volume struct {
	// Dir is a tree to copy, if not empty. Links are followed, and .git is left out.
	Dir string
	// Exclude names files or directories on the host to leave out of Dir.
	Exclude []string
	// Files, by slash-separated path, are added to Dir and replace what it
	// has. A path that ends in a slash is a directory.
	Files map[string][]byte

	FAT16 bool
	MiB   int64 // 0 for twice the contents plus spare room
}

// An Image is a disk image in an open file.
type Image struct{ *os.File }

// Temporary builds an image in a file that has no name, and so is gone once
// it is closed, however the process ends.
func Temporary(volume Volume) (Image, error) {
	file, err := Anonymous(nil)
	if err != nil {
		return Image{}, err
	}
	image := Image{file}
	if err := image.build(volume); err != nil {
		file.Close()
		return Image{}, err
	}
	return image, nil
}

// Anonymous returns a temporary file that holds data and has no name.
func Anonymous(data []byte) (*os.File, error) {
	file, err := os.CreateTemp("", "efikit-")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = file.WriteAt(data, 0)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// build fills an empty file with a sparse image. The bytes depend only on the
// volume's names, contents and options.
func (image Image) build(volume Volume) error {
	root, err := scan(volume)
	if err != nil {
		return err
	}
	format, err := chooseFormat(volume, root.footprint())
	if err != nil {
		return err
	}
	identity := sha256.New()
	root.describe(identity)
	if err := image.Truncate(format.size + 2*volumeOffset); err != nil {
		return err
	}
	if err := writeGPT(image, format.size, identity.Sum(nil)); err != nil {
		return err
	}
	if err := image.format(format, identity.Sum(nil)); err != nil {
		return err
	}
	return image.fill(root)
}

// Partition returns the FAT volume alone.
func (image Image) Partition() (*io.SectionReader, error) {
	info, err := image.Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(image, volumeOffset, info.Size()-2*volumeOffset), nil
}

// A format is the shape of a FAT volume.
type format struct {
	fat16          bool
	size           int64
	clusterSectors int64
}

// The number of clusters decides which FAT a volume is. These bounds keep
// clear of the true ones, 4085 and 65525, by more than the tables take.
const (
	minFAT16Clusters = 4 << 10 * 5 / 4
	maxFAT16Clusters = 65000
	minFAT32Clusters = 67 << 10

	usualClusterSize = 4096
	maxClusterSize   = 32 << 10
	maxVolumeMiB     = 1 << 20
)

func chooseFormat(volume Volume, contents int64) (format, error) {
	f := format{fat16: volume.FAT16, size: volume.MiB * mebibyte}
	if volume.MiB == 0 {
		f.size = (2*contents + spareRoom) &^ (mebibyte - 1)
	}
	name, least, most := "FAT32", int64(minFAT32Clusters), int64(maxVolumeMiB*mebibyte/usualClusterSize)
	if f.fat16 {
		name, least, most = "FAT16", minFAT16Clusters, maxFAT16Clusters
	}
	cluster := int64(usualClusterSize)
	for f.size/cluster < least && cluster > sectorSize {
		cluster /= 2
	}
	for f.size/cluster > most && cluster < maxClusterSize {
		cluster *= 2
	}
	f.clusterSectors = cluster / sectorSize
	switch {
	case volume.MiB > maxVolumeMiB || f.size/cluster > most:
		return f, fmt.Errorf("the volume is too large for %s", name)
	case f.size/cluster < least:
		return f, fmt.Errorf("a %s volume needs at least %d MiB", name, least*sectorSize/mebibyte+1)
	case contents > f.size:
		return f, fmt.Errorf("the files take %d MiB, and the volume has %d", contents/mebibyte+1, f.size/mebibyte)
	}
	return f, nil
}
