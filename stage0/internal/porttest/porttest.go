// Package porttest runs tables of cases against the ports.
package porttest

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"efiloader/command"
	"efiloader/command/commandtest"
	"efiloader/vfs"
	"efiloader/vfs/hostfs"
	"efiloader/vfs/memfs"
)

// Files maps paths to contents.
type Files = map[string]string

// A Case is one run on a volume in memory.
type Case struct {
	Name   string
	Before Files
	Args   string // split at spaces; `""` is an empty word

	Status  command.Status
	Stdout  string
	Stderr  string // a part of it; if empty, there must be none
	Changed Files  // all other files must stay as they were
}

// Run runs each case as a subtest.
func Run(t *testing.T, cmd *command.Command, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(cmd.Name+" "+c.Name, func(t *testing.T) {
			args := strings.Fields(c.Args)
			for i := range args {
				args[i] = strings.TrimPrefix(args[i], `""`)
			}
			dir := memfs.New(c.Before)
			got := commandtest.Run(cmd, dir, args...)
			if got.Status != c.Status || got.Stdout != c.Stdout {
				t.Errorf("status %d, stdout %.500q; want %d, %.500q", got.Status, got.Stdout, c.Status, c.Stdout)
			}
			if !strings.Contains(got.Stderr, c.Stderr) || c.Stderr == "" && got.Stderr != "" {
				t.Errorf("stderr %q; want %q", got.Stderr, c.Stderr)
			}
			want := Files{}
			maps.Copy(want, c.Before)
			maps.Copy(want, c.Changed)
			if diff := cmp.Diff(want, List(t, dir)); diff != "" {
				t.Errorf("files (-want +got):\n%.2000s", diff)
			}
		})
	}
}

// List returns the regular files below dir.
func List(t testing.TB, dir vfs.Dir) Files {
	t.Helper()
	files := Files{}
	for pending := []string{"."}; len(pending) > 0; pending = pending[1:] {
		entries, err := dir.ReadDir(pending[0])
		Must(t, err)
		for _, entry := range entries {
			if name := path.Join(pending[0], entry.Name()); entry.IsDir() {
				pending = append(pending, name)
			} else if entry.Mode().IsRegular() {
				data, err := dir.ReadFile(name)
				Must(t, err)
				files[name] = string(data)
			}
		}
	}
	return files
}

// Host returns a new directory of the host that holds files.
func Host(t testing.TB, files Files) vfs.Dir {
	t.Helper()
	dir, err := hostfs.Native().Chdir(t.TempDir())
	Must(t, err)
	for name, text := range files {
		Must(t, os.MkdirAll(dir.Resolve(path.Dir(name)), 0o777))
		Must(t, dir.WriteFile(name, []byte(text), 0o666))
	}
	return dir
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// FailsWhenFull checks that a command whose writes all fail says so, and changes nothing.
func FailsWhenFull(t *testing.T, cmd *command.Command, before Files, args ...string) {
	t.Helper()
	dir := memfs.New(before)
	got := commandtest.Run(cmd, vfs.Dir{Store: fullStore{dir.Store}, Path: dir.Path}, args...)
	if got.Status == 0 || !strings.Contains(got.Stderr, vfs.ErrFull.Error()) {
		t.Errorf("%s on a full volume: %+v", cmd.Name, got)
	}
	if diff := cmp.Diff(before, List(t, dir)); diff != "" {
		t.Errorf("%s on a full volume changed files:\n%s", cmd.Name, diff)
	}
}

type fullStore struct{ vfs.Store }

func (s fullStore) Create(path string, perm fs.FileMode) (vfs.Draft, error) {
	draft, err := s.Store.Create(path, perm)
	return fullDraft{draft}, err
}

func (s fullStore) Append(path string) (io.WriteCloser, error) {
	file, err := s.Store.Append(path)
	return fullFile{file}, err
}

type (
	fullDraft struct{ vfs.Draft }
	fullFile  struct{ io.Closer }
)

func (fullDraft) Write([]byte) (int, error) { return 0, vfs.ErrFull }
func (fullFile) Write([]byte) (int, error)  { return 0, vfs.ErrFull }

// Pipe returns the name of a pipe that gives text.
func Pipe(t testing.TB, text string) (name string) {
	t.Helper()
	r, w, err := os.Pipe()
	Must(t, err)
	t.Cleanup(func() { r.Close() })
	go func() {
		defer w.Close()
		io.WriteString(w, text)
	}()
	return "/dev/fd/" + strconv.Itoa(int(r.Fd()))
}

// Resaved returns a text as editors may save it, by name of the change.
func Resaved(text string) map[string]string {
	return map[string]string{
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"BOM":              "\uFEFF" + text,
		"tabs":             strings.ReplaceAll(text, " ", "\t"),
		"trailing blanks":  strings.ReplaceAll(text, "\n", " \t\n"),
		"empty lines":      strings.ReplaceAll(text, "\n", "\n\n"),
		"no final newline": strings.TrimSuffix(text, "\n"),
	}
}
