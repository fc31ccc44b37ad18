package test

import (
	"strings"
	"testing"
	"time"

	"efiloader/internal/vmtest"
)

const rootPrompt = "efiloader /> "

// spinner never ends by itself, and says nothing after its first line.
const spinner = `
efi_status efi_main(void) {
	print("spinning\n");
	for (;;)
		__asm__ volatile("");
}`

// A keyboard types text and presses keys by QEMU's names, on one kind of console.
type keyboard struct {
	text  func(string)
	press func(...string)
}

func serialKeyboard(s *vmtest.Session) keyboard {
	codes := map[string]string{
		"up": "\x1b[A", "left": "\x1b[D", "home": "\x1b[H", "tab": "\t", "ret": "\r", "backspace": "\b",
		"ctrl-c": "\x03", "ctrl-e": "\x05", "ctrl-r": "\x12", "ctrl-w": "\x17",
	}
	return keyboard{s.Type, func(keys ...string) {
		for _, key := range keys {
			s.Type(codes[key])
		}
	}}
}

func usbKeyboard(s *vmtest.Session) keyboard { return keyboard{s.TypeUSB, s.Press} }

// Each line appends to a file, which shows from outside what the editor made of the keys.
func TestTypingAtThePrompt(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*vmtest.Session) keyboard{"serial": serialKeyboard, "usb": usbKeyboard} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := vmtest.Boot(t, vmtest.Config{Screen: name == "usb", Files: vmtest.Files{
				"docs/Long name.txt": "completed\n", "spin.efi": vmtest.Served(t, spinner),
				"long.txt":  strings.Repeat("line\n", 200) + "the end\n",
				"spin.kaem": "spin.efi\necho late >> f\n",
			}})
			k := connect(s)
			enter := func() {
				k.press("ret")
				s.Expect("\n" + rootPrompt)
			}
			s.Expect(rootPrompt)

			k.text("cho acx >> f junk")
			k.press("ctrl-w", "left", "left", "left", "left", "left", "left", "backspace", "left")
			k.text("b")
			k.press("home")
			k.text("e")
			enter()

			k.text("cat DO")
			k.press("tab", "tab")
			k.text(">> f")
			enter()

			k.press("up", "up", "ctrl-e")
			k.text("again")
			enter()

			k.press("ctrl-r")
			k.text("long")
			enter()

			k.text("echo dropped >> f")
			k.press("ctrl-c")
			s.Expect("^C")

			k.text("if match a a\recho inside >> f\rfi")
			enter()

			k.text("cat long.txt\r")
			s.Expect("next page")
			k.text("q")
			if shown := s.Expect(rootPrompt); strings.Contains(shown, "the end") {
				t.Errorf("the pager went on:\n%s", shown)
			}

			k.text("spin.kaem\r")
			s.Match(`\[0:\d\d\] spin.kaem:1/2 spin.efi`)
			k.text("echo ahead >> f")
			k.press("ctrl-c")
			s.Expect("spin.kaem:1: spin.efi: ")
			s.Expect("FAILED: interrupted")
			s.Expect(rootPrompt)
			enter()
			s.Kill()

			if got, want := s.File("f"), "abc\ncompleted\nabc again\ncompleted\ninside\nahead\n"; got != want {
				t.Errorf("the lines wrote %q, want %q", got, want)
			}
		})
	}
}

func TestHeldKeySkipsTheBootScript(t *testing.T) {
	t.Parallel()
	s := vmtest.Boot(t, vmtest.Config{Files: vmtest.Files{"kaem.run": "echo booted\n"}})
	// A key that is held repeats.
	for {
		s.Type(" ")
		if _, err := s.Await(rootPrompt, 20*time.Millisecond); err == nil {
			break
		} else if err != vmtest.ErrTimeout || s.Ended() {
			t.Fatal(err)
		}
	}
	if output := s.Output(); !strings.Contains(output, "A key was held") || strings.Contains(output, "booted") {
		t.Errorf("the script was not skipped:\n%s", output)
	}
}
