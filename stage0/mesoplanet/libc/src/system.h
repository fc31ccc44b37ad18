/* What a back end provides. As in Linux, a failure is a negative errno. */

#define PAGE_SIZE 4096

long __sys_open(char* path, int flags, int mode);
long __sys_close(int fd);
long __sys_read(int fd, char* data, long size);
long __sys_write(int fd, char* data, long size);
long __sys_seek(int fd, long offset, int whence);
long __sys_unlink(char* path);
long __sys_rmdir(char* path);
long __sys_mkdir(char* path, int mode);
long __sys_rename(char* from, char* to);
long __sys_chdir(char* path);
long __sys_getcwd(char* path, long size);
int __sys_is_console(int fd);
void __sys_exit(int status);

/* Returns NULL if the pages cannot be had. */
char* __sys_take_pages(long count);
void __sys_give_pages(void* pages, long count);

/* Turns a back end's result into that of a C function. */
long __checked(long result)
{
	if (result >= 0) return result;
	errno = -result;
	return -1;
}
