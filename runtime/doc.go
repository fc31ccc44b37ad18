// Package runtime starts Go in UEFI firmware on amd64, and carries calls
// between the two. `efikit build` links it into every application, so a
// program imports it only to call the firmware by hand; package uefi is the
// usual way.
//
// A program gets os.Args, its environment, standard input and output, the
// clock, crypto/rand, goroutines and timers. Returning from main, os.Exit and
// a panic all put the machine back as it was and free all memory.
//
// # How it works
//
// Firmware is a coroutine. [Call] moves to a firmware stack and enables
// interrupts; Go itself always runs with them masked. When firmware or a
// child image calls a [Callback], the pending Call wakes up, runs it as
// ordinary Go code, and resumes the caller.
//
// Below the Go runtime lies system code: the start-up, the system calls of
// the Go runtime, page faults and the exit. It is Go too, but runs on a stack
// of its own with no goroutine. It must not allocate, store a pointer outside
// its stack, or use a variable that needs initialising at run time. Each file
// that holds such code says so.
package runtime
