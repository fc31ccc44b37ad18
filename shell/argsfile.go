package shell

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"efiloader/internal/diag"
	"efiloader/shell/syntax"
)

// BootArgsFile is where the application finds its arguments when it is a volume's boot file.
const BootArgsFile = "EFI/BOOT/" + Name + ".args"

// startArguments are those given, or else those of the file.
func (s *session) startArguments() (arguments, error) {
	words := s.Args
	if len(words) == 0 && s.ArgsFile != "" {
		file, err := diag.Read(s.Dir, s.ArgsFile)
		if err == nil {
			words, err = splitArguments(file, s.console.Stderr())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return arguments{}, err
		}
	}
	return parseArguments(words)
}

// splitArguments reads words as a script has them, on any number of lines.
func splitArguments(file *diag.File, warnings io.Writer) (words []string, err error) {
	parser := syntax.NewParser(file, syntax.Own)
	parser.Warnings = &diag.Warnings{Out: warnings}
	for {
		c, err := parser.Next()
		if err == io.EOF {
			return words, nil
		}
		if err != nil {
			return nil, err
		}
		if c.Redirect != syntax.NoRedirect {
			return nil, file.Errorf(c.Start, "arguments cannot be redirected; use --log FILE, or quote the whole command of -c")
		}
		for _, word := range c.Words {
			words = append(words, word.Text)
		}
	}
}

// FormatArgs returns the text of an efiloader.args file that holds args.
func FormatArgs(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = syntax.Quote(arg)
	}
	return strings.Join(words, " ") + "\n"
}
