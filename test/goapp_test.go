package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"efiloader/internal/gobuild"
	"efiloader/internal/vmtest"
)

func TestGoProgram(t *testing.T) {
	t.Parallel()
	s := vmtest.Launch(t, vmtest.Config{CPU: "max", Files: vmtest.Files{"go.efi": vmtest.Go(t, "./testdata/gochild")}})
	s.Expect(rootPrompt)
	typeSteps(t, s, []step{
		{`V=set; ./go.efi args "a b" c`, `\["a b" "c"\], and at init 4 arguments and V=set`},
		{`./go.efi status 42`, `.*status 42`},
		{`./go.efi nil x`, `(?s)panic: .*nil pointer dereference.*gochild/main.go:.*status 2`},
		{`./go.efi recover x`, `recovered: .*nil pointer dereference`},
		{`./go.efi deadlock x`, `(?s).*deadlock.*status 2`},
		{`./go.efi timers x`, `woke in order \[1 2 3\] late enough: true`},
		{`./go.efi garbage x`, `sum 69108`},
		{`./go.efi files x`, `open made/gone: EFI_NOT_FOUND true true`},
		{`./go.efi text x > text`, ``},
		{`./go.efi start go.efi start go.efi start go.efi status 5`, `(?s)child gave 5\nchild gave 6\nchild gave 7\n.*status 8`},
		{`./go.efi start go.efi args deep > nested`, ``},
	})

	s.Type("./go.efi random x; ./go.efi random x; ./go.efi clock x\r")
	if match := s.Match(`random (\w{26})\nrandom (\w{26})\n`); match[1] == match[2] {
		t.Errorf("crypto/rand gave %s twice", match[1])
	}
	seconds, _ := strconv.ParseInt(s.Match(`unix (\d+)\n`)[1], 10, 64)
	if clock := time.Unix(seconds, 0); time.Since(clock).Abs() > 5*time.Minute {
		t.Errorf("the clock says %v", clock)
	}
	s.Type("./go.efi read x\r")
	s.Expect("type now\n")
	s.Type("onx\be\rtwo\r\x04")
	s.Expect("read \"one\"\nread \"two\"\n")
	s.Type("exit 0\r")
	wantFiles(t, s.Result().Volume, vmtest.Files{
		"made/New Name.txt": "second and more", "text": "a\tb é 𝄞\n",
		"nested": "[\"deep\"], and at init 3 arguments and V=set\nchild gave 0\n",
	})
}

func TestNoEntropyIsAnError(t *testing.T) {
	t.Parallel()
	r := vmtest.Run(t, vmtest.Config{Loader: vmtest.Go(t, "./testdata/gochild"), Args: []string{"random", "x"}, CPU: "qemu64"})
	if r.Status == 0 || !strings.Contains(r.Output, "no source of entropy") {
		t.Errorf("status %d:\n%s", r.Status, r.Output)
	}
}

func TestGoProgramFromAnotherModule(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module example.com/hello\n\ngo 1.24\n",
		"main.go": `package main

import ("fmt"; "os"; "efiloader/uefi")

func main() { fmt.Printf("%q on %s\n", os.Args[1:], uefi.Vendor()); os.Exit(7) }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	image, err := gobuild.Build(gobuild.Options{Package: ".", Dir: dir, TamaGo: os.Getenv("TAMAGO")})
	if err != nil {
		t.Fatal(err)
	}
	s := vmtest.Shell(t, vmtest.Config{Files: vmtest.Files{"hello.efi": string(image), "dir/run.kaem": "/hello.efi ours\n"}},
		"hello.efi one \"two words\"\necho shell got %lasterror%\ncd dir\n\\EFI\\BOOT\\BOOTX64.efi run.kaem\necho shell got %lasterror%\nreset -s")
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	want := `(?s)\["one" "two words"\] on EDK II.*shell got 0x7\n.*\["ours"\] on EDK II.*status 7.*shell got 0x[17]\n`
	if !regexp.MustCompile(want).MatchString(s.Output()) {
		t.Errorf("got:\n%s\nwant %s", s.Output(), want)
	}
}
