package uefi

import (
	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// An Error is the failure of a firmware service.
type Error struct {
	Service string
	Status  efi.Status
}

func (e *Error) Error() string { return e.Service + ": " + e.Status.Error() }
func (e *Error) Unwrap() error { return e.Status }

func check(service string, status efi.Status) error {
	if status.Failed() {
		return &Error{service, status}
	}
	return nil
}

func boot() *efi.BootServices        { return runtime.SystemTable().BootServices }
func services() *efi.RuntimeServices { return runtime.SystemTable().RuntimeServices }
