package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"efiloader/internal/vmtest"
)

func readInstalled(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatalf("%v; make test installs it", err)
	}
	return string(data)
}

// initrd returns an archive that holds testdata/init.
func initrd(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "init"), "./testdata/init")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	pack := exec.Command("cpio", "-o", "-H", "newc")
	pack.Dir, pack.Stdin = dir, strings.NewReader("init\n")
	archive, err := pack.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(archive)
}

// asDriver changes the subsystem of a PE image.
func asDriver(image string) string {
	const subsystemOffset, bootServiceDriver = 92, "\x0b"
	at := strings.Index(image, "PE\x00\x00") + subsystemOffset
	return image[:at] + bootServiceDriver + image[at+1:]
}

func TestOtherProgramsStartFromAScript(t *testing.T) {
	t.Parallel()
	greeter := vmtest.C(t, childSource(t, "driver.c"))
	s := vmtest.Boot(t, vmtest.Config{Files: withChildren(t, vmtest.Files{
		"kaem.run": `./driver.efi
./ask.efi
echo just written > note.txt
./Shell.efi -nomap -noversion -delay 0
cat reply.txt
./grubx64.efi
echo back from GRUB
if ./systemd-bootx64.efi
then
	exit 1
fi
./c.efi streams
./vmlinuz initrd=\initrd.cpio console=ttyS0 quiet "word=two words"
`,
		"driver.efi": asDriver(greeter), "ask.efi": greeter,
		"Shell.efi":   vmtest.EDK2Shell(t),
		"startup.nsh": "@echo -off\r\ntype fs0:\\note.txt\r\necho from the Shell >a fs0:\\reply.txt\r\nexit\r\n",
		"grubx64.efi": readInstalled(t, "/usr/lib/grub/x86_64-efi/monolithic/grubx64.efi"),

		"EFI/debian/grub.cfg": "echo GRUB read its file\nexit\n",
		"systemd-bootx64.efi": readInstalled(t, "/usr/lib/systemd/boot/efi/systemd-bootx64.efi"),
		"loader/loader.conf":  "timeout 0\nauto-entries no\ndefault child.conf\n",

		"loader/entries/child.conf": "title child\nefi /c.efi\noptions name exit 14\n",
		"vmlinuz":                   vmtest.Kernel(t), "initrd.cpio": initrd(t),
	})})
	for _, want := range []string{"the driver is still there", "just written", "from the Shell", "GRUB read its file", "back from GRUB", `Failed to execute child (\c.efi)`, "say: "} {
		s.Expect(want)
	}
	s.Type("typed\r")
	s.Expect("typed\ntyped")
	s.Expect(fmt.Sprintf("init is process 1, and word is %q", "two words"))
}

func TestSecureBootRefusalIsExplained(t *testing.T) {
	t.Parallel()
	files := withChildren(t, vmtest.Files{"kaem.run": "info\n./signed.efi args allowed\n./c.efi args refused\n"})
	files["signed.efi"] = vmtest.Sign(t, files["c.efi"])
	s := vmtest.Boot(t, vmtest.Config{Firmware: vmtest.Snakeoil, Loader: vmtest.Sign(t, vmtest.Loader(t)), Files: files})
	s.Match(`Secure Boot +on`)
	s.Expect("[allowed]")
	s.Expect("Secure Boot allows only images signed with an enrolled key")
	s.Expect(rootPrompt)
}
