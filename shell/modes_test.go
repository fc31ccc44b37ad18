package shell_test

import (
	"strings"
	"testing"

	"efiloader/command"
)

func TestPortsServeEveryKnownProgram(t *testing.T) {
	long := strings.Repeat(" in", 40)
	volume := files{
		"kaem.amd64": "EFI\\BOOT\\BOOTX64.efi seed\nbin\\kaem-0.efi mini\ndriver.efi",
		"seed":       "seeds\\hex0-seed.efi in one", "mini": "bin\\catm.efi two" + long, "in": "41",
		"driver.efi": "MZ start bin/hex0.efi in three; start other.efi", "other.efi": "MZ", "bin/hex0.efi": "MZ exit 1",
	}
	m := newMachine(t, volume).typing()
	m.expect(m.run("--ports"), 0, " +> bin\\catm.efi two"+long+"\n", "2 images started, 4 commands served by ports")
	m.holds("one", "A")
	m.holds("two", strings.Repeat("41", 40))
	m.holds("three", "A")
	if got := strings.Join(m.launched, " "); got != "/driver.efi /other.efi" {
		t.Errorf("launched %s", got)
	}

	volume["driver.efi"] = "MZ start bin/hex0.efi nope three"
	m = newMachine(t, volume)
	m.expect(m.run("--ports"), 1, long, "bin/hex0.efi: nope: file does not exist\n", "kaem.amd64:3: driver.efi: failed")
}

func TestCrossCheck(t *testing.T) {
	const digest = "559aead08264d5795d3909718cdd05abd49572e84fe55590eef31a88a08fdffd"
	for _, test := range []struct {
		name, line, image string
		status            command.Status
		want              string
	}{
		{"same", "hex0.efi in out", "write out ABC", 0, "Cross-check: 1 of 1 step confirmed\nefiloader: PASSED in 0.00 s: 1 image started, 0 commands"},
		{"in place", "hex0.efi in in", "write IN ABC", 0, "1 of 1"},
		{"temporary file", "hex0.efi in out", "write t; write out ABC; remove t", 0, "1 of 1"},
		{"one byte", "hex0.efi in out", "write out AXC", 1, "s:2: hex0.efi: the image and its port differ: /out, at offset 1 (0x1): the image's has 0x58, the port's has 0x42\n  command: hex0.efi in out"},
		{"short", "hex0.efi in out", "write out AB", 1, "offset 2 (0x2): the image's ends, the port's has 0x43"},
		{"no output", "hex0.efi in out", "", 1, "/out: the image leaves nothing, the port a file"},
		{"one more file", "hex0.efi in out", "write out ABC; write extra", 1, "/extra: the image changed it, the port did not"},
		{"a file removed", "hex0.efi in out", "write out ABC; remove a", 1, "/a: the image changed it"},
		{"written by its child", "hex0.efi in out", "write out ABC; start other.efi", 1, "/stray: the image changed it"},
		{"status", "hex0.efi nope out", "", 1, "the image ended with status 0, the port with status 1: nope: file does not exist"},
		{"both fail", "match.efi a b", "exit 1", 0, "1 of 1"},
		{"crash", "hex0.efi in out", "crash", 0, "hex0.efi: invalid opcode\nreached\nCross-check: 0 of 1"},
		{"text", "sha256sum.efi a", "print x", 1, "standard output, at offset 0"},
		{"text that differs late", "sha256sum.efi a", "print " + digest + " a", 1, "standard output, at offset 65"},
		{"same text", "get_machine.efi --override x", "print x", 0, "1 of 1"},
		{"no port", "other.efi; other.efi", "", 0, "0 of 2 steps confirmed\n  other.efi (2 steps): no port"},
		{"other spelling", "cc_amd64.efi c out", "write out x", 0, "cc_amd64.efi (1 step): confirmed only through later steps"},
		{"hidden by its parent", "driver.efi", "try bad/hex0.efi in out", 1, "driver.efi: bad/hex0.efi: the image and its port differ"},
		{"kaem", "kaem.efi -f k", "try ./no.efi; start ./other.efi a b", 0, "1 of 3 steps confirmed"},
		{"kaem adds an argument", "kaem.efi -f k", "try ./no.efi; start ./other.efi a b c", 1, `k:4: the image started "other.efi a b c" in /, the port would start "other.efi a b" in /`},
		{"kaem skips a program", "kaem.efi -f k", "try ./no.efi", 1, `k:4: the image did not start "other.efi a b"`},
		{"kaem adds a program", "kaem.efi -f k", "try ./no.efi; start other.efi a b; start other.efi", 1, `the image started "other.efi", which the port would not`},
		{"kaem changes a variable", "kaem.efi -f k", "try ./no.efi; set V=x; start other.efi a b", 1, `k:4: the image started "other.efi a b" with ["V=x"], the port would with []`},
		{"kaem is not seen", "kaem.efi -f k", "", 0, "kaem.efi (1 step): not confirmed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			volume := files{
				"s": "set +e\n" + test.line + "\necho reached", "in": "41 42 43", "a": "A", "c": "int main() { return 0; }",
				"k": "if ./no.efi\n./never.efi\nelse\n./other.efi \"a b\"\nfi\n", "no.efi": "MZ exit 1", "bad/hex0.efi": "MZ write out X",
			}
			volume[strings.Fields(strings.ReplaceAll(test.line, ";", ""))[0]] = "MZ " + test.image
			volume["other.efi"] = "MZ write stray"
			m := newMachine(t, volume)
			if m.expect(m.run("--cross-check", "s"), test.status, test.want); test.status != 0 {
				m.refute("reached")
			}
		})
	}
}

func TestCrossCheckKeepsTheImagesOutput(t *testing.T) {
	m := newMachine(t, files{"hex0.efi": "MZ write out X", "in": "41"})
	m.expect(m.run("--cross-check", "-c", "./hex0.efi in out"), 1)
	m.holds("out", "X")
}
