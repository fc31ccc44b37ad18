/* Runs random operations on files, and logs what each gave.
   Arguments: directory, which starts with r on the real driver; seed; count. */

static char log_text[4 * MiB];
static size_t log_size;

static void put(const char *text) {
	while (*text)
		log_text[log_size++] = *text++;
}

static void put16(const char16 *text) {
	put(" ");
	while (*text)
		log_text[log_size++] = *text++;
}

static void put_number(uint64_t n) {
	put(" ");
	for (int shift = 60; shift >= 0; shift -= 4)
		if (n >> shift || shift == 0)
			log_text[log_size++] = "0123456789abcdef"[n >> shift & 15];
}

/* Documented difference: "x\.." works even if there is no x. */
static const char16 *const names[] = {
	u"a", u"A", u"b.txt", u"B.TXT.", u" b.txt", u"a long name.text", u"ALONGN~1.TEX", u"\u00e9t\u00e9", u"\u00c9T\u00c9", u"d", u"d\\", u"D\\a",
	u"..\\top\\a", u".\\d\\.\\e", u"d\\e\\f", u"missing\\a", u"a*b", u"", u".",
};
enum { NAME_COUNT = sizeof names / sizeof *names, SLOTS = 5, LARGE = 1200000 };
static const uint64_t modes[] = {FILE_READ, FILE_WRITE, FILE_CREATE, FILE_CREATE, 2};

static efi_file *top, *slots[SLOTS];
static uint8_t buffer[LARGE];
static efi_file_info info;

static size_t random_size(void) {
	static const uint32_t limits[] = {2, 2, 70, 70, 20000};
	return random_below(100) ? random_below(limits[random_below(5)]) : random_below(LARGE);
}

static efi_status get_info(efi_file *file) {
	size_t size = sizeof info;
	return file->get_info(file, &FILE_INFO, &size, &info);
}

static int is_directory(efi_file *file) { return get_info(file) == 0 && info.attributes & FILE_DIRECTORY; }

static uint64_t hash(const void *data, size_t size) {
	uint64_t h = 0;
	for (size_t i = 0; i < size; i++)
		h = h * 1099511628211u + ((uint8_t *)data)[i];
	return h;
}

static void open_slot(efi_file **slot) {
	const char16 *name = names[random_below(NAME_COUNT)];
	uint64_t mode = modes[random_below(5)], attributes = random_below(4) ? 0 : FILE_DIRECTORY;
	/* Documented difference: an alias can change, once another file has held it as its name. */
	if (mode == FILE_CREATE && is(name, "ALONGN~1.TEX"))
		mode = FILE_WRITE;
	/* Documented difference: creating a file that exists makes a served one end at the last write. */
	if (mode == FILE_CREATE && top->open(top, slot, name, FILE_READ, 0) == 0) {
		(*slot)->close(*slot);
		mode = FILE_WRITE;
	}
	efi_status status = top->open(top, slot, name, mode, attributes);
	put("open"), put16(name), put_number(mode), put_number(attributes), put_number(status);
	if (status != 0)
		*slot = NULL;
}

/* Documented difference: the order of a directory's entries. */
static void list(efi_file *dir) {
	uint64_t sum = 0, count = 0;
	size_t size = 8;
	dir->set_position(dir, 0);
	put("list"), put_number(dir->read(dir, &size, &info));
	for (; size = sizeof info, dir->read(dir, &size, &info) == 0 && size > 0; count++)
		sum += hash(info.name, 2 * length(info.name)) + (info.attributes & FILE_DIRECTORY);
	put_number(count), put_number(sum);
}

static int zero_gaps;

/* Documented difference: FAT leaves old data in the gap that a write past the end makes. */
static void close_gap(efi_file *file) {
	uint64_t position;
	if (file->get_position(file, &position) != 0 || get_info(file) != 0 || position <= info.file_size)
		return;
	info.file_size = position;
	memset(info.created, 0, 3 * sizeof info.created);
	file->set_info(file, &FILE_INFO, info.size, &info);
}

static void transfer(efi_file *file, int writing) {
	size_t wanted = random_size();
	if (writing && zero_gaps)
		close_gap(file);
	for (int repeat = wanted < 70 ? random_below(40) : 0; repeat >= 0; repeat--) {
		size_t size = wanted;
		for (size_t i = 0; writing && i < size; i += 1 + size / 999)
			buffer[i] = random_below(256);
		efi_status status = writing ? file->write(file, &size, buffer) : file->read(file, &size, buffer);
		if (repeat % 16 == 0)
			put(writing ? "write" : "read"), put_number(wanted), put_number(status), put_number(status ? 0 : size), put_number(status ? 0 : hash(buffer, size));
	}
}

static void set_info(efi_file *file, int renaming) {
	if (get_info(file) != 0)
		return;
	if (renaming) {
		/* Documented difference: a file's own 8.3 alias as its new name. */
		static const char16 *const new_names[] = {u"a", u"b.txt", u"B.TXT", u"a long name.text", u"e", u"a*b"};
		const char16 *name = new_names[random_below(6)];
		memcpy(info.name, name, 2 * length(name) + 2);
	} else {
		info.file_size = random_size();
	}
	memset(info.created, 0, 3 * sizeof info.created);
	info.size = offsetof(efi_file_info, name) + 2 * length(info.name) + 2;
	put(renaming ? "rename" : "resize"), put16(info.name), put_number(info.file_size), put_number(file->set_info(file, &FILE_INFO, info.size, &info));
}

static void step(void) {
	int n = random_below(SLOTS);
	efi_file *file = slots[n];
	put_number(n), put(" ");
	if (!file)
		return open_slot(&slots[n]);
	int operation = random_below(16), directory = is_directory(file);
	uint64_t position = 0;
	if (directory && is(info.name, "top"))
		operation = operation % 2 ? 0 : 15;
	if (operation < 3 && directory)
		list(file);
	else if (operation < 7)
		transfer(file, operation >= 3);
	else if (operation < 9)
		position = random_below(4) ? random_size() : ~0ull, put("seek"), put_number(position), put_number(file->set_position(file, position));
	else if (operation == 9)
		put("tell"), put_number(file->get_position(file, &position)), put_number(position);
	else if (operation == 10 && get_info(file) == 0)
		put("info"), put16(info.name), put_number(directory ? 0 : info.file_size), put_number(directory);
	else if (operation == 11 && !directory)
		set_info(file, random_below(2));
	else if (operation == 12)
		put("flush"), put_number(file->flush(file));
	else if (operation == 13 && random_below(2))
		put("delete"), put_number(file->delete(file)), slots[n] = NULL;
	else if (operation > 13)
		put("close"), put_number(file->close(file)), slots[n] = NULL;
}

efi_status efi_main(void) {
	split_options();
	efi_file *root = open_root(), *home, *log;
	root->open(root, &home, argv[1], FILE_CREATE, FILE_DIRECTORY);
	home->open(home, &top, u"top", FILE_CREATE, FILE_DIRECTORY);
	zero_gaps = argv[1][0] == 'r';
	random_state = number(argv[2]);
	for (uint64_t left = number(argv[3]); left > 0; left--)
		step(), put("\n");
	home->open(home, &log, u"log", FILE_CREATE, 0);
	return log->write(log, &log_size, log_text);
}
