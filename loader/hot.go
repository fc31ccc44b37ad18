package loader

import "efiloader/runtime/efi"

// The chain makes 17 million transfers of one byte, and millions of small
// allocations. These stubs serve them on the child's own stack, and pass all
// else on to the callbacks in cold.
type hotServices struct{ read, write, allocatePool, freePool efi.Func }

//lint:ignore U1000 The assembly reads it.
var cold hotServices

// maxHotTransfer is the most that the stubs copy.
const maxHotTransfer = 64

//go:noescape
func findHotServices(services *hotServices)
