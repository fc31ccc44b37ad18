package test

import (
	"strings"
	"testing"

	"efiloader/internal/vmtest"
)

const greeter = `
efi_status efi_main(void) {
	print("hello from a child\n");
	return 0;
}`

func TestFailMendResume(t *testing.T) {
	t.Parallel()
	s := vmtest.Boot(t, vmtest.Config{Files: vmtest.Files{
		"EFI/BOOT/efiloader.args": "--log run.log\r\n",
		"served.efi":              vmtest.Served(t, greeter),
		"foreign.efi":             vmtest.C(t, greeter),
		"kaem.run":                "echo once >> said\nserved.efi >> said\nforeign.efi >> said\nserved.efi\nkaem --file src/build.kaem\necho end >> said\n",
		"src/build.kaem":          "cd src\nNAME=greeting\nhex2 -f ${NAME}.hex2 -o ${NAME}\n",
		"src/greeting.hex2":       ":start 68 69 !strat\n",
	}})
	s.Expect("src/build.kaem:3: hex2: greeting.hex2:1:")
	s.Expect("from kaem.run:5")
	s.Expect("efiloader: FAILED")
	s.Expect("efiloader /src> ")
	s.Type("replace -f ${NAME}.hex2 -m strat -r start -o ${NAME}.hex2\r")
	s.Expect("efiloader /src> ")
	s.Type("resume\r")
	s.Expect("efiloader: PASSED")
	s.Expect("efiloader /src> ")
	s.Kill()

	for name, want := range map[string]string{"src/greeting": "hi\xfd", "said": "once\nhello from a child\nhello from a child\nend\n"} {
		if got := s.File(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	log := s.File("run.log")
	for _, want := range []string{"kaem.run:4/6 served.efi\nhello from a child\n", "src/build.kaem:3: hex2", "FAILED", "/src> resume\n", "PASSED"} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
}

// assembler stands in for hex0: it writes TEXT to "out", and with STRAY one more file.
const assembler = `
efi_status efi_main(void) {
#ifdef STRAY
	write_file(u"extra", "x", 1);
#endif
	return write_file(u"out", TEXT, sizeof TEXT - 1);
}`

func TestCrossCheckInFirmware(t *testing.T) {
	t.Parallel()
	s := vmtest.Launch(t, vmtest.Config{Args: []string{"--cross-check"}, Files: vmtest.Files{
		"in":              "41 42 43 44\n",
		"honest/hex0.efi": vmtest.Served(t, assembler, `-DTEXT="ABCD"`),
		"stray/hex0.efi":  vmtest.Served(t, assembler, `-DTEXT="ABCD"`, "-DSTRAY"),
		"false/hex0.efi":  vmtest.Served(t, assembler, `-DTEXT="ABXD"`),
		"other.efi":       vmtest.Served(t, greeter),
		"honest.kaem":     "honest\\hex0.efi in out\nother.efi\n",
		"false.kaem":      "false\\hex0.efi in out\necho reached > after\n",
	}})
	for _, step := range []struct{ line, want string }{
		{"honest.kaem", "1 of 2 steps confirmed\n  other.efi (1 step): no port\nefiloader: PASSED"},
		{"stray/hex0.efi in out", "/extra: the image changed it, the port did not"},
		{"false.kaem", `false.kaem:1: false\hex0.efi: the image and its port differ: /out, at offset 2 (0x2)`},
	} {
		s.Expect(rootPrompt)
		s.Type(step.line + "\r")
		s.Expect(step.want)
	}
	s.Expect(rootPrompt)
	s.Type("exit\r")
	result := s.Result()
	if result.Status != 1 || result.File("out") != "ABXD" || result.Exists("after") {
		t.Errorf("got status %d and the output %q, with:\n%s", result.Status, result.File("out"), result.Output)
	}
}
