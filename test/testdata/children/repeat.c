/* Runs each line of \lines, whatever its status. */

efi_status efi_main(void) {
	static char text[4096];
	static char16 line[256];
	size_t size = sizeof text, used = 0, name_end = 0;
	efi_file *file = open_file(u"lines", FILE_READ);
	file->read(file, &size, text);
	for (size_t i = 0; i < size; i++) {
		if (text[i] == ' ' && name_end == 0)
			name_end = used;
		if (text[i] != '\n') {
			line[used++] = text[i];
			continue;
		}
		line[used] = line[name_end] = 0;
		efi_handle child = load(line);
		line[name_end] = ' ';
		start(child, line, 2 * used + 2);
		used = name_end = 0;
	}
	return 0;
}
