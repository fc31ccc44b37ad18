package vmtest

import (
	"strings"
	"time"
)

// The firmware polls a USB keyboard about every 10 ms, and must see each key go down and up.
const keyTime = 40 * time.Millisecond

// Press presses chords on the USB keyboard, such as "up", "ret" or "ctrl-c",
// by QEMU's key names. It needs [Config.Screen].
func (s *Session) Press(chords ...string) {
	s.t.Helper()
	for _, chord := range chords {
		s.Hold(chord, keyTime)
		time.Sleep(2 * keyTime)
	}
}

// Hold presses a chord, and returns while it is still down.
func (s *Session) Hold(chord string, duration time.Duration) {
	s.t.Helper()
	check(s.t, s.vm.Hold(chord, duration))
}

// TypeUSB types ASCII text on the USB keyboard. Enter is "\r".
func (s *Session) TypeUSB(text string) {
	s.t.Helper()
	const (
		plain   = "`-=[]\\;',./ \r\t\b0123456789"
		shifted = "~_+{}|:\"<>?\x00\x00\x00\x00)!@#$%^&*("
	)
	names := strings.Fields("grave_accent minus equal bracket_left bracket_right backslash semicolon apostrophe comma dot slash spc ret tab backspace 0 1 2 3 4 5 6 7 8 9")
	for _, r := range text {
		if i := strings.IndexRune(plain, r); i >= 0 {
			s.Press(names[i])
		} else if i := strings.IndexRune(shifted, r); i >= 0 {
			s.Press("shift-" + names[i])
		} else if lower := strings.ToLower(string(r)); lower != string(r) {
			s.Press("shift-" + lower)
		} else {
			s.Press(lower)
		}
	}
}
