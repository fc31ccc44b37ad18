// Package efiloader carries the source of the packages that every Go EFI
// application needs, so that efikit can build one with no source tree present.
package efiloader

import "embed"

// Library holds the directories runtime, goos and uefi.
//
//go:embed runtime goos uefi
var Library embed.FS
