package archive

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"

	"efiloader/command"
	"efiloader/internal/options"
)

// Ungz unpacks gzip files.
var Ungz = options.Define("ungz (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "ungz",
	Summary: "unpack a gzip file",
	Usage: `-f FILE [-o OUTPUT]
  -f, --file FILE    the input
  -o, --output FILE  default: the name stored in the input, or its own less .gz
  --chaos            check the input, and write nothing`,
	Example: "ungz -f make.tar.gz -o make.tar",
	Run: func(call *command.Call) error {
		return format{0o666, []string{".gz", "", ".tgz", ".tar"}, openGzip, gzipStatus}.run(call)
	},
})

func gzipStatus(err error) command.Status {
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt {
		return 3
	}
	return 1
}

func openGzip(packed *bufio.Reader) (io.Reader, string, error) {
	r := &gzipMembers{packed: packed}
	err := r.next()
	return r, r.member.Name, err
}

// gzipMembers differs from a plain gzip.Reader in allowing zeros after a
// member, as left by tar -z on a device.
type gzipMembers struct {
	packed *bufio.Reader
	member gzip.Reader
}

func (r *gzipMembers) next() error {
	err := r.member.Reset(r.packed)
	r.member.Multistream(false)
	return err
}

func (r *gzipMembers) Read(p []byte) (int, error) {
	n, err := r.member.Read(p)
	if err == io.EOF {
		if err = skipZeros(r.packed); err == nil {
			err = r.next()
		}
	}
	return n, err
}
