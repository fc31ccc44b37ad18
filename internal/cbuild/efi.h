/* As much of UEFI as the tests and benchmarks need. A program defines efi_main. */
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define EFIAPI __attribute__((ms_abi))
#else
#define EFIAPI
#endif

typedef uintptr_t efi_status;
typedef void *efi_handle;
typedef uint16_t char16;
typedef struct { uint32_t a; uint16_t b, c; uint8_t d[8]; } efi_guid;
typedef struct { uint64_t signature; uint32_t revision, size, crc, reserved; } efi_table_header;

#define EFI_ERROR(code) ((efi_status)1 << (8 * sizeof(efi_status) - 1) | (code))

enum { ALLOCATE_ANY, ALLOCATE_BELOW, ALLOCATE_AT };
enum { LOADER_CODE = 1, LOADER_DATA = 2, CONVENTIONAL_MEMORY = 7 };
enum { RESET_COLD, RESET_WARM, RESET_SHUTDOWN };
enum { FILE_DIRECTORY = 0x10 };
#define FILE_READ 1ull
#define FILE_WRITE 3ull
#define FILE_CREATE 0x8000000000000003ull

typedef struct { uint16_t scan_code; char16 character; } efi_key;

typedef struct efi_input {
	void *reset;
	efi_status (EFIAPI *read_key)(struct efi_input *, efi_key *);
	void *wait_for_key;
} efi_input;

typedef struct efi_output {
	void *reset;
	efi_status (EFIAPI *output_string)(struct efi_output *, const char16 *);
} efi_output;

typedef struct efi_file {
	uint64_t revision;
	efi_status (EFIAPI *open)(struct efi_file *, struct efi_file **, const char16 *name, uint64_t mode, uint64_t attributes);
	efi_status (EFIAPI *close)(struct efi_file *);
	efi_status (EFIAPI *delete)(struct efi_file *);
	efi_status (EFIAPI *read)(struct efi_file *, size_t *size, void *);
	efi_status (EFIAPI *write)(struct efi_file *, size_t *size, const void *);
	efi_status (EFIAPI *get_position)(struct efi_file *, uint64_t *);
	efi_status (EFIAPI *set_position)(struct efi_file *, uint64_t);
	efi_status (EFIAPI *get_info)(struct efi_file *, const efi_guid *, size_t *size, void *);
	efi_status (EFIAPI *set_info)(struct efi_file *, const efi_guid *, size_t size, const void *);
	efi_status (EFIAPI *flush)(struct efi_file *);
} efi_file;

typedef struct {
	uint64_t size, file_size, physical_size;
	uint8_t created[16], accessed[16], modified[16];
	uint64_t attributes;
	char16 name[256];
} efi_file_info;

typedef struct efi_file_system {
	uint64_t revision;
	efi_status (EFIAPI *open_volume)(struct efi_file_system *, efi_file **);
} efi_file_system;

typedef struct {
	efi_table_header header;
	void *raise_tpl, *restore_tpl;
	efi_status (EFIAPI *allocate_pages)(int how, int type, size_t pages, uint64_t *address);
	efi_status (EFIAPI *free_pages)(uint64_t address, size_t pages);
	efi_status (EFIAPI *get_memory_map)(size_t *size, void *map, size_t *key, size_t *entry_size, uint32_t *version);
	efi_status (EFIAPI *allocate_pool)(int type, size_t size, void **);
	efi_status (EFIAPI *free_pool)(void *);
	void *create_event, *set_timer;
	efi_status (EFIAPI *wait_for_event)(size_t count, void **events, size_t *index);
	void *signal_event, *close_event, *check_event;
	efi_status (EFIAPI *install_protocol)(efi_handle *, const efi_guid *, int type, void *);
	void *reinstall_protocol, *uninstall_protocol;
	efi_status (EFIAPI *handle_protocol)(efi_handle, const efi_guid *, void **);
	void *reserved, *register_protocol_notify, *locate_handle, *locate_device_path, *install_configuration_table;
	efi_status (EFIAPI *load_image)(uint8_t boot_policy, efi_handle parent, void *path, void *source, size_t size, efi_handle *);
	efi_status (EFIAPI *start_image)(efi_handle, size_t *exit_size, char16 **exit_data);
	efi_status (EFIAPI *exit)(efi_handle, efi_status, size_t exit_size, char16 *exit_data);
	efi_status (EFIAPI *unload_image)(efi_handle);
	void *exit_boot_services, *get_next_monotonic_count;
	efi_status (EFIAPI *stall)(size_t microseconds);
	efi_status (EFIAPI *set_watchdog)(size_t seconds, uint64_t code, size_t size, char16 *data);
	void *connect_controller, *disconnect_controller;
	efi_status (EFIAPI *open_protocol)(efi_handle, const efi_guid *, void **, efi_handle agent, efi_handle controller, uint32_t attributes);
	efi_status (EFIAPI *close_protocol)(efi_handle, const efi_guid *, efi_handle agent, efi_handle controller);
	void *open_protocol_information, *protocols_per_handle;
	efi_status (EFIAPI *locate_handle_buffer)(int how, const efi_guid *, void *key, size_t *count, efi_handle **);
	efi_status (EFIAPI *locate_protocol)(const efi_guid *, void *registration, void **);
} efi_boot_services;

typedef struct {
	efi_table_header header;
	void *get_time, *set_time, *get_wakeup_time, *set_wakeup_time, *set_virtual_address_map, *convert_pointer;
	efi_status (EFIAPI *get_variable)(const char16 *name, const efi_guid *, uint32_t *attributes, size_t *size, void *);
	efi_status (EFIAPI *get_next_variable_name)(size_t *size, char16 *name, efi_guid *);
	efi_status (EFIAPI *set_variable)(const char16 *name, const efi_guid *, uint32_t attributes, size_t size, const void *);
	void *get_next_high_monotonic_count;
	void (EFIAPI *reset_system)(int type, efi_status, size_t size, void *data);
} efi_runtime_services;

typedef struct {
	efi_table_header header;
	char16 *vendor;
	uint32_t revision;
	efi_handle input_handle;
	efi_input *input;
	efi_handle output_handle;
	efi_output *output;
	efi_handle error_handle;
	efi_output *error;
	efi_runtime_services *runtime;
	efi_boot_services *boot;
} efi_system_table;

typedef struct {
	uint32_t revision;
	efi_handle parent;
	efi_system_table *system;
	efi_handle device;
	void *file_path, *reserved;
	uint32_t options_size;
	char16 *options;
	void *base;
	uint64_t size;
} efi_loaded_image;

static const efi_guid LOADED_IMAGE = {0x5b1b31a1, 0x9562, 0x11d2, {0x8e, 0x3f, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}};
static const efi_guid FILE_SYSTEM = {0x964e5b22, 0x6459, 0x11d2, {0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}};
static const efi_guid FILE_INFO = {0x09576e92, 0x6d3f, 0x11d2, {0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b}};
static const efi_guid SHELL_VARIABLES = {0x158def5a, 0xf656, 0x419c, {0xb0, 0x27, 0x7a, 0x31, 0x92, 0xc0, 0x79, 0xd2}};

static efi_handle image;
static efi_system_table *st;
static efi_boot_services *bs;

efi_status efi_main(void);

efi_status EFIAPI _start(efi_handle self, efi_system_table *system) {
	image = self;
	st = system;
	bs = system->boot;
	return efi_main();
}

static inline void print16(const char16 *text) { st->output->output_string(st->output, text); }

static inline void print(const char *text) {
	for (; *text; text++) {
		char16 one[2] = {(uint8_t)*text, 0};
		print16(*text == '\n' ? u"\r\n" : one);
	}
}

static inline void print_number(uintptr_t n) {
	if (n >= 10)
		print_number(n / 10);
	print((char[]){'0' + n % 10, 0});
}

static inline void print_hex(uint64_t n) {
	if (n >= 16)
		print_hex(n >> 4);
	print((char[]){"0123456789abcdef"[n & 15], 0});
}

static inline char16 read_key(void) {
	efi_key key;
	size_t index;
	while (st->input->read_key(st->input, &key) != 0)
		bs->wait_for_event(1, &st->input->wait_for_key, &index);
	return key.character;
}

/* protocol asks as stage0's programs do. It returns NULL if there is none. */
static inline void *protocol(efi_handle handle, const efi_guid *guid) {
	void *found = NULL;
	bs->open_protocol(handle, guid, &found, image, NULL, 1);
	return found;
}

static inline efi_loaded_image *loaded_image(void) { return protocol(image, &LOADED_IMAGE); }

static inline efi_file *open_root(void) {
	efi_file_system *volume = protocol(loaded_image()->device, &FILE_SYSTEM);
	efi_file *root;
	volume->open_volume(volume, &root);
	return root;
}

/* open_file returns NULL if the file cannot be opened. */
static inline efi_file *open_file(const char16 *name, uint64_t mode) {
	efi_file *root = open_root(), *file;
	efi_status status = root->open(root, &file, name, mode, 0);
	root->close(root);
	return status == 0 ? file : NULL;
}

static inline efi_status write_file(const char16 *name, const void *data, size_t size) {
	efi_file *file = open_file(name, FILE_CREATE);
	if (!file)
		return EFI_ERROR(14);
	efi_status written = file->write(file, &size, data), flushed = file->flush(file);
	file->close(file);
	return written ? written : flushed;
}

static inline void power_off(void) { st->runtime->reset_system(RESET_SHUTDOWN, 0, 0, NULL); }

/* The compiler calls these even in a freestanding program. */
void *memset(void *to, int value, size_t size) {
	for (volatile uint8_t *p = to; size > 0; size--)
		*p++ = value;
	return to;
}

void *memcpy(void *to, const void *from, size_t size) {
	for (volatile uint8_t *p = to; size > 0; size--)
		*p++ = *(const uint8_t *)from++;
	return to;
}
