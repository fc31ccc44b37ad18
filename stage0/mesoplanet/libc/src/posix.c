int open(char* path, int flags, int mode) { return __checked(__sys_open(path, flags, mode)); }
int close(int fd) { return __checked(__sys_close(fd)); }
ssize_t read(int fd, void* data, size_t size) { return __checked(__sys_read(fd, data, size)); }
ssize_t write(int fd, void* data, size_t size) { return __checked(__sys_write(fd, data, size)); }
off_t lseek(int fd, off_t offset, int whence) { return __checked(__sys_seek(fd, offset, whence)); }
int unlink(char* path) { return __checked(__sys_unlink(path)); }
int mkdir(char* path, mode_t mode) { return __checked(__sys_mkdir(path, mode)); }
int rmdir(char* path) { return __checked(__sys_rmdir(path)); }
int chdir(char* path) { return __checked(__sys_chdir(path)); }

char* getcwd(char* path, size_t size)
{
	if (__checked(__sys_getcwd(path, size)) == -1) return NULL;
	return path;
}
