package loader

import (
	"slices"
	"strings"

	"efiloader/command"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// A variable is one of a child's environment, which the UEFI Shell and M2libc
// keep under efi.ShellVariables. The value is UTF-16, and never empty.
type variable struct {
	name  string
	value []byte
}

// directoryVariable holds the working directory.
const directoryVariable = "cwd"

func variablesFor(call *command.Call) []variable {
	var variables []variable
	add := func(name, value string) {
		if units := uefi.Encode(value); name != "" && value != "" {
			variables = append(variables, variable{name, uefi.Bytes(units[:len(units)-1])})
		}
	}
	for _, assignment := range call.Vars {
		if name, value, _ := strings.Cut(assignment, "="); name != directoryVariable {
			add(name, value)
		}
	}
	add(directoryVariable, strings.ReplaceAll(call.Dir.Path, "/", `\`))
	return variables
}

func indexOf(variables []variable, name string) int {
	return slices.IndexFunc(variables, func(v variable) bool { return v.name == name })
}

// variableName returns the name that a call gives, if it is in the environment.
func variableName(caller *runtime.Caller) (name string, inEnvironment bool) {
	return uefi.Decode(efi.StringAt(caller.Arg(0))), *efi.At[efi.GUID](caller.Arg(1)) == efi.ShellVariables
}

func forwardVariable(service efi.Func, caller *runtime.Caller) efi.Status {
	return runtime.Call(service, caller.Arg(0), caller.Arg(1), caller.Arg(2), caller.Arg(3), caller.Arg(4))
}

// reply copies data to a caller's buffer, and sets the size that it gave to the one needed.
func reply(data []byte, sizeAddress, buffer uintptr) efi.Status {
	size := efi.At[uintptr](sizeAddress)
	room := *size
	if *size = uintptr(len(data)); room < *size {
		return efi.BufferTooSmall
	}
	if buffer == 0 {
		return efi.InvalidParameter
	}
	copy(efi.SliceAt[byte](buffer, *size), data)
	return efi.Success
}

func (c *child) getVariable(caller *runtime.Caller) efi.Status {
	name, inEnvironment := variableName(caller)
	if !inEnvironment {
		return forwardVariable(realRuntime().GetVariable, caller)
	}
	i := indexOf(c.variables, name)
	if i < 0 {
		return efi.NotFound
	}
	if attributes := efi.At[efi.VariableAttributes](caller.Arg(2)); attributes != nil {
		*attributes = efi.VariableBootServiceAccess
	}
	return reply(c.variables[i].value, caller.Arg(3), caller.Arg(4))
}

// getNextVariableName lists the environment only: M2libc walks the list twice
// at every start, and the firmware's own is slow.
func (c *child) getNextVariableName(caller *runtime.Caller) efi.Status {
	c.readsVariables = true
	next := 0
	if name := uefi.Decode(efi.StringAt(caller.Arg(1))); name != "" {
		if next = indexOf(c.variables, name) + 1; next == 0 {
			return efi.InvalidParameter
		}
	}
	if next == len(c.variables) {
		return efi.NotFound
	}
	*efi.At[efi.GUID](caller.Arg(2)) = efi.ShellVariables
	return reply(uefi.Bytes(uefi.Encode(c.variables[next].name)), caller.Arg(0), caller.Arg(1))
}

func (c *child) setVariable(caller *runtime.Caller) efi.Status {
	const maxSize = 1 << 20
	name, inEnvironment := variableName(caller)
	if !inEnvironment {
		return forwardVariable(realRuntime().SetVariable, caller)
	}
	attributes, size, i := efi.VariableAttributes(caller.Arg(2)), caller.Arg(3), indexOf(c.variables, name)
	if name == "" || size > maxSize || size > 0 && caller.Arg(4) == 0 {
		return efi.InvalidParameter
	}
	value := slices.Clone(efi.SliceAt[byte](caller.Arg(4), size))
	if attributes&efi.VariableAppendWrite != 0 && i >= 0 {
		value = slices.Concat(c.variables[i].value, value)
	}
	switch remove := len(value) == 0 || attributes == 0; {
	case remove && i < 0:
		return efi.NotFound
	case remove:
		c.variables = slices.Delete(c.variables, i, i+1)
	case i < 0:
		c.variables = append(c.variables, variable{name, value})
	default:
		c.variables[i].value = value
	}
	return efi.Success
}
