package test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"efiloader/internal/vmtest"
)

func utf16Bytes(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return string(data)
}

// The double, in testdata/children/double.c, complains of each quirk that it sees hit.
func TestFaultyFirmware(t *testing.T) {
	t.Parallel()
	const script = `info
echo "a	tab"
./s.efi fill large 50
./c.efi copy short foreign
./s.efi copy short long
cp large copy
echo x > replaced
ls -1 dir
V=1
./go.efi start go.efi args nested
./go.efi recover x
./go.efi garbage x
./s.efi past 48
`
	bootEntry := "\x01\x00\x00\x00\x04\x00" + utf16Bytes("efiloader\x00") + "\x7f\xff\x04\x00" + utf16Bytes("app.efi other.kaem\x00")
	for name, c := range map[string]struct {
		flags, options, script, want string
		config                       vmtest.Config
	}{
		"five levels, AVX, junk options":       {"-DFIVE_LEVELS=1 -DSTRICT=0", "\x4e\xac\x08", "kaem.run", "5-level paging", vmtest.Config{CPU: "max"}},
		"strict, high memory, wrapped options": {"-DFIVE_LEVELS=0 -DSTRICT=1", bootEntry, "other.kaem", "4-level paging", vmtest.Config{Memory: 6144}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.config.Loader = vmtest.C(t, childSource(t, "double.c"), strings.Fields(c.flags)...)
			c.config.Files = withChildren(t, vmtest.Files{
				"app.efi": vmtest.Loader(t), "go.efi": vmtest.Go(t, "./testdata/gochild"), "options": c.options, c.script: script,
				"short": "AB", "long": "XXXXXXXX", "replaced": "a longer text", "dir/a": "", "dir/b": "", "dir/c": "",
			})
			s := vmtest.Boot(t, c.config)
			status := s.Match(`the application returned (\d+)\n`)[1]
			s.Kill()
			if status != "0" || strings.Contains(s.Output(), "QUIRK HIT") {
				t.Fatalf("status %s, or a quirk was hit", status)
			}
			for _, want := range []string{c.want, "a       tab\n", "a\nb\nc\n", `["nested"]`, "recovered:", "sum 69108"} {
				if !strings.Contains(s.Output(), want) {
					t.Errorf("the output lacks %q", want)
				}
			}
			wantFiles(t, s.Volume, vmtest.Files{"copy": filled(50), "long": "AB", "foreign": "AB", "replaced": "x\n"})
		})
	}
}
