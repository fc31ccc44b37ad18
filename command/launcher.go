package command

import "errors"

// ErrInterrupted is the result of work that the user stopped.
var ErrInterrupted = errors.New("interrupted")

// Abort marks a failure that ends every script, even one that tests or
// ignores the status of its commands.
func Abort(err error) error { return abort{err} }

type abort struct{ error }

func (a abort) Unwrap() error { return a.error }

// IsAbort reports whether err is an interruption or comes from [Abort].
func IsAbort(err error) bool {
	_, aborted := errors.AsType[abort](err)
	return aborted || errors.Is(err, ErrInterrupted)
}

// A Launcher runs program files: EFI images in firmware, processes on the host.
type Launcher interface {
	// Launch runs the program at path, which is resolved, and returns once
	// all that it wrote is on the disk. A program that fails by its own
	// account gives an error that wraps its [Status].
	Launch(path string, call *Call, watch Watcher) error

	// IsSelf reports whether path, which is resolved, is this application.
	IsSelf(path string) bool
}

// A Watcher follows a running program, as far as the launcher can see into it.
type Watcher interface {
	// Tick is called many times a second. An error stops the program, and
	// those that it started, and becomes the result of Launch.
	Tick() error

	// Nested is called when the program starts another, which is known only
	// by call.Args[0]. Calling launch, at most once, runs it with the
	// streams of the call given. The program receives the result's status.
	Nested(call *Call, launch func(*Call, Watcher) error) error

	// Changed is called, once or more, for each resolved path that the
	// program creates, writes or removes. isNew says that nothing was there
	// before this change. It does not touch the store.
	Changed(path string, isNew bool)
}
