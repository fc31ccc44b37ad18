enum {
	__SYS_READ = 0,
	__SYS_WRITE = 1,
	__SYS_OPEN = 2,
	__SYS_CLOSE = 3,
	__SYS_LSEEK = 8,
	__SYS_MMAP = 9,
	__SYS_MUNMAP = 11,
	__SYS_IOCTL = 16,
	__SYS_GETCWD = 79,
	__SYS_CHDIR = 80,
	__SYS_RENAME = 82,
	__SYS_MKDIR = 83,
	__SYS_RMDIR = 84,
	__SYS_UNLINK = 87,
	__SYS_EXIT_GROUP = 231
};

#define PROT_READ_WRITE 3
#define MAP_PRIVATE_ANONYMOUS 0x22
#define TIOCGWINSZ 0x5413

long __syscall(int number, ...);

long __sys_open(char* path, int flags, int mode) { return __syscall(__SYS_OPEN, path, flags, mode); }
long __sys_close(int fd) { return __syscall(__SYS_CLOSE, fd); }
long __sys_read(int fd, char* data, long size) { return __syscall(__SYS_READ, fd, data, size); }
long __sys_write(int fd, char* data, long size) { return __syscall(__SYS_WRITE, fd, data, size); }
long __sys_seek(int fd, long offset, int whence) { return __syscall(__SYS_LSEEK, fd, offset, whence); }
long __sys_unlink(char* path) { return __syscall(__SYS_UNLINK, path); }
long __sys_rmdir(char* path) { return __syscall(__SYS_RMDIR, path); }
long __sys_mkdir(char* path, int mode) { return __syscall(__SYS_MKDIR, path, mode); }
long __sys_rename(char* from, char* to) { return __syscall(__SYS_RENAME, from, to); }
long __sys_chdir(char* path) { return __syscall(__SYS_CHDIR, path); }
long __sys_getcwd(char* path, long size) { return __syscall(__SYS_GETCWD, path, size); }
void __sys_exit(int status) { __syscall(__SYS_EXIT_GROUP, status); }
void __sys_give_pages(void* pages, long count) { __syscall(__SYS_MUNMAP, pages, count * PAGE_SIZE); }

int __sys_is_console(int fd)
{
	long window_size;
	return __syscall(__SYS_IOCTL, fd, TIOCGWINSZ, &window_size) == 0;
}

char* __sys_take_pages(long count)
{
	long address = __syscall(__SYS_MMAP, NULL, count * PAGE_SIZE, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
	if (address < 0) return NULL;
	return address;
}

/* The stack holds argc, argv with its NULL, and then the variables. */
void __linux_start(long* stack)
{
	char* bytes = stack;
	int argc = stack[0];
	__environment = bytes + (argc + 2) * sizeof(char*);
	__run(argc, bytes + sizeof(char*));
}
