package files

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"efiloader/command"
	"efiloader/internal/diag"
	"efiloader/internal/options"
	"efiloader/stage0/internal/output"
	"efiloader/stage0/internal/scan"
	"efiloader/vfs"
)

// Sha256sum prints and checks digests.
var Sha256sum = options.Define("sha256sum (mescc-tools-extra 1.4.0)", command.Command{
	Name:    "sha256sum",
	Summary: "print or check the SHA-256 digests of files",
	Usage: `[-c | -o OUTPUT] FILE...
  -c, --check        each FILE lists digests and names; check them
  -o, --output FILE  default: standard output`,
	Example: "sha256sum -c amd64.answers",
	Run:     sha256sum,
})

func sha256sum(call *command.Call) error {
	var (
		files []string
		name  string
		check bool
	)
	err := options.Parse(call, options.Flag(&check, "-c", "--check"), output.Option(&name), options.Operands(&files))
	switch {
	case err != nil:
		return err
	case len(files) == 0:
		return options.Usagef("name a file")
	case check && name != "":
		return options.Usagef("--check writes no output file")
	case check:
		return checkLists(call, files)
	}
	var list []byte
	for _, file := range files {
		sum, err := digest(call.Dir, file)
		if err != nil {
			return err
		}
		list = fmt.Appendf(list, "%x  %s\n", sum, file)
	}
	return output.Write(call, name, 0o666, list)
}

func digest(dir vfs.Dir, name string) ([]byte, error) {
	hash := sha256.New()
	err := copyFrom(hash, dir, name)
	return hash.Sum(nil), err
}

// A claim is one line of a list.
type claim struct {
	list   *diag.File
	offset int // of the name
	name   string
	sum    []byte
}

func checkLists(call *command.Call, lists []string) error {
	var claims []claim
	for _, name := range lists {
		list, err := diag.Read(call.Dir, name)
		if err != nil {
			return err
		}
		if claims, err = appendClaims(claims, list); err != nil {
			return err
		}
	}
	failed := 0
	for _, c := range claims {
		sum, err := digest(call.Dir, c.name)
		// Blanks at the end of a line are far more often a slip than part of a name.
		if trimmed := strings.TrimRight(c.name, " \t"); trimmed != c.name && err != nil {
			c.name = trimmed
			sum, err = digest(call.Dir, c.name)
		}
		if named, ok := errors.AsType[*vfs.Error](err); ok {
			err = named.Err
		}
		if err != nil {
			return c.list.Errorf(c.offset, "%s: %w", diag.Quote(c.name), err)
		}
		verdict := "OK"
		if !bytes.Equal(sum, c.sum) {
			failed++
			verdict = fmt.Sprintf("FAILED\nWanted:   %x\nReceived: %x", c.sum, sum)
		}
		if _, err := fmt.Fprintf(call.Stdout, "%s: %s\n", c.name, verdict); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d files do not match", failed, len(claims))
	}
	return nil
}

// appendClaims reads lines of a digest, blanks, an optional "*" and a name.
func appendClaims(claims []claim, list *diag.File) ([]claim, error) {
	text, before := list.Text, len(claims)
	for i := 0; i < len(text); i++ {
		if scan.IsSpace(text[i]) {
			continue
		}
		start, end := i, scan.LineEnd(text, i)
		if i = end; text[start] == '#' {
			continue
		}
		digits := text[start:scan.WordEnd(text, start)]
		sum, err := hex.AppendDecode(nil, digits)
		if err != nil || len(sum) != sha256.Size {
			return nil, list.Errorf(start, "expected a digest of 64 hex digits, then a file name")
		}
		name := bytes.TrimPrefix(bytes.TrimLeft(text[start+len(digits):end], " \t"), []byte("*"))
		if len(name) == 0 {
			return nil, list.Errorf(end, "expected a file name after the digest")
		}
		claims = append(claims, claim{list, end - len(name), string(name), sum})
	}
	if len(claims) == before {
		return nil, fmt.Errorf("%s: there are no digests in this list", list.Name)
	}
	return claims, nil
}
