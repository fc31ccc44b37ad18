#define FILE_INFO_GUID "\x92\x6E\x57\x09\x3F\x6D\xD2\x11\x8E\x39\x00\xA0\xC9\x69\x72\x3B"

#define MODE_READ 1
#define MODE_READ_WRITE 3
#define MODE_CREATE (((long)1 << 63) | MODE_READ_WRITE)
#define ATTRIBUTE_DIRECTORY 0x10

#define MAX_DESCRIPTORS 256
#define NAME_UNITS 260

/* Some firmware fails a larger read, and then every later one. */
#define LARGEST_TRANSFER 0x100000

struct __file_info {
	long size;
	long file_size;
	long physical_size;
	char times[48];
	long attribute;
	uint16_t name[NAME_UNITS];
};

struct __descriptor {
	struct efi_file* file; /* NULL for the console */
	int flags;
};

long __descriptors[MAX_DESCRIPTORS];

long __failure(long status)
{
	if (status == EFI_SUCCESS) return 0;
	if (status == EFI_NOT_FOUND) return -ENOENT;
	if (status == EFI_ACCESS_DENIED) return -EACCES;
	if (status == EFI_WRITE_PROTECTED) return -EROFS;
	if (status == EFI_VOLUME_FULL) return -ENOSPC;
	if (status == EFI_OUT_OF_RESOURCES) return -ENOMEM;
	if (status == EFI_INVALID_PARAMETER) return -EINVAL;
	return -EIO;
}

void __close_file(struct efi_file* file) { efi_call(file->close, file); }

long __get_info(struct efi_file* file, struct __file_info* info)
{
	long size = sizeof(struct __file_info);
	return __failure(efi_call(file->get_info, file, FILE_INFO_GUID, &size, info));
}

/* Zeroed times stay as they are, whereas the firmware may refuse those that it gave. */
long __set_info(struct efi_file* file, struct __file_info* info)
{
	memset(info->times, 0, 48);
	return __failure(efi_call(file->set_info, file, FILE_INFO_GUID, info->size, info));
}

/* Returns an open file and fills in info, or returns a negative errno. */
long __open_place(struct __place* place, long mode, long attribute, struct __file_info* info)
{
	struct efi_file_system* volume = efi_protocol(place->device, FILE_SYSTEM_GUID);
	struct efi_file* root;
	struct efi_file* file;
	char* name;
	long result;
	if (volume == NULL) return -ENODEV;
	result = __failure(efi_call(volume->open_volume, volume, &root));
	if (result < 0) return result;
	name = __firmware_path(place);
	result = -ENOMEM;
	if (name != NULL) result = __failure(efi_call(root->open, root, &file, name, mode, attribute));
	free(name);
	__close_file(root);
	if (result < 0) return result;
	result = __get_info(file, info);
	if (result == 0) return file;
	__close_file(file);
	return result;
}

long __open_path(char* path, long mode, long attribute, struct __file_info* info)
{
	struct __place* place = __resolve(path);
	long result;
	if (place == NULL) return -errno;
	result = __open_place(place, mode, attribute, info);
	free(place);
	return result;
}

int __exists(char* path)
{
	struct __file_info info;
	long file = __open_path(path, MODE_READ, 0, &info);
	if (file >= 0) __close_file(file);
	return file >= 0;
}

int __is_directory(struct __file_info* info) { return (info->attribute & ATTRIBUTE_DIRECTORY) != 0; }

long __new_descriptor(struct efi_file* file, int flags)
{
	struct __descriptor* d;
	int fd;
	for (fd = 0; fd < MAX_DESCRIPTORS; fd = fd + 1) {
		if (__descriptors[fd] == NULL) {
			d = malloc(sizeof(struct __descriptor));
			if (d == NULL) return -ENOMEM;
			d->file = file;
			d->flags = flags;
			__descriptors[fd] = d;
			return fd;
		}
	}
	return -EMFILE;
}

struct __descriptor* __descriptor_of(unsigned fd)
{
	if (fd >= MAX_DESCRIPTORS) return NULL;
	return __descriptors[fd];
}

long __sys_open(char* path, int flags, int permissions)
{
	struct __file_info storage;
	struct __file_info* info = &storage;
	int writes = (flags & O_ACCMODE) != O_RDONLY;
	long mode = MODE_READ;
	long file;
	long result = 0;
	if (writes) mode = MODE_READ_WRITE;
	if (flags & O_CREAT) {
		mode = MODE_CREATE;
		if (flags & O_EXCL) {
			if (__exists(path)) return -EEXIST;
		}
	}
	file = __open_path(path, mode, 0, info);
	if (file < 0) return file;

	if (__is_directory(info)) {
		result = -EISDIR;
	} else if (writes && ((flags & O_TRUNC) != 0) && (info->file_size > 0)) {
		info->file_size = 0;
		result = __set_info(file, info);
	}
	if (result == 0) result = __new_descriptor(file, flags);
	if (result < 0) __close_file(file);
	return result;
}

long __sys_close(int fd)
{
	struct __descriptor* d = __descriptor_of(fd);
	long result = 0;
	if (d == NULL) return -EBADF;
	if (d->file != NULL) {
		/* Close would also flush, but cannot report a failure. */
		if ((d->flags & O_ACCMODE) != O_RDONLY) result = __failure(efi_call(d->file->flush, d->file));
		__close_file(d->file);
	}
	free(d);
	__descriptors[fd] = NULL;
	return result;
}

int __sys_is_console(int fd)
{
	struct __descriptor* d = __descriptor_of(fd);
	return d->file == NULL;
}

long __sys_seek(int fd, long offset, int whence)
{
	struct __descriptor* d = __descriptor_of(fd);
	struct __file_info storage;
	struct __file_info* info = &storage;
	long origin = 0;
	long result = 0;
	if (d == NULL) return -EBADF;
	if (d->file == NULL) return -ESPIPE;
	if (whence == SEEK_CUR) {
		result = __failure(efi_call(d->file->get_position, d->file, &origin));
	} else if (whence == SEEK_END) {
		result = __get_info(d->file, info);
		origin = info->file_size;
	} else if (whence != SEEK_SET) {
		return -EINVAL;
	}
	if (result < 0) return result;
	if (origin + offset < 0) return -EINVAL;
	result = __failure(efi_call(d->file->set_position, d->file, origin + offset));
	if (result < 0) return result;
	return origin + offset;
}

long __transfer(void* function, struct efi_file* file, char* data, long size)
{
	long done = 0;
	long part = 1;
	long result;
	while ((done < size) && (part > 0)) {
		part = __least(size - done, LARGEST_TRANSFER);
		result = __failure(efi_call(function, file, &part, data + done));
		if (result < 0) return result;
		done = done + part;
	}
	return done;
}

/* The firmware takes reading from beyond the end for a fault of the device. */
int __is_past_end(int fd)
{
	long position = __sys_seek(fd, 0, SEEK_CUR);
	long size = __sys_seek(fd, 0, SEEK_END);
	__sys_seek(fd, position, SEEK_SET);
	return (size >= 0) && (position > size);
}

long __sys_read(int fd, char* data, long size)
{
	struct __descriptor* d = __descriptor_of(fd);
	if (d == NULL) return -EBADF;
	if ((d->flags & O_ACCMODE) == O_WRONLY) return -EBADF;
	if (d->file == NULL) return __console_read(data, size);
	size = __transfer(d->file->read, d->file, data, size);
	if (size == -EIO) {
		if (__is_past_end(fd)) return 0;
	}
	return size;
}

long __sys_write(int fd, char* data, long size)
{
	struct __descriptor* d = __descriptor_of(fd);
	long end;
	if (d == NULL) return -EBADF;
	if ((d->flags & O_ACCMODE) == O_RDONLY) return -EBADF;
	if (d->file == NULL) return __console_write(data, size);
	if (d->flags & O_APPEND) {
		end = __sys_seek(fd, 0, SEEK_END);
		if (end < 0) return end;
	}
	return __transfer(d->file->write, d->file, data, size);
}

long __delete(char* path, int is_directory)
{
	struct __file_info info;
	long result = __open_path(path, MODE_READ_WRITE, 0, &info);
	struct efi_file* file = result;
	if (result < 0) return result;
	if (__is_directory(&info) != is_directory) {
		__close_file(file);
		if (is_directory) return -ENOTDIR;
		return -EISDIR;
	}
	/* Delete closes the file, and does not say why it failed. */
	if (efi_call(file->delete, file) == EFI_SUCCESS) return 0;
	if (is_directory) return -ENOTEMPTY;
	return -EACCES;
}

long __sys_unlink(char* path) { return __delete(path, 0); }
long __sys_rmdir(char* path) { return __delete(path, 1); }

long __sys_mkdir(char* path, int permissions)
{
	struct __file_info info;
	long file;
	if (__exists(path)) return -EEXIST;
	file = __open_path(path, MODE_CREATE, ATTRIBUTE_DIRECTORY, &info);
	if (file < 0) return file;
	__close_file(file);
	return 0;
}

long __move(struct __place* from, struct __place* to)
{
	struct __file_info storage;
	struct __file_info* info = &storage;
	char* name = __firmware_path(to);
	long length = 0;
	long file;
	long result;
	if (name == NULL) return -ENOMEM;
	while (__unit(name, length) != 0) length = length + 1;
	file = -EINVAL;
	if (length < NAME_UNITS) file = __open_place(from, MODE_READ_WRITE, 0, info);
	result = file;
	if (file >= 0) {
		memcpy(info->name, name, 2 * (length + 1));
		info->size = sizeof(struct __file_info) - 2 * (NAME_UNITS - length - 1);
		result = __set_info(file, info);
		__close_file(file);
	}
	free(name);
	return result;
}

/* FAT cannot replace a file in one step, so a file in the way is an error. */
long __sys_rename(char* old_path, char* new_path)
{
	struct __place* from = __resolve(old_path);
	struct __place* to = __resolve(new_path);
	long result;
	if ((from == NULL) || (to == NULL)) result = -errno;
	else if (from->device != to->device) result = -EXDEV;
	else if (__exists(new_path)) result = -EEXIST;
	else result = __move(from, to);
	free(from);
	free(to);
	return result;
}

long __sys_chdir(char* path)
{
	struct __file_info info;
	struct __place* place = __resolve(path);
	long result;
	if (place == NULL) return -errno;
	result = __open_place(place, MODE_READ, 0, &info);
	if (result >= 0) {
		__close_file(result);
		if (__is_directory(&info)) {
			free(__cwd);
			__cwd = place;
			return 0;
		}
		result = -ENOTDIR;
	}
	free(place);
	return result;
}
