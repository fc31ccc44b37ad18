package stage0

import "testing"

func TestProgramNames(t *testing.T) {
	for program, want := range map[string]string{
		`bootstrap-seeds\UEFI\amd64\hex0-seed.efi`: "hex0",
		"artifact/hex2-0.efi":                      "hex2-0",
		"artifact/hex2-1.efi":                      "hex2",
		"./M1-0.EFI":                               "M1",
		`fs1:m2.efi`:                               "M2-Planet",
		"kaem-0.efi":                               "kaem-optional",
		"bin/sha256sum":                            "sha256sum",
		"kaem.run":                                 "",
		"hex0/other.efi":                           "",
		"wrap.efi":                                 "",
	} {
		got := ""
		if port := Ports().ForProgram(program); port != nil {
			got = port.Name
		}
		if got != want {
			t.Errorf("%s is served by %q, want %q", program, got, want)
		}
	}
}
