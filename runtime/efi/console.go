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

// SimpleTextInputEx is the keyboard with its modifier keys.
type SimpleTextInputEx struct {
	Reset, ReadKeyStrokeEx                           Func
	WaitForKeyEx                                     Event
	SetState, RegisterKeyNotify, UnregisterKeyNotify Func
}

// KeyData is a key with the modifiers that were held.
type KeyData struct {
	Key            InputKey
	KeyShiftState  uint32
	KeyToggleState uint8
}

// Bits of KeyShiftState.
const (
	RightControlPressed = 1 << 2
	LeftControlPressed  = 1 << 3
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

var SimpleTextInputExGUID = GUID{0xdd9e7534, 0x7762, 0x4698, [8]byte{0x8c, 0x14, 0xf5, 0x85, 0x17, 0xa6, 0x25, 0xaa}}
