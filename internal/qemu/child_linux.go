package qemu

import "syscall"

// childAttributes keeps the terminal's signals from QEMU, and has the kernel
// kill it if we die first.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
