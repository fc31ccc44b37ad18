package uefi

import (
	"unsafe"

	"efiloader/runtime"
	"efiloader/runtime/efi"
)

// Text goes to the screen through os.Stdout. These functions do the rest.

func screen() *efi.SimpleTextOutput { return runtime.SystemTable().ConOut }

// ScreenSize is 80 by 25 if the firmware will not say.
func ScreenSize() (columns, rows int) {
	status := runtime.Call(screen().QueryMode, uintptr(unsafe.Pointer(screen())), uintptr(screen().Mode.Mode), uintptr(unsafe.Pointer(&columns)), uintptr(unsafe.Pointer(&rows)))
	if status.Failed() || columns <= 0 || rows <= 0 {
		return 80, 25
	}
	return columns, rows
}

// Cursor is where the next character goes, counted from 0.
func Cursor() (column, row int) { return int(screen().Mode.CursorColumn), int(screen().Mode.CursorRow) }

// MoveCursor fails for a place outside the screen.
func MoveCursor(column, row int) error {
	return check("SetCursorPosition", runtime.Call(screen().SetCursorPosition, uintptr(unsafe.Pointer(screen())), uintptr(column), uintptr(row)))
}

// ShowCursor makes the cursor visible. Serial terminals refuse, as theirs always is.
func ShowCursor() error {
	return check("EnableCursor", runtime.Call(screen().EnableCursor, uintptr(unsafe.Pointer(screen())), 1))
}

// ClearScreen also moves the cursor to the top.
func ClearScreen() error {
	return check("ClearScreen", runtime.Call(screen().ClearScreen, uintptr(unsafe.Pointer(screen()))))
}

// A Color is a mix of these bits. Only text can be Bright.
type Color uint8

const (
	Blue Color = 1 << iota
	Green
	Red
	Bright

	Black Color = 0
	Gray        = Blue | Green | Red
)

// SetColors applies to the text that follows.
func SetColors(text, background Color) error {
	return check("SetAttribute", runtime.Call(screen().SetAttribute, uintptr(unsafe.Pointer(screen())), uintptr(text|background&Gray<<4)))
}

func keyboard() *efi.SimpleTextInput { return runtime.SystemTable().ConIn }

// ReadKey returns a key if one is waiting. Ctrl with a letter gives the control character.
//
// Only the simple input protocol is used: the extended one is dead on some
// machines, and doubles keys on others when both are read.
func ReadKey() (key efi.InputKey, pressed bool) {
	status := runtime.Call(keyboard().ReadKeyStroke, uintptr(unsafe.Pointer(keyboard())), uintptr(unsafe.Pointer(&key)))
	return key, status == efi.Success
}

// WaitKey halts the processor, and with it all goroutines, until a key is pressed.
func WaitKey() (efi.InputKey, error) {
	for {
		if key, pressed := ReadKey(); pressed {
			return key, nil
		}
		if err := waitForKey(); err != nil {
			return efi.InputKey{}, err
		}
	}
}

// waitForKey also wakes on a timer, since some keyboards never signal their event.
func waitForKey() error {
	const patience = 1_000_000 // a tenth of a second, in the firmware's units
	events := [2]efi.Event{keyboard().WaitForKey}
	if err := check("CreateEvent", runtime.Call(boot().CreateEvent, efi.EventTimer, 0, 0, 0, uintptr(unsafe.Pointer(&events[1])))); err != nil {
		return err
	}
	defer runtime.Call(boot().CloseEvent, uintptr(events[1]))
	runtime.Call(boot().SetTimer, uintptr(events[1]), efi.TimerRelative, patience)
	var index uintptr
	return check("WaitForEvent", runtime.Call(boot().WaitForEvent, uintptr(len(events)), uintptr(unsafe.Pointer(&events)), uintptr(unsafe.Pointer(&index))))
}
