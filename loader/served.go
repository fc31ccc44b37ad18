package loader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"efiloader/command"
	"efiloader/runtime"
	"efiloader/runtime/efi"
	"efiloader/uefi"
)

// A child is a served image while it runs.
type child struct {
	server *server
	depth  int
	image  *uefi.Image
	call   *command.Call
	watch  command.Watcher

	memory    childMemory
	handles   map[*handle]bool
	variables []variable
	console   capture
	loaded    map[efi.Handle]program // its own children, until it starts them

	lastOpened     string // the only name there is for a program that it loads from memory
	readsKeys      bool
	readsVariables bool
	handedOver     bool // to an image that is not served

	stop    error // why it must end at once
	lost    error // a change to a file that failed, whether or not the child noticed
	hint    error // what last went wrong for it, in case it fails without a word
	missing error // likewise, the last file that it did not find
}

func (l *Loader) serve(image *uefi.Image, call *command.Call, watch command.Watcher) (err error) {
	if l.server == nil {
		if l.server, err = newServer(l); err != nil {
			return err
		}
	}
	s, parent := l.server, l.server.current
	c := &child{
		server: s, image: image, call: call, watch: watch,
		memory:    childMemory{large: map[uintptr]*largeBlock{}},
		handles:   map[*handle]bool{},
		loaded:    map[efi.Handle]program{},
		variables: variablesFor(call),
		console:   capture{bytewise: true},
	}
	if parent != nil {
		if c.depth = parent.depth + 1; c.depth == MaxNesting {
			return command.Abort(fmt.Errorf("programs have started each other %d deep, which is the limit", MaxNesting))
		}
	}
	line, err := plainCommandLine(call.Args)
	if err != nil {
		return err
	}
	if err := image.SetCommandLine(line); err != nil {
		return err
	}
	image.Loaded.DeviceHandle, image.Loaded.SystemTable = s.device, &s.tables.system

	s.enter(c)
	var status efi.Status
	supervisor := runtime.Supervisor{Fault: c.fault, Tick: c.tick, Start: image.Loaded.ImageBase, Size: image.Loaded.ImageSize}
	supervisor.Run(func() { status = image.Start() })
	s.enter(parent)
	return c.finish(status)
}

func (s *server) enter(c *child) {
	if s.current = c; c != nil {
		currentPool = uintptr(unsafe.Pointer(&c.memory.classes))
	}
}

// plainCommandLine joins arguments for programs that split at every space, and
// read only the low byte of each character.
func plainCommandLine(args []string) (string, error) {
	for _, arg := range args[1:] {
		if strings.ContainsFunc(arg, func(r rune) bool { return r <= ' ' || r > unicode.MaxLatin1 }) {
			return "", fmt.Errorf("stage0's programs cannot receive the argument %q: they know no quotes, and only Latin-1 letters", arg)
		}
	}
	name := strings.Map(func(r rune) rune {
		if r <= ' ' || r > unicode.MaxLatin1 {
			return '_'
		}
		return r
	}, args[0])
	words := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return arg == "" })
	return strings.Join(append([]string{name}, words...), " "), nil
}

// finish takes back all that the child had, and gives its result.
func (c *child) finish(status efi.Status) error {
	c.note(&c.lost, c.console.end())
	for h := range c.handles {
		h.close()
	}
	for _, p := range c.loaded {
		p.Unload()
	}
	c.freeAllMemory()
	c.note(&c.lost, c.server.loader.files.Sync())

	failure := cmp.Or(c.stop, resultOf(status))
	switch {
	case command.IsAbort(failure):
		return failure
	case c.lost != nil:
		return lostError{c.lost}
	case failure == nil:
		return nil
	case c.hint != nil && c.stop == nil:
		return command.WithStatus(command.Status(status), c.hint)
	case c.hint != nil:
		return fmt.Errorf("%w; before that: %w", failure, c.hint)
	case c.missing != nil && c.stop != nil:
		return fmt.Errorf("%w; before that: %w", failure, c.missing)
	}
	return failure
}

// A lostError fails the programs that started the writer too.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

// note keeps the first error of a kind.
func (*child) note(first *error, err error) { *first = cmp.Or(*first, err) }

// run runs Go code on the suspended child's behalf.
func (c *child) run(caller *runtime.Caller, service string, run func(*child, *runtime.Caller) efi.Status) efi.Status {
	status := c.protected(caller, service, run)
	if c.stop != nil {
		caller.Abort(c.image.Handle, efi.Aborted)
	}
	return status
}

func (c *child) protected(caller *runtime.Caller, service string, run func(*child, *runtime.Caller) efi.Status) efi.Status {
	defer c.server.loader.protect(service, &c.stop)
	return run(c, caller)
}

func (c *child) fault(caller *runtime.Caller, fault runtime.Fault) bool {
	if fault.AbortFailed {
		return false
	}
	c.stop = errors.New("crashed: " + fault.In(c.image.Loaded))
	if block := c.overran(fault.Address); fault.HasAddress && block != nil {
		c.stop = fmt.Errorf("%w; it went far outside the %s of memory that it had asked for", c.stop, mebibytes(block.size))
	}
	caller.Abort(c.image.Handle, efi.Aborted)
	return true
}

func (c *child) tick(caller *runtime.Caller) {
	c.run(caller, "", func(c *child, _ *runtime.Caller) efi.Status {
		c.poll()
		return efi.Success
	})
}

// poll shows pending output, and lets the user stop the child.
func (c *child) poll() {
	c.console.flush()
	if !c.readsKeys {
		c.stop = c.watch.Tick()
	}
}

// stall waits in slices, since no tick comes while the firmware runs.
func (c *child) stall(caller *runtime.Caller) efi.Status {
	const slice = 10_000 // microseconds
	for left := caller.Arg(0); left > 0 && c.stop == nil; left -= min(left, slice) {
		runtime.Call(realBoot().Stall, min(left, slice))
		if left >= slice {
			c.poll()
		}
	}
	return efi.Success
}

func (c *child) resetSystem(caller *runtime.Caller) efi.Status {
	if err := c.settle(); err != nil {
		c.stop = err
		return efi.DeviceError
	}
	return runtime.Call(realRuntime().ResetSystem, caller.Arg(0), caller.Arg(1), caller.Arg(2), caller.Arg(3))
}

// settle shows the child's output and stores its files, before anything else runs.
func (c *child) settle() error {
	c.console.flush()
	for h := range c.handles {
		h.endRewrite()
	}
	err := c.server.loader.files.Sync()
	c.note(&c.lost, err)
	return err
}
