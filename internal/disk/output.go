package disk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// manifestName is a file that lists what an Output received. It is how a later
// run knows that everything in the directory may be replaced.
const manifestName = ".efikit-out"

// An Output is a directory that receives a volume.
type Output string

// Check makes sure that Receive would destroy nothing of the user's: the
// directory must be new, empty, or hold only what it last received.
func (o Output) Check() error {
	manifest, err := os.ReadFile(filepath.Join(string(o), manifestName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(string(o), 0o777); err != nil {
		return err
	}
	received := map[string]bool{}
	for line := range strings.Lines(string(manifest)) {
		received[line] = true
	}
	return eachLine(string(o), func(name, line string) error {
		if !received[line] {
			return fmt.Errorf("%s would be lost, as it is not the unchanged output of an earlier run: move it, or name another directory", filepath.Join(string(o), name))
		}
		return nil
	})
}

// Receive replaces the directory's contents with the volume's. It removes
// nothing until the whole volume has been read.
func (o Output) Receive(image Image) error {
	if err := o.Check(); err != nil {
		return err
	}
	old, err := os.ReadDir(string(o))
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp(string(o), manifestName+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := image.Extract(staging); err != nil {
		return err
	}
	if err := writeManifest(staging); err != nil {
		return err
	}
	for _, entry := range old {
		if err := os.RemoveAll(filepath.Join(string(o), entry.Name())); err != nil {
			return err
		}
	}
	fresh, err := os.ReadDir(staging)
	for _, entry := range fresh {
		err = errors.Join(err, os.Rename(filepath.Join(staging, entry.Name()), filepath.Join(string(o), entry.Name())))
	}
	return err
}

func writeManifest(dir string) error {
	var manifest []byte
	err := eachLine(dir, func(_, line string) error {
		manifest = append(manifest, line...)
		return nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, manifestName), manifest, 0o666)
}

// eachLine gives the manifest line of everything below dir.
func eachLine(dir string, visit func(name, line string) error) error {
	tree := os.DirFS(dir)
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || name == manifestName {
			return err
		}
		if !entry.Type().IsRegular() {
			return visit(name, fmt.Sprintf("%v  %s\n", entry.Type(), name))
		}
		file, err := tree.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		hash := sha256.New()
		if _, err := io.Copy(hash, file); err != nil {
			return err
		}
		return visit(name, fmt.Sprintf("%x  %s\n", hash.Sum(nil), name))
	})
}
