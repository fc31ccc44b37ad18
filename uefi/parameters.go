package uefi

import (
	"io"
	"os"
	"strings"
	"sync"
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/runtime/loadoptions"
)

// shellParameters is the protocol and its streams, as they lie in the firmware's memory.
type shellParameters struct {
	efi.ShellParameters
	input, output, errors efi.File
}

// SetArguments gives the program its arguments, of which the first is its
// name, both as quoted load options and through the Shell Parameters protocol.
func (i *Image) SetArguments(args []string) error {
	const wordSize = unsafe.Sizeof(uintptr(0))
	data := Bytes(Encode(loadoptions.Join(args)))
	lineSize := len(data)
	offsets := make([]uintptr, len(args))
	for n, arg := range args {
		offsets[n] = uintptr(len(data))
		data = append(data, Bytes(Encode(arg))...)
	}
	argvOffset := (uintptr(len(data)) + wordSize - 1) &^ (wordSize - 1)
	parametersOffset := argvOffset + uintptr(len(args)+1)*wordSize
	data = append(data, make([]byte, int(parametersOffset+unsafe.Sizeof(shellParameters{}))-len(data))...)
	if err := i.setOptions(data, lineSize); err != nil {
		return err
	}

	base := i.options.Address
	argv := efi.SliceAt[uintptr](base+argvOffset, uintptr(len(args)))
	for n, offset := range offsets {
		argv[n] = base + offset
	}
	p := efi.At[shellParameters](base + parametersOffset)
	*p = consoleStreams()
	p.ShellParameters = efi.ShellParameters{
		Argv: base + argvOffset, Argc: uintptr(len(args)),
		StdIn: uintptr(unsafe.Pointer(&p.input)), StdOut: uintptr(unsafe.Pointer(&p.output)), StdErr: uintptr(unsafe.Pointer(&p.errors)),
	}
	var err error
	_, i.parameters, err = Install(i.Handle, &efi.ShellParametersGUID, base+parametersOffset)
	return err
}

// consoleStreams are files of UCS-2 text, as the UEFI Shell makes them.
var consoleStreams = sync.OnceValue(func() (streams shellParameters) {
	refuse := runtime.NewCallback(func(*runtime.Caller) efi.Status { return efi.Unsupported })
	accept := runtime.NewCallback(func(*runtime.Caller) efi.Status { return efi.Success })
	streams.input = efi.File{
		Revision: efi.FileRevision, Open: refuse, Close: accept, Delete: refuse, Read: refuse, Write: refuse,
		GetPosition: refuse, SetPosition: refuse, GetInfo: refuse, SetInfo: refuse, Flush: accept,
	}
	streams.output = streams.input
	streams.input.Read, streams.output.Write = runtime.NewCallback(readStream), runtime.NewCallback(writeStream)
	streams.errors = streams.output
	return streams
})

// readStream gives one line without its end, and a NUL if that fits.
func readStream(caller *runtime.Caller) efi.Status {
	size := efi.At[uintptr](caller.Arg(1))
	line := make([]byte, *size/2)
	n, err := os.Stdin.Read(line)
	if err != nil && err != io.EOF {
		return efi.DeviceError
	}
	units := Encode(strings.TrimSuffix(string(line[:n]), "\n"))
	copy(efi.SliceAt[uint16](caller.Arg(2), *size/2), units)
	*size = 2 * uintptr(len(units)-1)
	return efi.Success
}

// writeStream goes through the console's present function, which a parent may have replaced.
func writeStream(caller *runtime.Caller) efi.Status {
	text := make([]uint16, *efi.At[uintptr](caller.Arg(1))/2+1)
	copy(text, efi.SliceAt[uint16](caller.Arg(2), uintptr(len(text)-1)))
	return runtime.Call(screen().OutputString, uintptr(unsafe.Pointer(screen())), uintptr(unsafe.Pointer(&text[0])))
}
