package elf2efi_test

import (
	"testing"

	"efiloader/internal/cbuild"
	"efiloader/internal/qemu"
	"efiloader/internal/vmtest"
)

// starter runs two programs in one boot.
const starter = `
static void start(const char16 *name) {
	static char data[65536];
	size_t size = sizeof data;
	efi_file *file = open_file(name, FILE_READ);
	efi_handle child;
	file->read(file, &size, data);
	efi_status status = bs->load_image(0, image, NULL, data, size, &child);
	print_hex(status ? status : bs->start_image(child, NULL, NULL));
	print("\n");
}

efi_status efi_main(void) {
	start(u"pie.efi");
	start(u"kept.efi");
	power_off();
	return 0;
}`

func TestProgramsRunInFirmware(t *testing.T) {
	for _, test := range []struct {
		firmware qemu.Firmware
		target   cbuild.Target
		kept     string
	}{
		{vmtest.Plain, cbuild.AMD64, unrelaxed},
		{vmtest.IA32, cbuild.I386, "-fno-pie"},
		{vmtest.ARM, cbuild.ARM, "-fpic"},
		{vmtest.AArch64, cbuild.ARM64, "-fpic"},
	} {
		t.Run(string(test.firmware.Arch), func(t *testing.T) {
			t.Parallel()
			build := func(source string, flags ...string) string {
				return string(convert(t, link(t, test.target, source, flags...)))
			}
			s := vmtest.Boot(t, vmtest.Config{Firmware: test.firmware, Loader: build(starter, cbuild.PIE), Files: vmtest.Files{
				"pie.efi":  build(tables, cbuild.PIE),
				"kept.efi": build(tables, cbuild.KeepRelocations, test.kept),
			}})
			s.Expect("tables are right\n0\ntables are right\n0\n")
		})
	}
}
