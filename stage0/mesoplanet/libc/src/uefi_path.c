/* The firmware has no working directory. Shells publish theirs in the variable
 * "cwd", and stage0 adds "root", which stands before every absolute path. */

#define LOADED_IMAGE_GUID "\xA1\x31\x1B\x5B\x62\x95\xD2\x11\x8E\x3F\x00\xA0\xC9\x69\x72\x3B"
#define FILE_SYSTEM_GUID "\x22\x5B\x4E\x96\x59\x64\xD2\x11\x8E\x39\x00\xA0\xC9\x69\x72\x3B"
#define SHELL_GUID "\x08\xD0\x02\x63\x9B\x7F\x30\x4F\x87\xAC\x60\xC9\xFE\xF5\xDA\x4E"

/* The start of the Shell protocol. */
struct __shell {
	void* execute;
	void* get_env;
	void* set_env;
	void* get_alias;
	void* set_alias;
	void* get_help_text;
	void* get_device_path_from_map;
};

/* A place on a volume. It is one block from malloc. */
struct __place {
	void* device;
	char* path; /* "/a/b", or "" for the root */
};

struct efi_loaded_image* __self;
struct __place* __cwd;
struct __place* __root;

void* efi_protocol(void* handle, char* guid)
{
	void* protocol;
	if (efi_call(efi_system->boot_services->handle_protocol, handle, guid, &protocol) != EFI_SUCCESS) return NULL;
	return protocol;
}

/* The length of a leading "fs0:", or 0. */
long __volume_length(char* path)
{
	long length = strcspn(path, ":/\\");
	if (path[length] == ':') return length + 1;
	return 0;
}

/* Returns the device of the volume that a path starts with, or NULL. Only a
 * UEFI Shell that started this program can tell. */
void* __named_device(char* path)
{
	struct __shell* shell = efi_protocol(__self->parent_handle, SHELL_GUID);
	void* device = NULL;
	void* device_path;
	char* name;
	if ((shell == NULL) || (__volume_length(path) == 0)) return NULL;
	name = efi_from_utf8(path);
	if (name == NULL) return NULL;
	__set_unit(name, __volume_length(path), 0);
	device_path = efi_call(shell->get_device_path_from_map, name);
	free(name);
	if (device_path == NULL) return NULL;
	if (efi_call(efi_system->boot_services->locate_device_path, FILE_SYSTEM_GUID, &device_path, &device) != EFI_SUCCESS) return NULL;
	return device;
}

/* Follows the elements of path from start, which is already clean. */
struct __place* __new_place(void* device, char* start, char* path)
{
	char* memory = malloc(sizeof(struct __place) + strlen(start) + strlen(path) + 2);
	struct __place* place = memory;
	char* last;
	long length;
	if (place == NULL) return NULL;
	place->device = device;
	place->path = strcpy(memory + sizeof(struct __place), start);
	while (path[0] != 0) {
		length = strcspn(path, "/\\");
		if ((length > 2) || (strspn(path, ".") < length)) {
			strncat(strcat(place->path, "/"), path, length);
		} else if (length == 2) {
			last = strrchr(place->path, '/');
			if (last != NULL) last[0] = 0;
		}
		path = path + length + strspn(path + length, "/\\");
	}
	return place;
}

/* Returns NULL, with errno set, if there can be no such place. */
struct __place* __resolve(char* path)
{
	void* device;
	if (path[0] == 0) {
		errno = ENOENT;
		return NULL;
	}
	if (__is_one_of(path[0], "/\\")) return __new_place(__cwd->device, __root->path, path);
	if (__volume_length(path) == 0) return __new_place(__cwd->device, __cwd->path, path);
	device = __named_device(path);
	if (device != NULL) return __new_place(device, "", path + __volume_length(path));
	errno = ENODEV;
	return NULL;
}

struct __place* __place_in_variable(char* name)
{
	char* path = getenv(name);
	void* device;
	if (path == NULL) path = "";
	device = __named_device(path);
	if (device == NULL) device = __self->device_handle;
	return __needed(__new_place(device, "", path + __volume_length(path)));
}

/* Returns the path as the file protocol takes it, from malloc. */
char* __firmware_path(struct __place* place)
{
	char* path = place->path;
	char* wide;
	long i;
	if (path[0] == 0) path = "/";
	wide = efi_from_utf8(path);
	if (wide == NULL) return NULL;
	for (i = 0; __unit(wide, i) != 0; i = i + 1) {
		if (__unit(wide, i) == '/') __set_unit(wide, i, '\\');
	}
	return wide;
}

long __sys_getcwd(char* path, long size)
{
	char* cwd = __cwd->path;
	long root_length = strlen(__root->path);
	if (strncmp(cwd, __root->path, root_length) == 0) {
		if (strchr("/", cwd[root_length]) != NULL) cwd = cwd + root_length;
	}
	if (cwd[0] == 0) cwd = "/";
	if (strlen(cwd) >= size) return -ERANGE;
	strcpy(path, cwd);
	return 0;
}
