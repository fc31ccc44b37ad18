package vmtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"efiloader/internal/cbuild"
	"efiloader/internal/gobuild"
)

// Images are strings, so that they can stand in [Files].

var built sync.Map

// once builds an image the first time that a test process asks for it.
func once(t testing.TB, key string, build func() ([]byte, error)) string {
	t.Helper()
	result, _ := built.LoadOrStore(key, sync.OnceValues(build))
	image, err := result.(func() ([]byte, error))()
	check(t, err)
	return string(image)
}

// Loader returns BOOTX64.efi, built from this checkout.
func Loader(t testing.TB) string {
	t.Helper()
	return Go(t, "efiloader/cmd/efiloader")
}

// Launcher returns the application through which [Launch] starts another.
func Launcher(t testing.TB) string {
	t.Helper()
	return Go(t, "efiloader/internal/launcher")
}

// Go builds a main package, such as "./testdata/child", with the compiler that
// the variable TAMAGO names, or else the stock one.
func Go(t testing.TB, pkg string) string {
	t.Helper()
	return once(t, pkg, func() ([]byte, error) {
		return gobuild.Build(gobuild.Options{Package: pkg, Dir: ".", TamaGo: os.Getenv("TAMAGO")})
	})
}

// C builds an application from source that follows internal/cbuild/efi.h.
func C(t testing.TB, source string, flags ...string) string {
	t.Helper()
	return once(t, source+strings.Join(flags, " "), func() ([]byte, error) { return cbuild.Application(source, flags...) })
}

// Served is [C] for a child that the loader takes for one of stage0's.
func Served(t testing.TB, source string, flags ...string) string {
	t.Helper()
	return string(cbuild.AsStage0([]byte(C(t, source, flags...))))
}

// EDK2Shell returns the Shell of the [Plain] firmware.
func EDK2Shell(t testing.TB) string {
	t.Helper()
	return once(t, "EDK2 Shell", Plain.Shell)
}

// Kernel returns Debian's Linux kernel, which "make test" downloads.
func Kernel(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	check(t, err)
	kernel, err := os.ReadFile(filepath.Join(cache, "efiloader", "vmlinuz"))
	if err != nil {
		t.Fatalf("%v: run scripts/install-deps test", err)
	}
	return string(kernel)
}

// Sign signs an image with the test key that the [Snakeoil] firmware trusts.
func Sign(t testing.TB, image string) string {
	t.Helper()
	const snakeoil = "/usr/share/ovmf/PkKek-1-snakeoil"
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "unsigned"), []byte(image), 0o666))
	for _, words := range [][]string{
		// The ovmf package publishes this key and its passphrase, in its README.Debian.
		{"openssl", "pkey", "-in", snakeoil + ".key", "-passin", "pass:snakeoil", "-out", "key"},
		{"sbsign", "--key", "key", "--cert", snakeoil + ".pem", "--output", "signed", "unsigned"},
	} {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(output), "warning") {
			t.Fatalf("%s: %v\n%s", words[0], err, output)
		}
	}
	signed, err := os.ReadFile(filepath.Join(dir, "signed"))
	check(t, err)
	return string(signed)
}
