/* The firmware's text is UCS-2, and a program's is UTF-8. */

#define REPLACEMENT_CHARACTER 0xFFFD

int __unit(char* text, long i) { return (text[2 * i] & 255) | ((text[2 * i + 1] & 255) << 8); }

void __set_unit(char* text, long i, int unit) { memcpy(text + 2 * i, &unit, 2); }

int __is_continuation(int byte) { return (byte & 0xC0) == 0x80; }

/* Holds a character whose bytes have not all come. It starts zeroed. */
struct __decoder {
	int character;
	int missing;
};

/* Takes one byte. Returns a character, or -1 if it needs more. */
int __decode(struct __decoder* d, int byte)
{
	byte = byte & 255;
	if (__is_continuation(byte)) {
		if (d->missing == 0) return REPLACEMENT_CHARACTER;
		d->character = (d->character << 6) | (byte & 0x3F);
		d->missing = d->missing - 1;
		if (d->missing > 0) return -1;
		if ((d->character < 0x80) || (d->character > 0xFFFF)) return REPLACEMENT_CHARACTER;
		return d->character;
	}
	d->missing = (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
	if (d->missing == 0) return byte;
	d->character = byte & (0x3F >> d->missing);
	return -1;
}

/* Writes one to three bytes, and returns how many. */
int __encode(char* to, int character)
{
	int size = 1 + (character >= 0x80) + (character >= 0x800);
	int i;
	for (i = size - 1; i > 0; i = i - 1) {
		to[i] = 0x80 | (character & 0x3F);
		character = character >> 6;
	}
	if (size > 1) character = character | (0xF00 >> size);
	to[0] = character;
	return size;
}

void* efi_from_utf8(char* text)
{
	struct __decoder decoder;
	char* wide = calloc(strlen(text) + 1, 2);
	long length = 0;
	int character;
	if (wide == NULL) return NULL;
	memset(&decoder, 0, sizeof(struct __decoder));
	while (text[0] != 0) {
		character = __decode(&decoder, text[0]);
		if (character >= 0) {
			__set_unit(wide, length, character);
			length = length + 1;
		}
		text = text + 1;
	}
	return wide;
}

/* The text ends at a zero, or after limit characters. */
char* __narrow(char* wide, long limit)
{
	long length;
	long size = 0;
	long i;
	char* text;
	for (length = 0; length < limit; length = length + 1) {
		if (__unit(wide, length) == 0) break;
	}
	text = calloc(3 * length + 1, 1);
	if (text == NULL) return NULL;
	for (i = 0; i < length; i = i + 1) size = size + __encode(text + size, __unit(wide, i));
	return text;
}

char* efi_to_utf8(char* wide) { return __narrow(wide, LONG_MAX); }
