package disk

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// namesPerCall keeps a command line far below any system's limit.
const namesPerCall = 200

// mtools runs one of the tools on the volume, in a directory of the host.
// The image goes by descriptor, so that its name is never parsed.
func (image Image) mtools(dir, tool string, args ...string) ([]byte, error) {
	cmd := exec.Command(tool, append([]string{"-i", "/dev/fd/3@@" + strconv.Itoa(volumeOffset)}, args...)...)
	cmd.Dir = dir
	cmd.ExtraFiles = []*os.File{image.File}
	cmd.Env = []string{
		"HOME=" + os.DevNull, // no ~/.mtoolsrc
		"LC_ALL=C.UTF-8",
		"DEFAULT_CODEPAGE=819", // the firmware reads short names as Latin-1
		"MTOOLS_SKIP_CHECK=1",
		"TZ=UTC0",
		"SOURCE_DATE_EPOCH=946684800", // every file is dated 2000-01-01
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is not installed: it comes in the package mtools", tool)
	case err != nil:
		return nil, fmt.Errorf("%s: %s", tool, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return output, nil
}

func (image Image) format(f format, seed []byte) error {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	args := []string{
		"-T", number(f.size / sectorSize), "-h", "64", "-s", "32", "-H", number(volumeOffset / sectorSize),
		"-c", number(f.clusterSectors), "-N", hex.EncodeToString(seed[:4]),
	}
	if !f.fat16 {
		args = append(args, "-F")
	}
	_, err := image.mtools("", "mformat", append(args, "::")...)
	return err
}

// literal names a directory of the volume. mtools reads it as a pattern, in
// which only the bracket is both special and allowed by FAT.
func literal(dir string) string {
	return "::" + strings.ReplaceAll(strings.TrimSuffix(dir, "/"), "[", "[[]") + "/"
}

// fill copies the tree a directory at a time, because mcopy -s would take the
// files in the host's order, which differs between copies of one tree.
func (image Image) fill(root *node) error {
	staging, err := os.MkdirTemp("", "efikit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	var dirs []*node
	var targets []string
	for each := range root.walk {
		if each.isDir() {
			dirs = append(dirs, each)
			targets = append(targets, literal(path.Dir(each.path))+each.name())
		}
	}
	if err := image.inBatches("mmd", targets[1:]); err != nil {
		return err
	}
	for _, dir := range dirs {
		var sources []string
		for _, file := range slices.DeleteFunc(dir.sorted(), (*node).isDir) {
			source, err := file.stage(staging)
			if err != nil {
				return err
			}
			sources = append(sources, source)
		}
		if err := image.inBatches("mcopy", sources, literal(dir.path)); err != nil {
			return fmt.Errorf("filling %s: %w", dir.path, err)
		}
	}
	return image.checkNames(root)
}

func (image Image) inBatches(tool string, names []string, last ...string) error {
	for batch := range slices.Chunk(names, namesPerCall) {
		// Without -D s, mtools asks the terminal what to do about a clash.
		if _, err := image.mtools("", tool, slices.Concat([]string{"-D", "s"}, batch, last)...); err != nil {
			return err
		}
	}
	return nil
}

// stage returns a path on the host for a file. Being absolute, it cannot be
// taken for an option or a drive.
func (n *node) stage(staging string) (string, error) {
	if n.source != "" {
		return n.source, nil
	}
	staged, err := filepath.Abs(filepath.Join(staging, n.name()))
	if err != nil {
		return "", err
	}
	return staged, os.WriteFile(staged, n.data, 0o600)
}

// checkNames catches mtools changing a name: it drops the accents that its
// code page lacks from a short, lower-case one.
func (image Image) checkNames(root *node) error {
	if len(root.children) == 0 {
		return nil
	}
	listing, err := image.mtools("", "mdir", "-/", "-a", "-b", "::")
	if err != nil {
		return err
	}
	stored := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		stored[caseless(path.Clean(strings.TrimSuffix(strings.TrimPrefix(line, "::"), "\n")))] = true
	}
	for each := range root.walk {
		if each != root && !stored[caseless(each.path)] {
			return fmt.Errorf("%s: mtools cannot store this name as it is spelled: make it longer than 8 characters, or ASCII", each.path[1:])
		}
	}
	return nil
}

// ReadFile returns one file, even from a volume that is damaged elsewhere.
func (image Image) ReadFile(name string) ([]byte, error) {
	return image.mtools("", "mtype", strings.TrimSuffix(literal(name), "/"))
}

// Extract copies the volume into an empty directory.
func (image Image) Extract(dir string) error {
	_, err := image.mtools(dir, "mcopy", "-s", "-n", "-Q", "::", ".")
	return err
}
