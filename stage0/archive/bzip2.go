package archive

import (
	"bufio"
	"compress/bzip2"
	"io"

	"efiloader/command"
	"efiloader/internal/options"
)

// Unbz2 unpacks bzip2 files.
var Unbz2 = options.Define("unbz2 (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "unbz2",
	Summary: "unpack a bzip2 file",
	Usage: `-f FILE [-o OUTPUT]
  -f, --file FILE    the input
  -o, --output FILE  default: the input's name less .bz2
  --fuzzing-mode     check the input, and write nothing`,
	Example: "unbz2 -f tcc.tar.bz2 -o tcc.tar",
	Run: func(call *command.Call) error {
		return format{0o600, []string{".bz2", "", ".tbz2", ".tar", ".tbz", ".tar"}, openBzip2, nil}.run(call)
	},
})

func openBzip2(packed *bufio.Reader) (io.Reader, string, error) {
	return bzip2.NewReader(packed), "", nil
}
