package loader

import (
	"unsafe"

	"efiloader/command"
	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// serveConsole sends text to the child's streams, and all else to the firmware.
func (s *server) serveConsole() {
	t, screen, keyboard := s.tables, runtime.SystemTable().ConOut, runtime.SystemTable().ConIn
	toScreen := func(method efi.Func) efi.Func {
		return s.service("the console", func(c *child, caller *runtime.Caller) efi.Status {
			c.console.flush()
			return forward(screen, method, caller)
		})
	}
	t.output = efi.SimpleTextOutput{
		Reset: toScreen(screen.Reset), OutputString: s.service("OutputString", (*child).outputString),
		TestString: toScreen(screen.TestString), QueryMode: toScreen(screen.QueryMode), SetMode: toScreen(screen.SetMode),
		SetAttribute: toScreen(screen.SetAttribute), ClearScreen: toScreen(screen.ClearScreen),
		SetCursorPosition: toScreen(screen.SetCursorPosition), EnableCursor: toScreen(screen.EnableCursor),
		Mode: screen.Mode,
	}
	t.errors = t.output
	t.input = efi.SimpleTextInput{
		Reset: s.service("", func(_ *child, caller *runtime.Caller) efi.Status {
			return forward(keyboard, keyboard.Reset, caller)
		}),
		ReadKeyStroke: s.service("ReadKeyStroke", (*child).readKeyStroke),
		WaitForKey:    keyboard.WaitForKey,
	}
	// A child that waits for a key has usually just asked for one.
	t.boot.WaitForEvent = s.service("", func(c *child, caller *runtime.Caller) efi.Status {
		c.console.flush()
		return runtime.Call(realBoot().WaitForEvent, caller.Arg(0), caller.Arg(1), caller.Arg(2))
	})
}

func (c *child) outputString(caller *runtime.Caller) efi.Status {
	to := c.call.Stdout
	if caller.Arg(0) == uintptr(unsafe.Pointer(&c.server.tables.errors)) {
		to = c.call.Stderr
	}
	c.console.print(to, efi.StringAt(caller.Arg(1)))
	if command.IsAbort(c.console.err) {
		c.stop = c.console.err
	}
	return efi.Success
}

// readKeyStroke leaves the keyboard to the child from now on, but for Ctrl-C.
func (c *child) readKeyStroke(caller *runtime.Caller) efi.Status {
	const interrupt = 'C' - '@'
	c.console.flush()
	c.readsKeys = true
	keyboard := runtime.SystemTable().ConIn
	status := forward(keyboard, keyboard.ReadKeyStroke, caller)
	if status == efi.Success && efi.At[efi.InputKey](caller.Arg(1)).UnicodeChar == interrupt {
		c.stop = command.ErrInterrupted
	}
	return status
}
