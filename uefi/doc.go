// Package uefi gives a Go EFI application the firmware's services: files,
// child images, the keyboard and screen, variables and the memory map. It works
// only in a program built by `efikit build`.
//
// A failed service returns an [*Error], which errors.Is matches against a
// status of package efi, such as efi.NotFound, and against the errors of
// io/fs. Warnings count as success.
//
// What a program takes through this package (pages, open files, installed
// protocols, loaded images) is given back when it ends, however it ends.
package uefi
