package efi

// SimpleTextInput is the keyboard.
type SimpleTextInput struct {
	Reset, ReadKeyStroke Func
	WaitForKey           Event
}

// An InputKey has either a character or a scan code.
type InputKey struct {
	ScanCode    ScanCode
	UnicodeChar uint16
}

// A ScanCode is a key that types no character.
type ScanCode uint16

const (
	ScanUp ScanCode = 1 + iota
	ScanDown
	ScanRight
	ScanLeft
	ScanHome
	ScanEnd
	ScanInsert
	ScanDelete
	ScanPageUp
	ScanPageDown
	ScanEscape ScanCode = 0x17
)

// SimpleTextOutput is the screen.
type SimpleTextOutput struct {
	Reset, OutputString, TestString, QueryMode, SetMode        Func
	SetAttribute, ClearScreen, SetCursorPosition, EnableCursor Func
	Mode                                                       *SimpleTextOutputMode
}

// SimpleTextOutputMode is the state of the screen.
type SimpleTextOutputMode struct {
	MaxMode, Mode, Attribute, CursorColumn, CursorRow int32
	CursorVisible                                     bool
}
