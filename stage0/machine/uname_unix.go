//go:build unix

package machine

import "golang.org/x/sys/unix"

// current asks the kernel. The firmware build is compiled for Linux too, and
// there the call fails.
func current() system {
	var name unix.Utsname
	if unix.Uname(&name) != nil || name.Machine[0] == 0 {
		return firmware()
	}
	return system{unix.ByteSliceToString(name.Sysname[:]), unix.ByteSliceToString(name.Machine[:])}
}
