/* Starts echo.efi with raw load options, through <efi.h>. */
#include <efi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOADED_IMAGE_GUID "\xA1\x31\x1B\x5B\x62\x95\xD2\x11\x8E\x3F\x00\xA0\xC9\x69\x72\x3B"
#define ROOM 0x40000
#define CONVENTIONAL_MEMORY 7

struct memory_range {
	uint32_t type;
	uint32_t padding;
	uint64_t physical_start;
	uint64_t virtual_start;
	long pages;
};

char* image;
long image_size;
char* map;

long free_pages(void)
{
	long size = ROOM;
	long key;
	long step;
	long version;
	long pages = 0;
	struct memory_range* range;
	efi_call(efi_system->boot_services->get_memory_map, &size, map, &key, &step, &version);
	for (long at = 0; at < size; at += step) {
		range = map + at;
		if (range->type == CONVENTIONAL_MEMORY) pages += range->pages;
	}
	return pages;
}

void start(void* options, long size)
{
	struct efi_boot_services* boot = efi_system->boot_services;
	struct efi_loaded_image* self = efi_protocol(efi_image, LOADED_IMAGE_GUID);
	struct efi_loaded_image* child;
	void* handle;
	if (efi_call(boot->load_image, 0, efi_image, NULL, image, image_size, &handle) != EFI_SUCCESS) exit(EXIT_FAILURE);
	child = efi_protocol(handle, LOADED_IMAGE_GUID);
	child->device_handle = self->device_handle;
	child->load_options = options;
	child->load_options_size = size;
	printf("status %ld\n", efi_call(boot->start_image, handle, NULL, NULL));
}

void start_line(char* line, long extra) { start(efi_from_utf8(line), 2 * strlen(line) + extra); }

int main(void)
{
	long before;
	image = malloc(ROOM);
	map = malloc(ROOM);
	image_size = fread(image, 1, ROOM, fopen("echo.efi", "rb"));
	printf("vendor %s\n", efi_to_utf8(efi_system->firmware_vendor));

	start_line("  echo one\t \"two  words\" a\"b c\"d \"\" ", 2);
	start_line("no terminator", 0);
	start_line("cut short", -4);
	start_line("odd size", 1);
	start_line("binary \001 data", 2);
	start(NULL, 0);

	before = free_pages();
	for (int i = 0; i < 20; i++) start(NULL, 0);
	printf("lost pages: %ld\n", before - free_pages());
	return 0;
}
