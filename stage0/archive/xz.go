package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mikelolasagasti/xz"
	"github.com/ulikunitz/xz/lzma"

	"efiloader/command"
	"efiloader/internal/options"
)

// MaxDictionary is the most memory that an xz or lzma file may ask for. xz -9 asks for a quarter of it.
const MaxDictionary = 256 << 20

// Unxz unpacks xz and lzma files.
var Unxz = options.Define("unxz (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "unxz",
	Summary: "unpack an xz or lzma file",
	Usage: `[-f FILE] [-o OUTPUT]
  -f, --file FILE    default: standard input
  -o, --output FILE  default: standard output
  --chaos            check the input, and write nothing`,
	Example: "unxz -f gcc.tar.xz -o gcc.tar",
	Run:     func(call *command.Call) error { return format{0o666, nil, openXZ, xzStatus}.run(call) },
})

var (
	errFilter     = errors.New("it uses a filter or an option that is not supported")
	errDictionary = fmt.Errorf("it needs a dictionary above the limit of %d bytes", MaxDictionary)
)

func xzStatus(err error) command.Status {
	switch {
	case errors.Is(err, errTruncated):
		return 6
	case errors.Is(err, errFilter):
		return 55
	}
	return 1
}

const xzMagic = "\xFD7zXZ\x00"

// openXZ takes two libraries: the faster one does not read the older format.
func openXZ(packed *bufio.Reader) (io.Reader, string, error) {
	head, err := packed.Peek(len(xzMagic))
	if err != nil && err != io.EOF {
		return nil, "", err
	}
	if strings.HasPrefix(xzMagic, string(head)) {
		r, err := xz.NewReader(packed, MaxDictionary)
		return xzReader{r}, "", explainXZ(err)
	}
	r, err := lzma.ReaderConfig{DictCap: MaxDictionary}.NewReader(packed)
	if err != nil {
		err = fmt.Errorf("not an xz file, nor a usable lzma file: %w", err)
	}
	return r, "", err
}

type xzReader struct{ *xz.Reader }

func (r xzReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, explainXZ(err)
}

func explainXZ(err error) error {
	switch err {
	case xz.ErrBuf:
		return errTruncated
	case xz.ErrOptions:
		return errFilter
	case xz.ErrMemlimit:
		return errDictionary
	}
	return err
}
