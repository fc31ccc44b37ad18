package cpp

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"efiloader/internal/diag"
	"efiloader/vfs"
)

// An includeKey tells includes apart as the original does, by their spelling,
// and also by the file that the spelling turned out to mean.
type includeKey struct{ spelling, path string }

type visit uint8

const (

	// surveyed is the state of a file that only false branches have named. A
	// listing reads it, since it changes the line numbers that the original writes.
	surveyed visit = iota + 1
	included
)

func (p *Preprocessor) include(s *source, l line) error {
	s.pos = l.end
	if !p.live() && p.config.Style == ForCompiler {
		p.keepLines(s.Text[l.start:l.end])
		return nil
	}
	spelling, rest, err := p.headerName(s, l)
	var file *diag.File
	if err == nil {
		file, err = p.firstVisit(s, spelling)
	}
	if err != nil && p.live() {
		return s.Errorf(l.start, "%w", err)
	}
	if file != nil && !p.config.NoIncludes {
		p.includeDepth++
		err := p.run(file, spelling)
		if p.includeDepth--; err != nil {
			return err
		}
	}

	if p.config.Style == ForCompiler {
		if file != nil {
			p.markLine(s, s.Line(l.start))
		}
		p.keepLines(s.Text[l.start:l.end])
		return nil
	}
	if file != nil {
		s.drift++
		p.markLine(s, s.Line(l.start))
	}
	if !p.dropping {
		p.out = append(p.out, '\n')
	}
	s.pos -= len(rest)
	return nil
}

// headerName returns the name with its brackets or quotes, and the space after it on the line.
func (p *Preprocessor) headerName(s *source, l line) (spelling string, rest []byte, err error) {
	operands := skipSpace(l.operands)
	restSize := 0
	for _, t := range operands[len(trimSpace(operands)):] {
		restSize += len(t.text)
	}
	if len(operands) > 0 && operands[0].isName() {
		e := expander{p: p}
		if operands, err = e.expandAll(operands); err != nil {
			return "", nil, err
		}
	}
	var name []byte
	for _, t := range trimSpace(operands) {
		name = append(name, t.text...)
	}
	closer := byte('"')
	if bytes.HasPrefix(name, []byte("<")) {
		closer = '>'
	}
	if len(name) < 3 || closer == '"' && name[0] != '"' || bytes.IndexByte(name[1:], closer) != len(name)-2 {
		return "", nil, errors.New(`#include takes one "file" or <file>`)
	}
	return string(name), s.Text[l.end-restSize : l.end], nil
}

// firstVisit opens an included file. It returns nil for one that is not to be read, or not again.
func (p *Preprocessor) firstVisit(s *source, spelling string) (*diag.File, error) {
	name := spelling[1 : len(spelling)-1]
	p.usesStdio = p.usesStdio || name == "stdio.h" && p.live()
	switch {
	// stage0's sources keep what only gcc needs in this header.
	case spelling == `"gcc_req.h"`, spelling == `"../gcc_req.h"`:
		return nil, nil
	case spelling[0] == '<' && p.config.Foreign != "" && strings.Contains(name, p.config.Foreign):
		return nil, nil
	}
	now := surveyed
	if p.live() {
		now = included
	}

	// A <header> means the same everywhere, so it need not be looked for again.
	key := includeKey{spelling: spelling}
	if p.included[key] >= now {
		return nil, nil
	}
	file := &diag.File{Name: name}
	if !p.config.NoIncludes {
		var err error
		if file, err = p.find(s, spelling[0] == '"', name); err != nil {
			return nil, err
		}
		if spelling[0] == '"' {
			key.path = p.config.Dir.Resolve(file.Name)
		}
	}
	if p.included[key] >= now {
		return nil, nil
	}
	if p.includeDepth == MaxIncludeDepth {
		return nil, fmt.Errorf("includes nest more than %d deep", MaxIncludeDepth)
	}
	p.included[key] = now
	return file, nil
}

func (p *Preprocessor) find(s *source, isQuoted bool, name string) (*diag.File, error) {
	if name == "M2libc/bootstrappable.h" {
		isQuoted, name = false, "bootstrappable.h"
	}
	library := p.config.LibraryName
	var places []string
	if isQuoted {
		places = append(places, "./")
		if beside := s.Name[:strings.LastIndexAny(s.Name, `/\`)+1]; beside != "" {
			places = append(places, beside)
		}
	} else {
		places = append(places, library)
	}
	for _, dir := range p.config.IncludeDirs {
		places = append(places, dir+"/")
	}
	if isQuoted {
		places = append(places, library)
	}

	for _, place := range places {
		var file *diag.File
		var err error
		if place == library {
			file, err = p.config.Library(name)
		} else {
			file, err = diag.Read(p.config.Dir, strings.TrimPrefix(place, "./")+name)
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, vfs.ErrNotDir) {
			return file, err
		}
	}
	return nil, fmt.Errorf("cannot find %s in %s", diag.Quote(name), strings.Join(places, " or "))
}
