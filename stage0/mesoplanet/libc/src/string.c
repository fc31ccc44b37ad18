/* memcpy and memset are in assembly. memcpy copies upwards, byte by byte. */

void* memmove(char* to, char* from, long size)
{
	if ((to <= from) || (to >= from + size)) return memcpy(to, from, size);
	while (size > 0) {
		size = size - 1;
		to[size] = from[size];
	}
	return to;
}

void* memchr(char* block, int c, unsigned size)
{
	unsigned i;
	for (i = 0; i < size; i = i + 1) {
		if ((block[i] & 255) == (c & 255)) return block + i;
	}
	return NULL;
}

int memcmp(char* a, char* b, long size)
{
	long i;
	for (i = 0; i < size; i = i + 1) {
		if (a[i] != b[i]) return (a[i] & 255) - (b[i] & 255);
	}
	return 0;
}

size_t strlen(char* text)
{
	long length = 0;
	while (text[length] != 0) length = length + 1;
	return length;
}

size_t strnlen(char* text, size_t limit)
{
	char* end = memchr(text, 0, limit);
	if (end == NULL) return limit;
	return end - text;
}

int strncmp(char* a, char* b, unsigned limit)
{
	unsigned i;
	for (i = 0; i < limit; i = i + 1) {
		if (a[i] != b[i]) return (a[i] & 255) - (b[i] & 255);
		if (a[i] == 0) break;
	}
	return 0;
}

int strcmp(char* a, char* b) { return strncmp(a, b, SIZE_MAX); }

char* strcpy(char* to, char* from) { return memcpy(to, from, strlen(from) + 1); }

char* strncpy(char* to, char* from, long size)
{
	long length = strnlen(from, size);
	memset(to + length, 0, size - length);
	return memcpy(to, from, length);
}

char* strncat(char* to, char* from, size_t limit)
{
	char* end = to + strlen(to);
	long length = strnlen(from, limit);
	memcpy(end, from, length);
	end[length] = 0;
	return to;
}

char* strcat(char* to, char* from) { return strncat(to, from, SIZE_MAX); }

/* Returns two texts joined, in memory from malloc. */
char* __join(char* first, char* second)
{
	char* joined = malloc(strlen(first) + strlen(second) + 1);
	if (joined == NULL) return NULL;
	return strcat(strcpy(joined, first), second);
}

char* strdup(char* text) { return __join(text, ""); }

char* strchr(char* text, int c)
{
	while ((text[0] & 255) != (c & 255)) {
		if (text[0] == 0) return NULL;
		text = text + 1;
	}
	return text;
}

char* strrchr(char* text, int c)
{
	long i;
	for (i = strlen(text); i >= 0; i = i - 1) {
		if ((text[i] & 255) == (c & 255)) return text + i;
	}
	return NULL;
}

char* strstr(char* text, char* part)
{
	long length = strlen(part);
	while (strncmp(text, part, length) != 0) {
		if (text[0] == 0) return NULL;
		text = text + 1;
	}
	return text;
}

/* Unlike strchr, this never finds the terminator. */
int __is_one_of(int c, char* set) { return (c != 0) && (strchr(set, c) != NULL); }

size_t strspn(char* text, char* set)
{
	long length = 0;
	while (__is_one_of(text[length], set)) length = length + 1;
	return length;
}

size_t strcspn(char* text, char* set)
{
	long length = 0;
	while (strchr(set, text[length]) == NULL) length = length + 1;
	return length;
}

char* strpbrk(char* text, char* set)
{
	text = text + strcspn(text, set);
	if (text[0] == 0) return NULL;
	return text;
}

char* __strtok_rest;

char* strtok(char* text, char* separators)
{
	if (text == NULL) text = __strtok_rest;
	if (text == NULL) return NULL;
	text = text + strspn(text, separators);
	__strtok_rest = strpbrk(text, separators);
	if (__strtok_rest != NULL) {
		__strtok_rest[0] = 0;
		__strtok_rest = __strtok_rest + 1;
	}
	if (text[0] == 0) return NULL;
	return text;
}

char* strerror(int number)
{
	switch (number) {
	case 0: return "Success";
	case ENOENT: return "No such file or directory";
	case EIO: return "Input/output error";
	case EBADF: return "Bad file descriptor";
	case ENOMEM: return "Cannot allocate memory";
	case EACCES: return "Permission denied";
	case EEXIST: return "File exists";
	case EXDEV: return "Invalid cross-device link";
	case ENODEV: return "No such device";
	case ENOTDIR: return "Not a directory";
	case EISDIR: return "Is a directory";
	case EINVAL: return "Invalid argument";
	case EMFILE: return "Too many open files";
	case ENOSPC: return "No space left on device";
	case ESPIPE: return "Illegal seek";
	case EROFS: return "Read-only file system";
	case EDOM: return "Numerical argument out of domain";
	case ERANGE: return "Numerical result out of range";
	case ENOTEMPTY: return "Directory not empty";
	}
	return "Unknown error";
}
