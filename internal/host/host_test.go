package host

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"efiloader/stage0/kaem"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"shell":         func() { os.Exit(ExitCode(Shell(os.Args[1:], "1.0"))) },
		"kaem-optional": func() { os.Exit(ExitCode(Tool(kaem.Optional, os.Args[1:]))) },
		"kaem":          func() { os.Exit(ExitCode(Tool(kaem.Kaem, os.Args[1:]))) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}
