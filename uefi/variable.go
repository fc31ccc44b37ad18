package uefi

import (
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// A VariableName identifies a variable.
type VariableName struct {
	Vendor efi.GUID
	Name   string
}

// A Variable is a value that the firmware keeps.
type Variable struct {
	Attributes efi.VariableAttributes
	Data       []byte
}

// VariableNames lists all variables.
func VariableNames() ([]VariableName, error) {
	var names []VariableName
	var vendor efi.GUID
	name := make([]uint16, 128)
	for {
		size := uintptr(2 * len(name))
		switch status := runtime.Call(services().GetNextVariableName, uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&vendor))); {
		case status == efi.NotFound:
			return names, nil
		case status == efi.BufferTooSmall:
			name = append(name, make([]uint16, size/2)...)
		case status.Failed():
			return names, check("GetNextVariableName", status)
		default:
			names = append(names, VariableName{vendor, Decode(name)})
		}
	}
}

// ReadVariable fails with efi.NotFound if there is no such variable.
func ReadVariable(name VariableName) (Variable, error) {
	v := Variable{Data: make([]byte, 256)}
	for {
		size := uintptr(len(v.Data))
		status := runtime.Call(services().GetVariable, uintptr(unsafe.Pointer(&Encode(name.Name)[0])), uintptr(unsafe.Pointer(&name.Vendor)),
			uintptr(unsafe.Pointer(&v.Attributes)), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&v.Data[0])))
		if status == efi.BufferTooSmall {
			v.Data = make([]byte, size)
			continue
		}
		if status.Failed() {
			return Variable{}, check("GetVariable", status)
		}
		v.Data = v.Data[:size]
		return v, nil
	}
}

// WriteVariable sets a variable, or deletes it if there is no data. Use
// efi.VariableNonVolatile sparingly: the flash is small and wears out.
func WriteVariable(name VariableName, v Variable) error {
	return check("SetVariable", runtime.Call(services().SetVariable, uintptr(unsafe.Pointer(&Encode(name.Name)[0])), uintptr(unsafe.Pointer(&name.Vendor)),
		uintptr(v.Attributes), uintptr(len(v.Data)), uintptr(unsafe.Pointer(unsafe.SliceData(v.Data)))))
}
