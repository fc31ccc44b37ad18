package loader

import (
	"errors"
	"fmt"
	"strings"

	"efiloader/command"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/runtime/loadoptions"
	"efiloader/uefi"
)

func (c *child) loadImage(caller *runtime.Caller) efi.Status {
	path, result := uefi.DevicePathAt(caller.Arg(2)), efi.At[efi.Handle](caller.Arg(5))
	var file []byte
	var err error
	if caller.Arg(3) != 0 {
		file = efi.SliceAt[byte](caller.Arg(3), caller.Arg(4))
	} else {
		file, err = c.server.loader.files.ReadFile(c.resolve(c.call.Dir.Path, `\`+path.FileName()))
	}
	var p program
	if err == nil {
		p, err = c.server.loader.load(path, file)
	}
	if err != nil {
		c.hint = fmt.Errorf("%s: %w", c.lastOpened, err)
		return statusOf(err, efi.Unsupported)
	}
	c.loaded[p.Handle], *result = p, p.Handle
	return efi.Success
}

func (c *child) unloadImage(caller *runtime.Caller) efi.Status {
	handle := efi.Handle(caller.Arg(0))
	p, ours := c.loaded[handle]
	if !ours {
		return runtime.Call(realBoot().UnloadImage, uintptr(handle))
	}
	delete(c.loaded, handle)
	p.Unload()
	return efi.Success
}

func (c *child) startImage(caller *runtime.Caller) efi.Status {
	l, handle := c.server.loader, efi.Handle(caller.Arg(0))
	p, ours := c.loaded[handle]
	if !ours { // The seed ignores the status of LoadImage.
		return efi.InvalidParameter
	}
	delete(c.loaded, handle)
	defer p.Unload()
	if exitDataSize := efi.At[uintptr](caller.Arg(1)); exitDataSize != nil {
		*exitDataSize = 0
	}
	if c.settle() != nil {
		return efi.DeviceError
	}

	call := c.nestedCall(p)
	err := c.watch.Nested(call, func(call *command.Call, watch command.Watcher) error {
		if !p.served {
			volume, _, err := l.volumes.Locate(call.Dir.Path)
			if err != nil {
				return err
			}
			p.Loaded.DeviceHandle = volume.Handle
		}
		return l.start(p, call, watch)
	})
	c.hint, c.missing = err, nil
	if command.IsAbort(err) {
		c.stop = err
	} else if _, lost := errors.AsType[lostError](err); lost {
		c.note(&c.lost, c.hint)
	}
	return efi.Status(command.StatusOf(err))
}

// nestedCall reads the call that the child has prepared, in the load options and its variables.
func (c *child) nestedCall(p program) *command.Call {
	call := *c.call
	options := loadoptions.CommandLine(p.Loaded.Options())
	if p.served {
		call.Args = strings.Fields(string(options.AppendUTF8(nil)))
	} else {
		call.Args = loadoptions.Split(options)
	}
	if len(call.Args) == 0 {
		call.Args = []string{c.lastOpened}
	}
	call.Vars = nil
	for _, v := range c.variables {
		if value := uefi.Decode(uefi.Units(v.value)); v.name == directoryVariable {
			call.Dir.Path = c.resolve(c.call.Dir.Path, value)
		} else {
			call.Vars = append(call.Vars, v.name+"="+value)
		}
	}
	return &call
}
