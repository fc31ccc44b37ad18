package preprocess

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"efiloader/internal/diag"
	"efiloader/stage0/cc/token"
	"efiloader/vfs"
)

// Limits on #include.
const (
	MaxIncludeDepth = 200
	MaxIncludes     = 20_000
)

// libraryDir is searched after the include path.
const libraryDir = "./M2libc"

func (p *Preprocessor) include(directive token.Token) {
	name, quoted := p.includedName(directive)
	if p.input.files == MaxIncludeDepth {
		p.Failf(directive.Pos, "includes nest more than %d deep; does %s include itself?", MaxIncludeDepth, diag.Quote(name))
	}
	if p.includes++; p.includes > MaxIncludes {
		p.Failf(directive.Pos, "more than %d files are included", MaxIncludes)
	}
	candidates := p.candidates(directive, name, quoted)
	for _, path := range candidates {
		data, err := p.options.Dir.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrNotDir) {
			continue
		}
		if err != nil {
			p.Failf(p.line[0].Pos, "%v", err)
		}
		file, err := p.Add(path, data)
		if err != nil {
			p.Failf(p.line[0].Pos, "%v", err)
		}
		included := p.open(file)
		included.files = p.input.files + 1
		included.tokens = append(included.tokens, p.take()) // the directive's newline comes first
		p.interrupt(included)
		return
	}
	p.Failf(p.line[0].Pos, "cannot find %s; tried %s", diag.Quote(name), strings.Join(candidates, ", "))
}

func (p *Preprocessor) includedName(directive token.Token) (name string, quoted bool) {
	if len(p.line) > 0 && p.line[0].Class == token.String {
		return string(p.Symbols.Contents(p.line[0].Sym)), true
	}
	end := slices.IndexFunc(p.line, func(t token.Token) bool { return t.Sym == token.Greater })
	if end < 2 || p.line[0].Sym != token.Less {
		p.Failf(directive.Pos, `#include needs "file" or <file>`)
	}
	return strings.Join(p.spellings(p.line[1:end]), ""), false
}

func (p *Preprocessor) candidates(directive token.Token, name string, quoted bool) (paths []string) {
	if strings.IndexAny(name, `/\`) == 0 {
		return []string{name}
	}
	if quoted {
		includer, _ := p.Line(directive.Pos)
		paths = append(paths, includer[:strings.LastIndexAny(includer, `/\`)+1]+name)
	}
	for _, dir := range p.options.IncludePath {
		paths = append(paths, dir+"/"+name)
	}
	return append(paths, libraryDir+"/"+name)
}
