/* A faulty firmware: it gives OVMF the quirks of real machines, and starts
   \app.efi under them. FIVE_LEVELS and STRICT add those of the processor. */

static efi_boot_services real_boot;
static efi_runtime_services real_runtime;
static efi_file real_file;
static efi_status (EFIAPI *real_open_volume)(efi_file_system *, efi_file **);
static efi_status (EFIAPI *real_output)(efi_output *, const char16 *);

static efi_status complain(const char *what) {
	print("QUIRK HIT: "), print(what), print("\n");
	return EFI_ERROR(7);
}

static efi_status check_transfer(size_t size, const void *buffer) {
	if (size > MiB)
		return complain("a transfer of over 1 MiB");
	return (uint64_t)buffer + size > 1ul << 32 ? complain("a buffer above 4 GiB") : 0;
}

static efi_status EFIAPI quirky_read(efi_file *file, size_t *size, void *buffer) {
	static efi_file_info info;
	size_t room = sizeof info;
	real_file.get_info(file, &FILE_INFO, &room, &info);
	if (!(info.attributes & FILE_DIRECTORY))
		return check_transfer(*size, buffer) ?: real_file.read(file, size, buffer);
	/* An entry that is said not to fit is lost. */
	room = *size;
	efi_status status = real_file.read(file, size, buffer);
	if (status == 0 && *size > 0 && room < 700 && ((efi_file_info *)buffer)->name[0] == 'b')
		return *size = 700, EFI_ERROR(5);
	return status;
}

static efi_status EFIAPI quirky_write(efi_file *file, size_t *size, const void *buffer) {
	return check_transfer(*size, buffer) ?: real_file.write(file, size, buffer);
}

/* It claims to shorten a file, and does not. */
static efi_status EFIAPI quirky_set_info(efi_file *file, const efi_guid *kind, size_t size, const void *data) {
	static efi_file_info info;
	size_t room = sizeof info;
	real_file.get_info(file, &FILE_INFO, &room, &info);
	return ((efi_file_info *)data)->file_size < info.file_size ? 0 : real_file.set_info(file, kind, size, data);
}

static void spoil(efi_file *file);

static efi_status EFIAPI quirky_open(efi_file *dir, efi_file **file, const char16 *name, uint64_t mode, uint64_t attributes) {
	efi_status status = real_file.open(dir, file, name, mode, attributes);
	if (status == 0)
		spoil(*file);
	return status;
}

static void spoil(efi_file *file) {
	real_file = *file;
	file->open = quirky_open, file->read = quirky_read, file->write = quirky_write, file->set_info = quirky_set_info;
}

static efi_status EFIAPI quirky_open_volume(efi_file_system *volume, efi_file **root) {
	efi_status status = real_open_volume(volume, root);
	spoil(*root);
	return status;
}

static efi_status EFIAPI quirky_output(efi_output *output, const char16 *text) {
	for (const char16 *p = text; *p; p++)
		if (*p == '\t' || *p == 0x1b)
			return complain("a tab or an escape on the screen");
	real_output(output, text);
	return 1; /* the warning for an unknown glyph */
}

static efi_status EFIAPI unsupported(void) { return EFI_ERROR(3); }

static efi_status EFIAPI quirky_set_variable(const char16 *name, const efi_guid *vendor, uint32_t attributes, size_t size, const void *data) {
	return attributes & 1 ? complain("a write to the flash") : real_runtime.set_variable(name, vendor, attributes, size, data);
}

static efi_status EFIAPI quirky_load_image(uint8_t policy, efi_handle parent, void *path, void *source, size_t size, efi_handle *child) {
	efi_status status = source ? real_boot.load_image(policy, parent, path, source, size, child) : complain("LoadImage without a buffer");
	if (status == 0)
		((efi_loaded_image *)protocol(*child, &LOADED_IMAGE))->device = NULL;
	return status;
}

enum { NO_READ = 0x2000, NO_EXECUTE = 0x4000, READ_ONLY = 0x20000 };

static void protect(uint64_t address, uint64_t size, uint64_t attributes) {
	static const efi_guid CPU = {0x26baccb1, 0x6f42, 0x11d4, {0xbc, 0xe7, 0x00, 0x80, 0xc7, 0x3c, 0x88, 0x81}};
	struct cpu { void *others[7]; efi_status (EFIAPI *set_attributes)(struct cpu *, uint64_t, uint64_t, uint64_t); } *cpu;
	bs->locate_protocol(&CPU, NULL, (void **)&cpu);
	if (cpu->set_attributes(cpu, address, size, attributes) != 0)
		complain("the double cannot protect memory");
}

/* Memory is dirty, data cannot be executed, and it comes from the top, above 4 GiB if there is any. */
static efi_status EFIAPI strict_allocate(int how, int type, size_t pages, uint64_t *address) {
	if (how == ALLOCATE_ANY)
		how = ALLOCATE_BELOW, *address = 1ul << 40;
	efi_status status = real_boot.allocate_pages(how, type, pages, address);
	if (status == 0 && type == LOADER_DATA) {
		for (size_t i = 0; i < pages; i++)
			memset((void *)(*address + 4096 * i), 0x5a, 64);
		protect(*address, 4096 * pages, NO_EXECUTE);
	}
	return status;
}

static efi_status EFIAPI strict_free(uint64_t address, size_t pages) {
	protect(address, 4096 * pages, 0);
	return real_boot.free_pages(address, pages);
}

static void protect_sections(efi_loaded_image *loaded) {
	uint8_t *base = loaded->base, *pe = base + *(uint32_t *)(base + 0x3c), *section = pe + 24 + *(uint16_t *)(pe + 20);
	for (int left = *(uint16_t *)(pe + 6); left > 0; left--, section += 40) {
		uint32_t flags = *(uint32_t *)(section + 36), size = (*(uint32_t *)(section + 8) + 4095) & ~4095;
		if (!(flags & 0x02000000)) /* discardable */
			protect((uint64_t)base + *(uint32_t *)(section + 12), size, (flags & 0x20000000 ? 0 : NO_EXECUTE) | (flags & 0x80000000 ? 0 : READ_ONLY));
	}
}

static uint64_t *new_table(void) {
	uint64_t address = 0xffffffff;
	real_boot.allocate_pages(ALLOCATE_BELOW, 4, 1, &address);
	return memset((void *)address, 0, 4096);
}

static uint64_t *top_table(void) {
	uint64_t cr3;
	__asm__ volatile("mov %%cr3, %0" : "=r"(cr3));
	return (uint64_t *)(cr3 & ~4095ul);
}

static void fill_top_table(void) {
	uint64_t *table = memcpy(new_table(), top_table(), 4096);
	for (int i = 1; i < 512; i++)
		table[i] = table[i] ?: table[0];
	__asm__ volatile("mov %0, %%cr3" : : "r"(table) : "memory");
	protect((uint64_t)table, 4096, READ_ONLY);
}

/* The number of levels can change only outside long mode. 0x10 and 0x38 are OVMF's code segments. */
static void use_five_levels(void) {
	uint64_t *table = new_table();
	table[0] = (uint64_t)top_table() | 3;
	__asm__ volatile(
		"cli; lea -128(%%rsp), %%rsp\n"
		"lea 2f(%%rip), %%rsi; lea 1f(%%rip), %%rax; pushq $0x10; push %%rax; lretq\n"
		".code32\n1:\n"
		"mov %%cr0, %%eax; btr $31, %%eax; mov %%eax, %%cr0\n"
		"mov %%cr4, %%ecx; bts $12, %%ecx; mov %%ecx, %%cr4; mov %%edi, %%cr3\n"
		"bts $31, %%eax; mov %%eax, %%cr0; push $0x38; push %%esi; lret\n"
		".code64\n2: lea 128(%%rsp), %%rsp; sti"
		: : "D"(table) : "rax", "rcx", "rsi", "memory");
}

static void enable_avx(void) {
	__asm__ volatile("mov %%cr4, %%rax; bts $18, %%rax; mov %%rax, %%cr4; xor %%ecx, %%ecx; xor %%edx, %%edx; mov $7, %%eax; xsetbv" : : : "rax", "rcx", "rdx");
}

/* machine_state sums up what an application must leave as it was. */
static uint64_t machine_state(void) {
	struct __attribute__((packed)) { uint16_t limit; uint64_t base; } idt, gdt;
	uint32_t fs_low, fs_high;
	uint64_t flags;
	__asm__ volatile("sidt %0; sgdt %1; rdmsr; pushfq; pop %4" : "=m"(idt), "=m"(gdt), "=a"(fs_low), "=d"(fs_high), "=r"(flags) : "c"(0xc0000100));
	return idt.base + 3 * gdt.base + 5 * gdt.limit + 7 * (uint64_t)top_table() + 11 * fs_low + 13 * fs_high + (flags & 0x200);
}

/* enter stands in for StartImage, whose unloading would trip over the protected sections. */
static efi_status enter(efi_handle app, void *options, size_t size) {
	efi_loaded_image *loaded = protocol(app, &LOADED_IMAGE);
	uint8_t *base = loaded->base, *pe = base + *(uint32_t *)(base + 0x3c);
	loaded->options = options, loaded->options_size = size;
	return ((efi_status (EFIAPI *)(efi_handle, void *))(base + *(uint32_t *)(pe + 40)))(app, st);
}

efi_status efi_main(void) {
	efi_handle app = load(u"app.efi");
	efi_file *file = open_file(u"options", FILE_READ);
	static uint8_t options[256];
	size_t size = sizeof options;
	file->read(file, &size, options);

	real_boot = *bs, real_runtime = *st->runtime;
	if (FIVE_LEVELS)
		use_five_levels(), enable_avx();
	if (STRICT) {
		fill_top_table();
		protect(0, 4096, NO_READ);
		protect_sections(protocol(app, &LOADED_IMAGE));
		bs->allocate_pages = strict_allocate, bs->free_pages = strict_free;
	}
	efi_file_system *volume = protocol(loaded_image()->device, &FILE_SYSTEM);
	real_open_volume = volume->open_volume, volume->open_volume = quirky_open_volume;
	real_output = st->output->output_string, st->output->output_string = quirky_output;
	((void **)st->output)[3] = unsupported; /* QueryMode */
	bs->set_watchdog = (void *)unsupported, bs->load_image = quirky_load_image;
	st->runtime->set_variable = quirky_set_variable;

	uint64_t before = machine_state();
	efi_status status = enter(app, options, size);
	if (machine_state() != before)
		complain("the machine is not as it was");
	print("the application returned "), print_number(status), print("\n");
	for (;;)
		__asm__ volatile("hlt");
}
