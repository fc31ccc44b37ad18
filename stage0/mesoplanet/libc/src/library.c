/* The whole library is one unit, linked in front of the program.
 *
 * It keeps to the part of M2-Planet's dialect that means the same as C. So it
 * indexes only char* and word-sized pointers, adds only to char*, gives && and
 * || only 0 or 1 and nothing that must be skipped, and has no local arrays.
 *
 * A program's extern declaration replaces a variable of the library with a
 * zeroed one, so no variable here has an initialiser. A program may also take
 * the POSIX names for itself, so the library never calls those. */

/* The compiler needs the members before stdio.h names the type. */
struct __file {
	struct __file* next;
	int fd;
	int flags;     /* as given to open */
	int immediate; /* each call writes its output before it returns */
	int at_end;
	int failed;
	int pushed_back; /* a byte from ungetc, or EOF */
	char* buffer;
	int read_at; /* the buffer holds unread input from read_at to read_end, */
	int read_end;
	int unwritten; /* or this much output */
};

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system.h>

#include <ctype.c>
#include <string.c>
#include <malloc.c>
#include <stdlib.c>
#include <stdio.c>
#include <printf.c>
#include <scanf.c>
#include <posix.c>
#include <process.c>

#ifdef __uefi__
#include <efi.h>
#include <uefi_text.c>
#include <uefi_console.c>
#include <uefi_path.c>
#include <uefi_file.c>
#include <uefi_start.c>
#else
#include <linux.c>
#endif
