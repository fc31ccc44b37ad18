/* Helpers for the test children. */
#define MiB (1024ul * 1024)

static char16 *argv[32];
static int argc;

/* split_options works in place, as stage0's programs do. */
static inline void split_options(void) {
	for (char16 *p = loaded_image()->options; *p;) {
		argv[argc++] = p;
		while (*p && *p != ' ')
			p++;
		if (*p)
			*p++ = 0;
	}
}

static inline int is(const char16 *a, const char *b) {
	while (*a && *a == *b)
		a++, b++;
	return *a == *b;
}

static inline uint64_t number(const char16 *text) {
	uint64_t n = 0;
	while (*text)
		n = n * 10 + *text++ - '0';
	return n;
}

static inline size_t length(const char16 *text) {
	size_t n = 0;
	while (text[n])
		n++;
	return n;
}

static uint64_t random_state = 1;

static inline uint32_t random_below(uint32_t limit) {
	random_state = random_state * 6364136223846793005u + 1442695040888963407u;
	return (random_state >> 33) % limit;
}

/* load reads a program and loads it from memory. It returns NULL if it cannot. */
static inline efi_handle load(const char16 *name) {
	static efi_file_info info;
	static uint8_t no_path[] = {0x7f, 0xff, 4, 0};
	efi_file *file = open_file(name, FILE_READ);
	if (!file)
		return NULL;
	size_t size = sizeof info;
	file->get_info(file, &FILE_INFO, &size, &info);
	uint8_t *data;
	bs->allocate_pool(LOADER_DATA, size = info.file_size, (void **)&data);
	file->read(file, &size, data);
	file->close(file);
	efi_handle child = NULL;
	bs->load_image(0, image, no_path, data, size, &child);
	bs->free_pool(data);
	if (child)
		((efi_loaded_image *)protocol(child, &LOADED_IMAGE))->device = loaded_image()->device;
	return child;
}

static inline efi_status start(efi_handle child, void *options, size_t size) {
	efi_loaded_image *loaded = protocol(child, &LOADED_IMAGE);
	loaded->options = options;
	loaded->options_size = size;
	return bs->start_image(child, NULL, NULL);
}
