package runtime

// System code: the arguments and the environment, which are gathered before
// Go starts so that every package's initialisation sees them.

import (
	"unsafe"

	"efiloader/runtime/efi"
	"efiloader/runtime/loadoptions"
)

// A wordList is a run of UTF-8 words, each of which ends with NUL.
type wordList struct{ address, size uintptr }

func (w wordList) bytes() []byte { return efi.SliceAt[byte](w.address, w.size) }

func (w wordList) each(visit func(word []byte)) {
	all, start := w.bytes(), 0
	for i, b := range all {
		if b == 0 {
			visit(all[start:i])
			start = i + 1
		}
	}
}

var arguments, environment wordList

func collectArguments() {
	if address := handleProtocol(imageHandle, &efi.ShellParametersGUID); address != 0 && efi.At[efi.ShellParameters](address).Argc > 0 {
		arguments = shellArguments(efi.At[efi.ShellParameters](address))
	} else {
		arguments = optionArguments(LoadedImage())
	}
	environment = shellVariables()
	environment.each(func(variable []byte) {
		if string(variable) == "TERM=dumb" {
			usePlainConsole()
		}
	})
}

// room returns an empty buffer for the UTF-8 form of size bytes of text.
func room(size uintptr) []byte {
	size = (size + 1) * loadoptions.MaxGrowth
	return efi.SliceAt[byte](allocateUntilExit(size), size)[:0]
}

func listOf(words []byte) wordList {
	return wordList{uintptr(unsafe.Pointer(unsafe.SliceData(words))), uintptr(len(words))}
}

func textAt(address uintptr) loadoptions.Text {
	return efi.SliceAt[byte](address, 2*uintptr(len(efi.StringAt(address))))
}

func shellArguments(parameters *efi.ShellParameters) wordList {
	argv := efi.SliceAt[uintptr](parameters.Argv, parameters.Argc)
	size := 0
	for _, argument := range argv {
		size += len(textAt(argument)) + 1
	}
	words := room(uintptr(size))
	for _, argument := range argv {
		words = append(textAt(argument).AppendUTF8(words), 0)
	}
	return listOf(words)
}

func optionArguments(image *efi.LoadedImage) wordList {
	line := loadoptions.CommandLine(image.Options())
	var name loadoptions.Text
	if node := efi.At[efi.DevicePathNode](image.FilePath); node != nil && node.Type == efi.MediaDevicePath && node.SubType == efi.MediaFilePath {
		name = efi.SliceAt[byte](image.FilePath, uintptr(node.Length))[unsafe.Sizeof(*node):]
	}
	words := append(name.AppendUTF8(room(uintptr(len(name)+len(line)+1))), 0)
	nameSize := len(words)
	words = loadoptions.AppendWords(words, line)
	if loadoptions.StartsWithName(words[nameSize:], standalone) {
		words = words[nameSize:]
	}
	return listOf(words)
}

// shellVariables reads the variables that the UEFI Shell and stage0 use as the
// environment. It walks the store twice: once for the size, if there are any.
func shellVariables() wordList {
	var total, largest uintptr
	eachShellVariable(func(name uintptr) {
		size := readShellVariable(name, nil)
		total, largest = total+uintptr(len(textAt(name)))+size+2, max(largest, size)
	})
	if total == 0 {
		return wordList{}
	}
	words := room(total)
	value := efi.SliceAt[byte](allocateUntilExit(largest+1), largest)
	eachShellVariable(func(name uintptr) {
		if size := readShellVariable(name, value); size <= largest {
			words = append(textAt(name).AppendUTF8(words), '=')
			words = append(loadoptions.Text(value[:size]).AppendUTF8(words), 0)
		}
	})
	return listOf(words)
}

func eachShellVariable(visit func(name uintptr)) {
	var name [1024]uint16
	var vendor efi.GUID
	for {
		size := unsafe.Sizeof(name)
		if callFirmware(SystemTable().RuntimeServices.GetNextVariableName, uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&name)), uintptr(unsafe.Pointer(&vendor))).Failed() {
			return
		}
		if vendor == efi.ShellVariables {
			visit(uintptr(unsafe.Pointer(&name)))
		}
	}
}

// readShellVariable returns the value's size, even if it does not fit.
func readShellVariable(name uintptr, value []byte) uintptr {
	size := uintptr(len(value))
	status := callFirmware(SystemTable().RuntimeServices.GetVariable, name, uintptr(unsafe.Pointer(&efi.ShellVariables)), 0,
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(unsafe.SliceData(value))))
	if status.Failed() && status != efi.BufferTooSmall {
		return 0
	}
	return size
}
