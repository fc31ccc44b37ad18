package shell

import (
	"io"

	"efiloader/vfs"
)

// tickBytes is how much a command reads between two ticks.
const tickBytes = 64 << 10

// A tickingStore keeps the status line moving, and Ctrl-C working, while a
// port or a built-in works through a large file. There is no other thread to do so.
type tickingStore struct {
	vfs.Store
	session *session
}

func (s *session) ticking(store vfs.Store) vfs.Store {
	if _, already := store.(tickingStore); already {
		return store
	}
	return tickingStore{store, s}
}

func (s tickingStore) Open(path string) (io.ReadCloser, error) {
	file, err := s.Store.Open(path)
	if err != nil {
		return nil, err
	}
	return &tickingFile{ReadCloser: file, session: s.session}, nil
}

type tickingFile struct {
	io.ReadCloser
	session  *session
	unticked int
}

func (f *tickingFile) Read(p []byte) (int, error) {
	if f.unticked >= tickBytes {
		f.unticked = 0
		if err := f.session.Tick(); err != nil {
			return 0, err
		}
	}
	n, err := f.ReadCloser.Read(p)
	f.unticked += n
	return n, err
}
