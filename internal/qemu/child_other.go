//go:build !linux

package qemu

import "syscall"

// childAttributes leaves QEMU in our process group, to share our signals.
func childAttributes() *syscall.SysProcAttr { return nil }
