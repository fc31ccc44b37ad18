package gobuild

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"efiloader"
)

// provideRuntime makes the module with packages runtime and uefi visible. A
// module that requires it keeps its own copy; any other is built in a
// workspace with the copy that this program carries.
func (b *builder) provideRuntime() error {
	if dir, err := b.run("list", "-m", "-f", "{{.Dir}}", runtimeModule); err == nil && strings.TrimSpace(dir) != "" {
		return nil
	}
	settings, err := b.run("env", "GOVERSION", "GOMOD", "GOWORK")
	if err != nil {
		return err
	}
	values := strings.Split(settings, "\n")
	version, userModule, userWorkspace := strings.TrimPrefix(strings.Fields(values[0])[0], "go"), values[1], values[2]

	workspace := &modfile.WorkFile{Syntax: &modfile.FileSyntax{}}
	if err := workspace.AddGoStmt(version); err != nil {
		return err
	}
	if userWorkspace != "" && userWorkspace != "off" {
		if err := copyWorkspace(workspace, userWorkspace); err != nil {
			return err
		}
	} else if userModule != os.DevNull {
		workspace.AddNewUse(filepath.Dir(userModule), "")
	}

	library := filepath.Join(b.scratch, runtimeModule)
	if err := os.CopyFS(library, efiloader.Library); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(library, "go.mod"), []byte("module "+runtimeModule+"\n\ngo 1.26.0\n"), 0o666); err != nil {
		return err
	}
	workspace.AddNewUse(library, "")

	file := filepath.Join(b.scratch, "go.work")
	b.env = append(b.env, "GOWORK="+file)
	return os.WriteFile(file, modfile.Format(workspace.Syntax), 0o666)
}

// copyWorkspace adds the modules and replacements of the user's go.work.
func copyWorkspace(to *modfile.WorkFile, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	from, err := modfile.ParseWork(file, text, nil)
	if err != nil {
		return err
	}
	absolute := func(dir string) string {
		if filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(filepath.Dir(file), dir)
	}
	for _, use := range from.Use {
		to.AddNewUse(absolute(use.Path), "")
	}
	for _, r := range from.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(r.New.Path)
		}
		if err := to.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version); err != nil {
			return err
		}
	}
	return nil
}
