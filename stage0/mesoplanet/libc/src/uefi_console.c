#define CONSOLE_CHUNK 256
#define LINE_SIZE 1024
#define CONTROL_D 4
#define CONTROL_Z 26
#define DELETE 127

/* A shell that redirects input signals a key forever once the file has ended. */
#define MISSES_AT_END_OF_INPUT 100

/* Room for a chunk, a CR and a terminator. It is on the stack, which keeps it aligned. */
struct __chunk {
	uint16_t units[CONSOLE_CHUNK + 2];
};

struct __decoder __console_decoder;

long __console_write(char* data, long size)
{
	struct __chunk chunk;
	char* units = &chunk;
	struct efi_text_output* out = efi_system->con_out;
	long length = 0;
	long i;
	int character;
	long status;
	for (i = 0; i < size; i = i + 1) {
		character = __decode(&__console_decoder, data[i]);
		if (character == '\n') {
			__set_unit(units, length, '\r');
			length = length + 1;
		}
		if (character > 0) {
			__set_unit(units, length, character);
			length = length + 1;
		}
		if ((length >= CONSOLE_CHUNK) || (i == size - 1)) {
			__set_unit(units, length, 0);
			length = 0;
			status = efi_call(out->output_string, out, units);
			/* A console may refuse a character, and has still shown the rest. */
			if ((status < 0) && (status != EFI_UNSUPPORTED)) return -EIO;
		}
	}
	return size;
}

/* Waits for a key and returns its character, which is 0 for an arrow and the like. */
int __read_key(void)
{
	struct efi_text_input* in = efi_system->con_in;
	void* event;
	long index;
	long key = 0; /* a scan code and a character */
	int misses;
	if (in == NULL) return CONTROL_D;
	event = in->wait_for_key;
	for (misses = 0; misses < MISSES_AT_END_OF_INPUT; misses = misses + 1) {
		if (efi_call(efi_system->boot_services->wait_for_event, 1, &event, &index) != EFI_SUCCESS) break;
		if (efi_call(in->read_key_stroke, in, &key) == EFI_SUCCESS) return __unit(&key, 1);
	}
	return CONTROL_D;
}

char __line[LINE_SIZE];
long __line_size;
long __line_read;
int __previous_key;

void __erase_character(char* line)
{
	if (__line_size == 0) return;
	__line_size = __line_size - 1;
	while (__is_continuation(line[__line_size])) __line_size = __line_size - 1;
	__console_write("\b \b", 3);
}

/* Lets the user type a line, as a terminal does. */
void __edit_line(char* line)
{
	int key = 0;
	int follows_return;
	int size;
	__line_size = 0;
	__line_read = 0;
	while (__line_size + 3 <= LINE_SIZE) {
		key = __read_key();
		follows_return = __previous_key == '\r';
		__previous_key = key;
		if ((key == CONTROL_D) || (key == CONTROL_Z)) return;
		if ((key == 0) || ((key == '\n') && follows_return)) continue;
		if ((key == '\b') || (key == DELETE)) {
			__erase_character(line);
			continue;
		}
		if (key == '\r') key = '\n';
		size = __encode(line + __line_size, key);
		__console_write(line + __line_size, size);
		__line_size = __line_size + size;
		if (key == '\n') return;
	}
}

long __console_read(char* data, long size)
{
	char* line = __line;
	if (size == 0) return 0;
	if (__line_read == __line_size) __edit_line(line);
	size = __least(size, __line_size - __line_read);
	memcpy(data, line + __line_read, size);
	__line_read = __line_read + size;
	return size;
}
