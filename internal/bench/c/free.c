/* Prints how many bytes of memory are free. */

typedef struct { uint32_t type; uint64_t physical, virtual, pages; } descriptor;

efi_status efi_main(void) {
	static uint8_t map[1 << 16];
	size_t size = sizeof map, key, step, pages = 0;
	uint32_t version;
	efi_status status = bs->get_memory_map(&size, map, &key, &step, &version);
	for (size_t at = 0; !status && at < size; at += step)
		if (((descriptor *)(map + at))->type == CONVENTIONAL_MEMORY)
			pages += ((descriptor *)(map + at))->pages;
	print("free: ");
	print_number(pages << 12);
	print(" bytes\n");
	return status;
}
