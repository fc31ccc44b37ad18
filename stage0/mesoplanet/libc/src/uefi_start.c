#define SHELL_PARAMETERS_GUID "\x36\x31\x2F\x75\x16\x4E\xDC\x4F\xA2\x2A\xE5\xF4\x68\x12\xF4\xCA"
#define SHELL_VARIABLE_GUID "\x5A\xEF\x8D\x15\x56\xF6\x9C\x41\xB0\x27\x7A\x31\x92\xC0\x79\xD2"
#define GUID_SIZE 16
#define VARIABLE_NAME_SIZE 0x4000

#define ALLOCATE_ANY_PAGES 0
#define LOADER_DATA 2

/* The firmware promises only 128 KiB. */
#define STACK_SIZE 0x800000

/* The start of the Shell Parameters protocol. */
struct __shell_parameters {
	char** argv;
	long argc;
};

/* A list of texts that always ends in NULL. */
struct __words {
	char** items;
	long count;
};

void* __firmware_stack;

char* __sys_take_pages(long count)
{
	char* pages;
	if (efi_call(efi_system->boot_services->allocate_pages, ALLOCATE_ANY_PAGES, LOADER_DATA, count, &pages) != EFI_SUCCESS) return NULL;
	return pages;
}

void __sys_give_pages(void* pages, long count) { efi_call(efi_system->boot_services->free_pages, pages, count); }

struct __words* __new_words(void)
{
	struct __words* words = __needed(malloc(sizeof(struct __words)));
	words->items = __needed(calloc(1, sizeof(char*)));
	words->count = 0;
	return words;
}

void __add_word(struct __words* words, char* word)
{
	char** items = __needed(realloc(words->items, (words->count + 2) * sizeof(char*)));
	long count = words->count;
	items[count] = __needed(word);
	items[count + 1] = NULL;
	words->items = items;
	words->count = count + 1;
}

/* Splits a line in place at blanks, other than those in double quotes. */
void __split(struct __words* words, char* line)
{
	char* to;
	int quoted = 0;
	for (line = line + strspn(line, " \t"); line[0] != 0; line = line + strspn(line, " \t")) {
		__add_word(words, line);
		for (to = line; (line[0] != 0) && (quoted || (isblank(line[0]) == 0)); line = line + 1) {
			if (line[0] == '"') {
				quoted = quoted == 0;
			} else {
				to[0] = line[0];
				to = to + 1;
			}
		}
		if (line[0] != 0) line = line + 1;
		to[0] = 0;
	}
}

/* A boot manager may pass binary data in place of a command line. */
int __is_text(char* line)
{
	while ((iscntrl(line[0]) == 0) || (line[0] == '\t')) line = line + 1;
	return line[0] == 0;
}

struct __words* __arguments(void)
{
	struct __words* words = __new_words();
	struct __shell_parameters* shell = efi_protocol(efi_image, SHELL_PARAMETERS_GUID);
	long size = __self->load_options_size;
	char* line;
	long i;
	if (shell != NULL) {
		for (i = 0; i < shell->argc; i = i + 1) __add_word(words, efi_to_utf8(shell->argv[i]));
	} else if ((__self->load_options != NULL) && (size % 2 == 0)) {
		line = __needed(__narrow(__self->load_options, size / 2));
		if (__is_text(line)) __split(words, line);
	}
	if (words->count == 0) __add_word(words, __join("", ""));
	return words;
}

/* Returns NAME=value. */
char* __read_variable(char* name)
{
	void* get_variable = efi_system->runtime_services->get_variable;
	long size = 0;
	char* wide;
	char* variable;
	long length = 0;
	efi_call(get_variable, name, SHELL_VARIABLE_GUID, NULL, &size, NULL);
	while (__unit(name, length) != 0) length = length + 1;
	wide = __needed(calloc(2 * (length + 2) + size, 1));
	memcpy(wide, name, 2 * length);
	__set_unit(wide, length, '=');
	efi_call(get_variable, name, SHELL_VARIABLE_GUID, NULL, &size, wide + 2 * (length + 1));
	variable = efi_to_utf8(wide);
	free(wide);
	return variable;
}

char** __variables(void)
{
	struct __words* words = __new_words();
	char* guid = __needed(calloc(GUID_SIZE + VARIABLE_NAME_SIZE, 1));
	char* name = guid + GUID_SIZE;
	long size = VARIABLE_NAME_SIZE;
	while (efi_call(efi_system->runtime_services->get_next_variable_name, &size, name, guid) == EFI_SUCCESS) {
		if (memcmp(guid, SHELL_VARIABLE_GUID, GUID_SIZE) == 0) __add_word(words, __read_variable(name));
		size = VARIABLE_NAME_SIZE;
	}
	free(guid);
	return words->items;
}

/* Runs on the firmware's stack, and returns the top of the program's. */
char* __uefi_enter(void* image, struct efi_system_table* system)
{
	char* stack;
	efi_image = image;
	efi_system = system;
	/* A boot manager would reset the machine after five minutes. */
	efi_call(system->boot_services->set_watchdog_timer, 0, 0, 0, NULL);
	/* Standard input, output and error. If these fail, so does the stack. */
	__new_descriptor(NULL, O_RDONLY);
	__new_descriptor(NULL, O_WRONLY);
	__new_descriptor(NULL, O_WRONLY);
	stack = __needed(malloc(STACK_SIZE));
	return stack + STACK_SIZE;
}

void __uefi_main(void)
{
	struct __words* arguments;
	__self = efi_protocol(efi_image, LOADED_IMAGE_GUID);
	__environment = __variables();
	__cwd = __place_in_variable("cwd");
	__root = __place_in_variable("root");
	arguments = __arguments();
	__run(arguments->count, arguments->items);
}

/* Runs on the firmware's stack again, since the program's goes with the heap. */
long __uefi_leave(long status)
{
	int fd;
	for (fd = 0; fd < MAX_DESCRIPTORS; fd = fd + 1) __sys_close(fd);
	while (__regions != NULL) __free_region(__regions);
	return status;
}
