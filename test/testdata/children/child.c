/* A child that does what its first argument says. */

static const efi_guid SHELL_PARAMETERS = {0x752f3136, 0x4e16, 0x4fdc, {0xa2, 0x2a, 0xe5, 0xf4, 0x68, 0x12, 0xf4, 0xca}};
static const efi_guid DEVICE_PATH = {0x09576e91, 0x6d3f, 0x11d2, {0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}};

typedef struct { char16 **argv; size_t argc; efi_file *in, *out, *errors; } shell_parameters;

static void echo_through_streams(void) {
	shell_parameters *parameters = protocol(image, &SHELL_PARAMETERS);
	char16 line[32];
	size_t size = 2 * 5;
	parameters->errors->write(parameters->errors, &size, u"say: and no more");
	size = sizeof line;
	parameters->in->read(parameters->in, &size, line);
	parameters->out->write(parameters->out, &size, line);
}

static void print_arguments(void) {
	shell_parameters *parameters = protocol(image, &SHELL_PARAMETERS);
	char16 **words = parameters ? parameters->argv : argv;
	for (size_t i = 2; i < (parameters ? parameters->argc : (size_t)argc); i++) {
		print("[");
		print16(words[i]);
		print("]");
	}
	print("\n");
}

static void print_variable(const char16 *name) {
	static char16 value[256];
	size_t size = sizeof value - 2;
	print16(name);
	if (st->runtime->get_variable(name, &SHELL_VARIABLES, NULL, &size, value) != 0) {
		print(" is unset\n");
		return;
	}
	value[size / 2] = 0;
	print("=");
	print16(value);
	print("\n");
}

/* The firmware's table is the one in its own image's protocol. */
static void print_origin(void) {
	efi_handle *images;
	size_t count;
	bs->locate_handle_buffer(2, &LOADED_IMAGE, NULL, &count, &images);
	print(((efi_loaded_image *)protocol(images[0], &LOADED_IMAGE))->system == st ? "real tables" : "served tables");
	bs->free_pool(images);
	uint8_t *node = loaded_image()->file_path;
	if (protocol(loaded_image()->device, &DEVICE_PATH) && node[0] == 4) {
		print(", from ");
		print16((char16 *)(node + 4));
	}
	print("\n");
}

static void print_resources(void) {
	static uint8_t map[64 * 1024];
	size_t size = sizeof map, key, stride, count, free = 0, firmware = 0;
	uint32_t version;
	bs->get_memory_map(&size, map, &key, &stride, &version);
	for (uint8_t *entry = map; entry < map + size; entry += stride) {
		uint64_t pages = *(uint64_t *)(entry + 24);
		free += *(uint32_t *)entry == CONVENTIONAL_MEMORY ? pages : 0;
		firmware += *(uint32_t *)entry == 4 ? pages : 0;
	}
	efi_handle *handles;
	bs->locate_handle_buffer(0, NULL, NULL, &count, &handles);
	bs->free_pool(handles);
	print("free "), print_number(free), print(" firmware "), print_number(firmware), print(" handles "), print_number(count), print("\n");
}

/* copy moves one byte at a time, opens as stage0 does, checks nothing and closes nothing. */
static void copy(const char16 *from, const char16 *to) {
	efi_file *root = open_root(), *in = NULL, *out = NULL;
	root->open(root, &in, from, FILE_READ, 1);
	root->open(root, &out, to, FILE_CREATE, 0);
	for (;;) {
		uint8_t byte;
		size_t size = 1;
		in->read(in, &size, &byte);
		if (size == 0)
			return;
		out->write(out, &size, &byte);
	}
}

/* fill writes 64 KiB blocks, each of one letter, and ignores every status. */
static void fill(const char16 *name, size_t blocks) {
	static uint8_t block[64 * 1024];
	efi_file *file = open_file(name, FILE_CREATE);
	for (size_t i = 0; file && i < blocks; i++) {
		size_t size = sizeof block;
		for (volatile uint64_t *word = (uint64_t *)block; word < (uint64_t *)(block + size); word++)
			*word = 0x0101010101010101 * ('a' + i % 26);
		file->write(file, &size, block);
	}
}

/* scribble spoils every page from one address up to another, or down, and calls a service as it goes. */
static efi_status scribble(uint8_t *from, uint8_t *to) {
	int step = from < to ? 4096 : -4096;
	for (uint8_t *page = from; page != to; page += step) {
		for (int i = 0; i < 4096; i += 64)
			*(volatile uint64_t *)(page + i) = (uint64_t)page;
		if ((uint64_t)page % MiB == 0)
			write_file(u"scribble.txt", "busy", 4);
	}
	for (uint8_t *page = from; page != to; page += step)
		if (*(volatile uint64_t *)page != (uint64_t)page)
			return 3;
	return 0;
}

static efi_status run_below_pool(uint64_t by) {
	uint8_t *pool;
	if (bs->allocate_pool(LOADER_DATA, 64 * MiB, (void **)&pool) != 0 || (uint64_t)pool >> 32)
		return 2;
	efi_status status = scribble(pool, pool - by);
	return status | bs->free_pool(pool);
}

static efi_status run_past_pages(uint64_t by) {
	uint64_t pages;
	if (bs->allocate_pages(ALLOCATE_ANY, LOADER_DATA, 64 * MiB / 4096, &pages) != 0)
		return 2;
	return scribble((uint8_t *)pages + 63 * MiB, (uint8_t *)pages + 64 * MiB + by);
}

static efi_status churn_pool(void) {
	static struct { uint8_t *data; size_t size; } blocks[500];
	for (int round = 0; round < 30000; round++) {
		int i = random_below(500);
		if (blocks[i].data) {
			if (blocks[i].data[0] != (uint8_t)i || blocks[i].data[blocks[i].size - 1] != (uint8_t)i)
				return 4;
			if (bs->free_pool(blocks[i].data) != 0 || (round % 100 == 0 && blocks[i].size < 4096 && bs->free_pool(blocks[i].data) == 0))
				return 5;
		}
		blocks[i].size = 1 + random_below(1 << random_below(round % 50 ? 13 : 19));
		if (bs->allocate_pool(round % 2 ? LOADER_DATA : 4, blocks[i].size, (void **)&blocks[i].data) != 0 || (uint64_t)blocks[i].data % 8)
			return 6;
		for (size_t at = 0; at < blocks[i].size; at += 8)
			blocks[i].data[at] = i;
		blocks[i].data[blocks[i].size - 1] = i;
	}
	return 0;
}

/* hog takes memory until it is refused, and then uses a file. */
static efi_status hog(void) {
	void *block;
	size_t count = 0;
	while (bs->allocate_pool(LOADER_DATA, 4 * MiB, &block) == 0)
		count++;
	print("got "), print_number(4 * count), print(" MiB\n");
	fill(u"hog.bin", 160);
	return 1;
}

static efi_status spawn(void) {
	efi_handle child = load(argv[2]);
	for (int i = 3; i < argc; i++)
		argv[i][-1] = ' ';
	return child ? start(child, argv[2], 2 * length(argv[2])) : 9;
}

static volatile int zero;

static int recurse(int depth) {
	volatile char frame[256] = {depth};
	return zero ? 0 : recurse(depth + 1) + frame[1];
}

static void crash(const char16 *how) {
	if (is(how, "opcode"))
		__asm__ volatile("ud2");
	if (is(how, "protection"))
		*(volatile int *)0x8000000000000000 = 1;
	if (is(how, "page"))
		*(volatile int *)0x700000000000 = 1;
	if (is(how, "divide"))
		zero = (zero + 7) / zero;
	if (is(how, "stack"))
		__asm__ volatile("movabs $0x700000000000, %rsp; push %rax");
	if (is(how, "recursion"))
		recurse(0);
	if (is(how, "raised")) {
		((size_t (EFIAPI *)(size_t))bs->raise_tpl)(31);
		__asm__ volatile("ud2");
	}
	if (is(how, "pointer"))
		open_root()->open(open_root(), NULL, (char16 *)0x700000000000, FILE_READ, 0);
}

efi_status efi_main(void) {
	split_options();
	const char16 *what = argc > 1 ? argv[1] : u"";
	if (is(what, "args"))
		print_arguments();
	if (is(what, "streams"))
		echo_through_streams();
	if (is(what, "get"))
		print_variable(argv[2]);
	if (is(what, "set"))
		st->runtime->set_variable(argv[2], &SHELL_VARIABLES, 2, 2 * length(argv[3]), argv[3]);
	if (is(what, "origin"))
		print_origin();
	if (is(what, "resources"))
		print_resources();
	if (is(what, "status"))
		return number(argv[2]);
	if (is(what, "exit"))
		bs->exit(image, EFI_ERROR(number(argv[2])), 0, NULL);
	if (is(what, "copy"))
		copy(argv[2], argv[3]);
	if (is(what, "fill"))
		fill(argv[2], number(argv[3]));
	if (is(what, "below"))
		return run_below_pool(number(argv[2]) * MiB);
	if (is(what, "past"))
		return run_past_pages(number(argv[2]) * MiB);
	if (is(what, "pool"))
		return churn_pool();
	if (is(what, "hog"))
		return hog();
	/* Asking for too much makes the loader give back all that it can do without. */
	if (is(what, "squeeze"))
		return bs->allocate_pool(LOADER_DATA, 1ul << 40, (void **)argv) == 0;
	if (is(what, "spawn"))
		return spawn();
	if (is(what, "crash"))
		crash(argv[2]);
	if (is(what, "zero"))
		print_number(*(volatile int *)(uint64_t)(zero + 8) & 0), print(" is at page zero\n");
	if (is(what, "watchdog"))
		bs->set_watchdog(number(argv[2]), 0x10000, 0, NULL);
	if (is(what, "wait"))
		print("waiting\n"), bs->stall(number(argv[2]) * 1000000);
	if (is(what, "loop"))
		for (print("looping\n");;)
			zero++;
	return 0;
}
