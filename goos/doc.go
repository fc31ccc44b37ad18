// Package goos is what the TamaGo compiler takes as runtime/goos when it
// builds an EFI application. It hands everything on to package runtime of this
// module, which it cannot import, as the Go runtime imports this one.
package goos
