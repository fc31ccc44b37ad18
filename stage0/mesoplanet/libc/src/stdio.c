struct __file* __open_files;

struct __file* __new_file(int fd, int flags)
{
	char* memory = calloc(1, sizeof(struct __file) + BUFSIZ);
	struct __file* f = memory;
	if (f == NULL) return NULL;
	f->buffer = memory + sizeof(struct __file);
	f->fd = fd;
	f->flags = flags;
	f->immediate = (fd == STDERR_FILENO) || __sys_is_console(fd);
	f->pushed_back = EOF;
	f->next = __open_files;
	__open_files = f;
	return f;
}

FILE* fopen(char* path, char* mode)
{
	int flags;
	int fd;
	struct __file* f;
	if (mode[0] == 'r') flags = O_RDONLY;
	else if (mode[0] == 'w') flags = O_WRONLY | O_CREAT | O_TRUNC;
	else if (mode[0] == 'a') flags = O_WRONLY | O_CREAT | O_APPEND;
	else {
		errno = EINVAL;
		return NULL;
	}
	if (__is_one_of('+', mode)) flags = (flags & ~O_ACCMODE) | O_RDWR;
	if (__is_one_of('x', mode)) flags = flags | O_EXCL;

	fd = __checked(__sys_open(path, flags, 0666));
	if (fd < 0) return NULL;
	if ((flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY)) __sys_seek(fd, 0, SEEK_END);
	f = __new_file(fd, flags);
	if (f == NULL) __sys_close(fd);
	return f;
}

int __fail(struct __file* f, long result)
{
	f->failed = 1;
	errno = -result;
	return EOF;
}

int __write_all(struct __file* f, char* data, long size)
{
	long written;
	while (size > 0) {
		written = __sys_write(f->fd, data, size);
		if (written == 0) written = -EIO;
		if (written < 0) return __fail(f, written);
		data = data + written;
		size = size - written;
	}
	return 0;
}

int __drain(struct __file* f)
{
	long size = f->unwritten;
	f->unwritten = 0;
	return __write_all(f, f->buffer, size);
}

long __unread(struct __file* f) { return f->read_end - f->read_at + (f->pushed_back != EOF); }

int fflush(struct __file* f)
{
	int result = 0;
	if (f != NULL) return __drain(f);
	for (f = __open_files; f != NULL; f = f->next) result = result | __drain(f);
	return result;
}

int fclose(struct __file* f)
{
	struct __file* before = __open_files;
	int result = __drain(f);
	result = result | __checked(__sys_close(f->fd));
	if (before == f) {
		__open_files = f->next;
	} else {
		while (before->next != f) before = before->next;
		before->next = f->next;
	}
	free(f);
	return result;
}

int fseek(struct __file* f, long offset, int whence)
{
	if (__drain(f) != 0) return -1;
	if (whence == SEEK_CUR) offset = offset - __unread(f);
	if (__checked(__sys_seek(f->fd, offset, whence)) == -1) return -1;
	f->read_at = f->read_end;
	f->pushed_back = EOF;
	f->at_end = 0;
	return 0;
}

long ftell(struct __file* f)
{
	long position;
	if (__drain(f) != 0) return -1;
	position = __checked(__sys_seek(f->fd, 0, SEEK_CUR));
	if (position < 0) return -1;
	return position - __unread(f);
}

int feof(struct __file* f) { return f->at_end; }
int ferror(struct __file* f) { return f->failed; }

void clearerr(struct __file* f)
{
	f->at_end = 0;
	f->failed = 0;
}

void rewind(struct __file* f)
{
	fseek(f, 0, SEEK_SET);
	clearerr(f);
}

int remove(char* path)
{
	long result = __sys_unlink(path);
	if (result == -EISDIR) result = __sys_rmdir(path);
	return __checked(result);
}

int rename(char* from, char* to) { return __checked(__sys_rename(from, to)); }

/* Reads past the buffer. The result is 0 at the end and after a failure. */
long __receive(struct __file* f, char* data, long size)
{
	if (f->at_end) return 0;
	if (__drain(f) != 0) return 0;
	size = __sys_read(f->fd, data, size);
	f->at_end = size == 0;
	if (size >= 0) return size;
	__fail(f, size);
	return 0;
}

int fgetc(struct __file* f)
{
	int c = f->pushed_back;
	if (c != EOF) {
		f->pushed_back = EOF;
		return c;
	}
	if (f->read_at == f->read_end) {
		f->read_at = 0;
		f->read_end = __receive(f, f->buffer, BUFSIZ);
		if (f->read_end == 0) return EOF;
	}
	c = f->buffer[f->read_at] & 255;
	f->read_at = f->read_at + 1;
	return c;
}

int getc(struct __file* f) { return fgetc(f); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, struct __file* f)
{
	if ((c == EOF) || (f->pushed_back != EOF)) return EOF;
	f->pushed_back = c & 255;
	f->at_end = 0;
	return c & 255;
}

char* fgets(char* line, int size, struct __file* f)
{
	int length = 0;
	int c = 0;
	if (size <= 0) return NULL;
	while ((length < size - 1) && (c != '\n')) {
		c = fgetc(f);
		if (c == EOF) {
			if (length == 0) return NULL;
			break;
		}
		line[length] = c;
		length = length + 1;
	}
	line[length] = 0;
	return line;
}

long __least(long a, long b)
{
	if (a < b) return a;
	return b;
}

size_t fread(char* data, long size, long count, struct __file* f)
{
	long total = size * count;
	long done = 0;
	long part = 1;
	int c;
	if (total == 0) return 0;
	while ((done < total) && (part > 0)) {
		if ((__unread(f) == 0) && (total - done >= BUFSIZ)) {
			part = __receive(f, data + done, total - done);
		} else {
			/* The first byte refills the buffer if need be. */
			c = fgetc(f);
			if (c == EOF) break;
			data[done] = c;
			part = __least(total - done - 1, __unread(f));
			memcpy(data + done + 1, f->buffer + f->read_at, part);
			f->read_at = f->read_at + part;
			part = part + 1;
		}
		done = done + part;
	}
	return done / size;
}

/* Adds to the output. A public function ends with __settle. */
int __put(struct __file* f, char* data, long size)
{
	if ((f->flags & O_ACCMODE) == O_RDONLY) return __fail(f, -EBADF);
	if (__unread(f) > 0) fseek(f, 0, SEEK_CUR);
	if (f->unwritten + size > BUFSIZ) {
		if (__drain(f) != 0) return EOF;
		if (size >= BUFSIZ) return __write_all(f, data, size);
	}
	memcpy(f->buffer + f->unwritten, data, size);
	f->unwritten = f->unwritten + size;
	return 0;
}

/* Returns result, or EOF if the call failed. */
long __settle(struct __file* f, int status, long result)
{
	if (f->immediate) status = status | __drain(f);
	if (status != 0) return EOF;
	return result;
}

int fputc(int c, struct __file* f) { return __settle(f, __put(f, &c, 1), c & 255); }
int putc(int c, struct __file* f) { return fputc(c, f); }
int putchar(int c) { return fputc(c, stdout); }
int fputs(char* text, struct __file* f) { return __settle(f, __put(f, text, strlen(text)), 1); }

int puts(char* text)
{
	if (__put(stdout, text, strlen(text)) != 0) return EOF;
	return fputc('\n', stdout);
}

size_t fwrite(char* data, long size, long count, struct __file* f)
{
	if (size == 0) return 0;
	if (__settle(f, __put(f, data, size * count), 0) != 0) return 0;
	return count;
}

void perror(char* prefix)
{
	if (prefix == NULL) prefix = "";
	if (prefix[0] == 0) fprintf(stderr, "%s\n", strerror(errno));
	else fprintf(stderr, "%s: %s\n", prefix, strerror(errno));
}
