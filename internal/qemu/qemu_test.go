package qemu

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// writeInPieces cuts a stream anywhere, as a pipe does.
func writeInPieces(t *rapid.T, w io.Writer, stream string) {
	for stream != "" {
		n := rapid.IntRange(1, len(stream)).Draw(t, "piece")
		io.WriteString(w, stream[:n])
		stream = stream[n:]
	}
}

func TestMarkersLeaveExactlyTheOutput(t *testing.T) {
	const nonce = "~abc"
	rapid.Check(t, func(t *rapid.T) {
		output := rapid.StringMatching(`(~|~a|~ab|~abcd|x| |\r\n)*`).Draw(t, "output")
		var shown strings.Builder
		m := newMarkers(nonce, nil, &shown)
		writeInPieces(t, m, "chatter~"+nonce+" start\r\n"+output+nonce+" status 0x1\r\nmore chatter")
		if shown.String() != output || m.verdict != "status 0x1" {
			t.Errorf("showed %q, with the verdict %q", &shown, m.verdict)
		}
	})
}

func TestHeldOutputIsReleasedOnce(t *testing.T) {
	var shown strings.Builder
	m := newMarkers("~abc", nil, &shown)
	io.WriteString(m, "~abc start\ncd ~")
	m.release()
	early := shown.String()
	io.WriteString(m, "a/")
	if early != "cd ~" || shown.String() != "cd ~a/" {
		t.Errorf("showed %q, then %q", early, &shown)
	}
}

func TestPlain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		writeInPieces(t, Plain(&text), "\x1b[2J\x1b[01;01H\x1b[=3ha[1m\r\n\x1b[0m\x1bcb\n\r")
		if want := "a[1m\nb\n"; text.String() != want {
			t.Errorf("got %q, want %q", &text, want)
		}
	})
}

func TestScreenMovesRelatively(t *testing.T) {
	for _, test := range []struct{ hidden, stream, want string }{
		{"\r\n\r\n", "> ab\x1b[03;03H", "> ab\r\x1b[2C"},
		{"\r\n\r\n", "a\r\nb\x1b[03;01H\x1b[04;01H", "a\r\nb\r\x1b[1A\r\n"},
		{strings.Repeat("\n", 40), "\x1b[24;01H", "\r\x1b[1A"},
		{strings.Repeat("x", 80), "\x1b[02;01H", "\r"},
		{"\n\n", "\x1b[2J\x1b[01;01H\x1b[=3h\x1b[1m\x1b[37m\x1b[40m", "\x1b[2J\x1b[H\r\x1b[1m\x1b[39m\x1b[49m"},
	} {
		var shown strings.Builder
		screen := NewScreen(&shown)
		io.WriteString(screen.Hidden(), test.hidden)
		io.WriteString(screen, test.stream)
		if shown.String() != test.want {
			t.Errorf("%q became %q, want %q", test.stream, &shown, test.want)
		}
	}
}

func FuzzSerialStream(f *testing.F) {
	f.Add([]byte("\x1b[2J~n start\r\ntext\x1b[10;99999999999H~n error no\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var plain, screen strings.Builder
		newMarkers("~n", Plain(&plain), io.MultiWriter(Plain(&plain), NewScreen(&screen))).Write(stream)
		if strings.ContainsAny(plain.String(), "\x1b\r") || screen.Len() > firmwareRows*len(stream) {
			t.Errorf("got %q and %q", &plain, &screen)
		}
	})
}

func TestEncodeWords(t *testing.T) {
	if got, want := encodeWords([]string{"a b", "", "50%", "vga=1", `"é"`}), "a%20b % 50%25 vga%3D1 %22%C3%A9%22"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindFirmware(t *testing.T) {
	for system, names := range map[string][2]string{
		"Debian":   {"OVMF/OVMF_CODE_4M.fd", "OVMF/OVMF_VARS_4M.fd"},
		"Fedora":   {"edk2/ovmf/OVMF_CODE.fd", "edk2/ovmf/OVMF_VARS.fd"},
		"Arch":     {"edk2/x64/OVMF_CODE.4m.fd", "edk2/x64/OVMF_VARS.4m.fd"},
		"Homebrew": {"qemu/edk2-x86_64-code.fd", "qemu/edk2-i386-vars.fd"},
	} {
		share := t.TempDir()
		want := Firmware{Arch: AMD64, Code: filepath.Join(share, names[0]), Vars: filepath.Join(share, names[1])}
		os.MkdirAll(filepath.Dir(want.Code), 0o777)
		os.WriteFile(want.Code, nil, 0o666)
		if _, err := findFirmware([]string{share}); err == nil || !strings.Contains(err.Error(), "--firmware") {
			t.Errorf("%s, with no variable file: got %v", system, err)
		}
		os.WriteFile(want.Vars, nil, 0o666)
		found, err := findFirmware([]string{t.TempDir(), share})
		if named, _ := FirmwareAt(want.Code); found != want || named != want {
			t.Errorf("%s: found %+v, %v; named %+v", system, found, err, named)
		}
	}
}
