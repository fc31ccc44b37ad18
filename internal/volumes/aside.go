package volumes

import (
	"cmp"
	"errors"
	"path"
	"strconv"

	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// aside runs free, which gives up clusters of a file, while the file has a
// spare name, and then restores the name if the file is still there.
//
// FAT's table reaches the disk before the directory. A power cut in between
// leaves an entry whose clusters go to other files, and the next run would
// damage those by rewriting it. Nothing ever touches a spare name.
func aside(v *uefi.Volume, name string, free func(name string) error) error {
	info, err := v.Stat(name)
	if err != nil || info.IsDir() || info.Size() == 0 {
		return free(name)
	}
	spare := ""
	for n := 0; err == nil; n++ {
		spare = path.Join(path.Dir(name), "OLD"+strconv.Itoa(n)+".TMP")
		_, err = v.Stat(spare)
	}
	if err := v.Rename(name, spare); errors.Is(err, efi.DeviceError) {
		return err
	} else if err != nil { // A full volume must still let files go.
		return free(name)
	}
	err = free(spare)
	if _, gone := v.Stat(spare); !errors.Is(gone, efi.NotFound) {
		err = cmp.Or(err, v.Rename(spare, path.Join(path.Dir(name), info.Name())))
	}
	return err
}
