package machine

import (
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/internal/options"
	"efiloader/vfs"
)

func TestAnswers(t *testing.T) {
	questions := []string{"", "--exact", "--os", "--blood", "--endian", "--hex2", "--override x --OS", "--blood --override x"}
	for s, want := range map[system]string{
		firmware():           "amd64|x86_64|UEFI|--64|--little-endian|0x600000|x|--64|",
		{"Linux", "i686"}:    "x86|i686|Linux||--little-endian|0x08048000|x||",
		{"Linux", "armv7l"}:  "armv7l|armv7l|Linux||--little-endian|0x10000|x||",
		{"Linux", "aarch64"}: "aarch64|aarch64|Linux|--64|--little-endian|0x400000|x|--64|",
		{"Other", "knight"}:  "knight|knight|Other||--big-endian|0x0|x||",
	} {
		cmd, got := options.Define("", command.Command{Run: s.run}), ""
		for _, question := range questions {
			result := commandtest.Run(cmd, vfs.Dir{}, strings.Fields(question)...)
			got += strings.ReplaceAll(result.Stdout, "\n", "|") + result.Stderr
		}
		if got != want {
			t.Errorf("%v:\n got %s\nwant %s", s, got, want)
		}
	}
}
