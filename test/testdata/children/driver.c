/* A driver that offers a greeting to later programs, and the program that asks for it. */

static const efi_guid GREETING = {0x6d1c7a52, 0x33b1, 0x4c0e, {0x9a, 0x11, 0x5e, 0x70, 0x24, 0x8b, 0xd3, 0x06}};

static void greet(void) { print("the driver is still there\n"); }

efi_status efi_main(void) {
	void (*found)(void);
	if (bs->locate_protocol(&GREETING, NULL, (void **)&found) == 0)
		return found(), 0;
	efi_handle handle = NULL;
	return bs->install_protocol(&handle, &GREETING, 0, greet);
}
