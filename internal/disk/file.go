package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// WriteFile replaces a file with an image, or leaves it as it was. The file may lie in the volume's Dir.
func WriteFile(name string, volume Volume) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	file, err := os.OpenFile(name+".draft-"+strconv.Itoa(os.Getpid()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	volume.Exclude = append([]string{name, file.Name()}, volume.Exclude...)
	if err := errors.Join(Image{file}.build(volume), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// IsImage reports whether a file starts as a GPT disk does.
func IsImage(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	signature := make([]byte, len(gptSignature))
	file.ReadAt(signature, sectorSize)
	return string(signature) == gptSignature
}
