package loader

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"efiloader/command"
	"efiloader/runtime/efi"
	"efiloader/runtime/loadoptions"
	"efiloader/uefi"
)

// isShell recognises the UEFI Shell. Given a parent's Shell Parameters it would
// read through that parent, and lose its own history and completion.
func isShell(file []byte) bool {
	const largestShell = 4 << 20
	return len(file) < largestShell && bytes.Contains(file, uefi.Bytes(uefi.Encode("startup.nsh")))
}

// runForeign runs an image on the firmware's real tables and volumes.
func (l *Loader) runForeign(image program, call *command.Call, watch command.Watcher) (err error) {
	if image.isShell {
		err = image.SetCommandLine(loadoptions.Join(call.Args))
	} else {
		err = image.SetArguments(call.Args)
	}
	if err != nil {
		return err
	}
	if s := l.server; s != nil && s.current != nil {
		defer func(c *child) { c.handedOver = false }(s.current)
		s.current.handedOver = true
	}
	// Shrinking costs a garbage collection, which a small cache is not worth.
	if l.files.Used() > int64(l.memory.headroom/2) {
		l.shrink()
	}
	l.volumes.Close()

	variables := variablesFor(call)
	if !command.IsScreen(call.Stdout) {
		variables = slices.DeleteFunc(variables, func(v variable) bool { return v.name == "TERM" })
		variables = append(variables, variable{"TERM", uefi.Bytes(uefi.Encode("dumb")[:len("dumb")])})
	}
	before, err := inheritedEnvironment()
	if err != nil {
		return err
	}
	defer func() {
		after, readErr := volatileEnvironment()
		err = cmp.Or(err, readErr, changeEnvironment(after, before))
	}()
	if err := changeEnvironment(before, variables); err != nil {
		return err
	}

	if l.monitor == nil {
		l.monitor = newMonitor(l)
	}
	// A driver outlives us, and must keep nothing of ours.
	l.monitor.begin(call, watch, !image.IsDriver())
	status, crash := image.StartSupervised()
	lost := l.monitor.end()
	l.files.Forget()
	if lost != nil {
		return lostError{lost}
	}
	return cmp.Or(crash, resultOf(status))
}

// inheritedEnvironment is read once, since it is put back after each child.
var inheritedEnvironment = sync.OnceValues(volatileEnvironment)

// volatileEnvironment leaves out variables in flash, which are never touched.
func volatileEnvironment() ([]variable, error) {
	names, err := uefi.VariableNames()
	var variables []variable
	for _, name := range names {
		if name.Vendor != efi.ShellVariables {
			continue
		}
		if v, err := uefi.ReadVariable(name); err == nil && v.Attributes&efi.VariableNonVolatile == 0 {
			variables = append(variables, variable{name.Name, v.Data})
		}
	}
	return variables, err
}

// changeEnvironment makes the firmware's variables, which are from, into to.
func changeEnvironment(from, to []variable) error {
	write := func(v variable) error {
		name := uefi.VariableName{Vendor: efi.ShellVariables, Name: v.name}
		err := uefi.WriteVariable(name, uefi.Variable{Attributes: efi.VariableBootServiceAccess, Data: v.value})
		if errors.Is(err, efi.InvalidParameter) {
			// One that the UEFI Shell has put in flash keeps its value.
			if _, readErr := uefi.ReadVariable(name); readErr == nil {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("the firmware cannot pass on the variable %s (%w)", v.name, err)
		}
		return nil
	}
	var first error
	for _, v := range from {
		if indexOf(to, v.name) < 0 {
			first = cmp.Or(first, write(variable{name: v.name}))
		}
	}
	for _, v := range to {
		if i := indexOf(from, v.name); i < 0 || !bytes.Equal(from[i].value, v.value) {
			first = cmp.Or(first, write(v))
		}
	}
	return first
}
