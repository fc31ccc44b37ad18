package command

import "strings"

// A Port is a command that can stand in for one of stage0's programs.
type Port struct {
	*Command
	// Stages are the other names that a bootstrap gives its builds of the program.
	Stages []string
	Check  Check
}

// A Check is the way in which a port confirms a run of its program.
type Check int

const (
	// SameOutput compares files, status and printed results.
	SameOutput Check = iota
	// SamePrograms compares the programs started, for an interpreter, whose work cannot be done twice.
	SamePrograms
	// LaterSteps is for a port whose output means the same but may be spelled otherwise.
	LaterSteps
)

// Ports is a list of ports.
type Ports []Port

// Named returns the port with exactly this name, or nil.
func (ports Ports) Named(name string) *Port {
	for i := range ports {
		if ports[i].Name == name {
			return &ports[i]
		}
	}
	return nil
}

// ForProgram returns the port for a program file, or nil. As on FAT, letter
// case does not matter.
func (ports Ports) ForProgram(path string) *Port {
	name := strings.TrimSuffix(strings.ToLower(BaseName(path)), ".efi")
	for i, port := range ports {
		if strings.EqualFold(port.Name, name) {
			return &ports[i]
		}
		for _, stage := range port.Stages {
			if strings.EqualFold(stage, name) {
				return &ports[i]
			}
		}
	}
	return nil
}

// BaseName returns the last element of a path that may use either slash.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\:`)+1:] }
