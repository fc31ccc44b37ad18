package vmtest

import (
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"efiloader/internal/qemu"
)

// puppet obeys one key at a time, and echoes the others.
const puppet = `
efi_status efi_main(void) {
	print("ready\n");
	for (;;) {
		char16 key = read_key();
		if (key == '1') print(write_file(u"new.txt", "written", 7) ? "write failed\n" : "write done\n");
		else if (key == '2') {
			static char data[400000];
			size_t size = sizeof data;
			efi_file *file = open_file(u"old.txt", FILE_READ);
			print(file->read(file, &size, data) ? "read failed\n" : "read done\n");
		}
		else if (key == '3') return 0x8000000000000003;
		else if (key == '4') __builtin_trap();
		else if (key == '5') st->runtime->reset_system(RESET_COLD, 0, 0, NULL);
		else if (key == '6') power_off();
		else print16((char16[]){key, 0});
	}
}`

func TestConversation(t *testing.T) {
	t.Parallel()
	config := Config{Loader: C(t, puppet), Screen: true, Files: Files{"old.txt": strings.Repeat(" ", 200_000) + "unreadable" + strings.Repeat(" ", 200_000)}}
	config.Faults = []qemu.Fault{{Sector: config.Preview(t).Sector("unreadable")}}
	s := Launch(t, config)
	s.Expect("ready\n")

	long := strings.Repeat("longer than the firmware's queue ~ ", 30) + "."
	s.Type(long)
	s.Expect(long)
	s.TypeUSB(`aZ \|~`)
	s.Expect(`aZ \|~`)

	if groups, err := s.Await("ready", 100*time.Millisecond); !errors.Is(err, ErrTimeout) {
		t.Errorf("waiting for text that came only earlier gave %q, %v", groups, err)
	}
	name := filepath.Join(t.TempDir(), "screen.png")
	s.Screenshot(name)
	file, err := os.Open(name)
	check(t, err)
	defer file.Close()
	_, err = png.Decode(file)
	check(t, err)

	s.Type("123")
	if groups, err := s.Await("never printed", 0); err == nil {
		t.Errorf("waiting for absent text gave %q", groups)
	}
	result := s.Result()
	if want := "write done\nread failed\n"; result.Status != 1<<63|3 || !strings.HasPrefix(result.Output, "ready") || !strings.HasSuffix(result.Output, want) {
		t.Errorf("status %#x, want 0x8000000000000003 and output that ends in %q", result.Status, want)
	}
	if report, clean := result.Fsck(); !clean || result.File("new.txt") != "written" || result.Exists("other.txt") {
		t.Errorf("the volume is not as the guest left it: %s", report)
	}
}

func TestEndingsWithoutStatus(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		key  string
		want error
		bus  qemu.Bus
	}{
		{"5", qemu.ErrReset, qemu.IDE},
		{"6", nil, qemu.NVMe},
	} {
		t.Run(string(test.bus), func(t *testing.T) {
			t.Parallel()
			s := Launch(t, Config{Loader: C(t, puppet), Bus: test.bus, FAT16: true, MiB: 3, Faults: []qemu.Fault{{Write: true}}})
			s.Expect("ready")
			s.Type("1" + test.key)
			s.Expect("write failed")
			if _, err := s.Status(); err != test.want {
				t.Errorf("ended with %v, want %v", err, test.want)
			}
		})
	}
}

func TestExceptionStopsTheMachine(t *testing.T) {
	t.Parallel()
	s := Boot(t, Config{Loader: C(t, puppet), Bus: qemu.AHCI})
	s.Expect("ready")
	s.Type("4")
	if err := s.Wait(); err != qemu.ErrException {
		t.Errorf("ended with %v, want %v", err, qemu.ErrException)
	}
	s.Expect("RIP")
}

func TestTimeout(t *testing.T) {
	if err := Boot(t, Config{Loader: C(t, puppet), Timeout: 200 * time.Millisecond}).Wait(); err != ErrTimeout {
		t.Errorf("ended with %v, want %v", err, ErrTimeout)
	}
}

func TestShell(t *testing.T) {
	t.Parallel()
	s := Shell(t, Config{Loader: "unused", ReadOnly: true, Files: Files{"a.txt": "first"}, Second: Files{}}, "cp a.txt fs1:\\b.txt\ncp a.txt c.txt\nreset -s")
	check(t, s.Wait())
	if got := s.Second.File("b.txt"); got != "first" || s.Exists("c.txt") {
		t.Errorf("the second disk got %q; the read-only one got a file: %v", got, s.Exists("c.txt"))
	}
}
