package demo

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"efiloader/command"
	"efiloader/stage0"
	"efiloader/vfs/memfs"
)

// The images run in the firmware tests. Here the last one is made to misbehave.
func TestNoticesAProgramThatMisbehaves(t *testing.T) {
	for want, spoil := range map[string]func(*stage) error{
		"third.efi printed":   func(s *stage) error { s.greeting = ""; return nil },
		"third.efi left":      func(s *stage) error { s.entry = "other\n"; return nil },
		"third.efi: status 7": func(*stage) error { return fmt.Errorf("third.efi: %w", command.Status(7)) },
	} {
		var start func(*command.Call) error
		start = func(call *command.Call) (err error) {
			if port := stage0.Ports().Named(call.Args[0]); port != nil {
				call.Start = start
				return port.Run(call)
			}
			if image, _ := call.Dir.ReadFile(call.Args[0]); !strings.HasPrefix(string(image), "MZ") {
				t.Errorf("%s is no image", call.Args[0])
			}
			for i, s := range stages {
				if !strings.HasSuffix(call.Args[0], s.program) {
					continue
				}
				if i == len(stages)-1 {
					err = spoil(&s)
				}
				io.WriteString(call.Stdout, s.greeting)
				book, _ := call.Dir.ReadFile(call.Args[1])
				call.Dir.WriteFile(call.Args[1], []byte(string(book)+s.entry), 0o644)
			}
			return err
		}
		var printed strings.Builder
		err := Command.Run(&command.Call{Args: []string{"demo"}, Dir: memfs.New(nil), Stdout: &printed, Stderr: &printed, Start: start})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Count(printed.String(), "OK:") != 2 {
			t.Errorf("got %v, want %q, after:\n%s", err, want, &printed)
		}
	}
}
