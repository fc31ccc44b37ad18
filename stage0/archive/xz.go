package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/ulikunitz/xz"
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

var errFilter = errors.New("it uses a filter other than LZMA2, which is not supported")

func xzStatus(err error) command.Status {
	switch {
	case errors.Is(err, errTruncated):
		return 6
	case errors.Is(err, errFilter):
		return 55
	}
	return 1
}

// Sizes and marks of the xz format.
const (
	xzMagic       = "\xFD7zXZ\x00"
	xzFooterMagic = "YZ"
	xzHeaderSize  = 12
	xzFooterSize  = 12
	lzma2Filter   = 0x21
)

func openXZ(packed *bufio.Reader) (io.Reader, string, error) {
	const enoughForFilter = 64
	head, _ := packed.Peek(enoughForFilter)
	if !bytes.HasPrefix([]byte(xzMagic), head[:min(len(head), len(xzMagic))]) {
		r, err := lzma.ReaderConfig{DictCap: MaxDictionary}.NewReader(packed)
		if err != nil {
			err = fmt.Errorf("not an xz file, nor a usable lzma file: %w", err)
		}
		return r, "", err
	}
	if err := checkFirstBlock(head[min(len(head), xzHeaderSize):]); err != nil {
		return nil, "", err
	}
	// This DictCap is a minimum; each block raises it to what it needs.
	r, err := xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(bufio.NewReaderSize(&footerGuard{packed: packed}, bufferSize))
	return r, "", err
}

// checkFirstBlock looks at the filter before the library allocates its
// dictionary, which it does with no limit. A damaged header is left to the library.
func checkFirstBlock(header []byte) error {
	const filterCount, hasPackedSize, hasUnpackedSize = 0x03, 0x40, 0x80
	if len(header) < 2 || header[0] == 0 {
		return nil
	}
	flags, filter := header[1], header[2:]
	for _, field := range [...]byte{hasPackedSize, hasUnpackedSize} {
		if flags&field != 0 {
			_, size := binary.Uvarint(filter)
			filter = filter[max(size, 0):]
		}
	}
	if len(filter) < 3 {
		return nil
	}
	if flags&filterCount != 0 || filter[0] != lzma2Filter {
		return errFilter
	}
	if size, err := lzma.DecodeDictCap(filter[2]); err == nil && size > MaxDictionary {
		return fmt.Errorf("it needs a dictionary of %d bytes, above the limit of %d", size, MaxDictionary)
	}
	return nil
}

// A footerGuard lets its input end only after a stream footer. The library
// takes a file that was cut between blocks for a whole one.
type footerGuard struct {
	packed io.Reader
	tail   []byte // the last bytes before any zeros
	zeros  int
}

func (g *footerGuard) Read(p []byte) (int, error) {
	n, err := g.packed.Read(p)
	if data := bytes.TrimRight(p[:n], "\x00"); len(data) > 0 {
		g.tail = append(append(g.tail, make([]byte, min(g.zeros, xzFooterSize))...), last(data, xzFooterSize)...)
		g.tail, g.zeros = last(g.tail, xzFooterSize), n-len(data)
	} else {
		g.zeros += n
	}
	if err == io.EOF && !isFooter(g.tail) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func last(data []byte, n int) []byte { return data[max(len(data)-n, 0):] }

func isFooter(data []byte) bool {
	fields, ok := bytes.CutSuffix(data, []byte(xzFooterMagic))
	return ok && len(data) == xzFooterSize && binary.LittleEndian.Uint32(fields) == crc32.ChecksumIEEE(fields[crc32.Size:])
}
