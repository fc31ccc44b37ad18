/* Files and directories, through stdio and through descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGE 1500000

void show(char* path)
{
	FILE* f = fopen(path, "r");
	char* line = malloc(8);
	printf("%s: ", path);
	if (f == NULL) {
		puts(strerror(errno));
		return;
	}
	while (fgets(line, 8, f) != NULL) printf("<%s>", line);
	printf(" %d %d\n", feof(f) != 0, ferror(f) != 0);
	fclose(f);
}

void store(char* path, char* mode, char* text)
{
	FILE* f = fopen(path, mode);
	if (f == NULL) {
		printf("%s %s: %s\n", path, mode, strerror(errno));
		return;
	}
	fputs(text, f);
	fclose(f);
	show(path);
}

void outcome(char* what, int result)
{
	if (result == 0) printf("%s: done\n", what);
	else printf("%s: %s\n", what, strerror(errno));
}

void positions(void)
{
	FILE* f = fopen("note", "w+");
	fprintf(f, "0123456789");
	printf("%ld ", ftell(f));
	fseek(f, 2, SEEK_SET);
	putchar(fgetc(f));
	ungetc('x', f);
	printf(" %ld ", ftell(f));
	putchar(getc(f));
	fseek(f, 2, SEEK_CUR);
	fputc('_', f);
	fseek(f, -1, SEEK_END);
	putchar(fgetc(f));
	printf(" %d", fgetc(f));
	fseek(f, 20, SEEK_SET);
	printf(" %d", fgetc(f));
	printf(" %d %d\n", ferror(f) != 0, fseek(f, -1, SEEK_SET));
	fclose(f);
	show("note");

	f = fopen("note", "r");
	printf("%d ", fputc('x', f));
	printf("%d\n", ferror(f) != 0);
	fclose(f);
}

void large(void)
{
	char* out = malloc(LARGE);
	char* in = calloc(LARGE, 1);
	FILE* f = fopen("large", "wb");
	long done;
	for (done = 0; done < LARGE; done += 500) memset(out + done, done / 7, 500);
	done = fwrite(out, 1, 10, f);
	printf("%ld ", done + fwrite(out + 10, 10, LARGE / 10 - 1, f));
	fclose(f);
	f = fopen("large", "rb");
	done = fread(in, 1, 3, f);
	done += fread(in + done, 1, LARGE - 100, f);
	printf("%ld %zu ", done, fread(in + done, 10, 50, f));
	printf("%d %d\n", feof(f) != 0, memcmp(in, out, LARGE - 7));
	fclose(f);
	remove("large");
}

void descriptors(void)
{
	char* text = calloc(8, 1);
	int fd = open("raw", O_RDWR | O_CREAT, 0644);
	printf("%ld ", write(fd, "abcdef", 6));
	printf("%ld ", lseek(fd, -4, SEEK_CUR));
	printf("%ld ", read(fd, text, 7));
	puts(text);
	outcome("close", close(fd));
	outcome("close again", close(fd));
	outcome("unlink", unlink("raw"));
}

int main(void)
{
	char* start = getcwd(malloc(1000), 1000);
	char* inside = malloc(1000);
	outcome("mkdir", mkdir("files.tmp", 0755));
	outcome("mkdir again", mkdir("files.tmp", 0755));
	outcome("chdir", chdir("files.tmp"));
	puts(strrchr(getcwd(inside, 1000), '/'));
	printf("%d\n", getcwd(inside, 3) == NULL);

	show("note");
	store("note", "w", "a long first line\nand no end");
	store("note", "w", "short\n");
	store("note", "a", "more\n");
	store("./note", "r+", "S");
	store("note", "wx", "never");
	store("missing/note", "w", "never");
	store("caf\303\251 au lait", "w", "name");
	positions();
	large();
	descriptors();

	outcome("rename", rename("note", "../files.tmp/moved"));
	show("note");
	show("moved");
	outcome("chdir to a file", chdir("moved"));
	outcome("chdir back", chdir(start));
	outcome("remove full", remove("files.tmp"));
	outcome("remove", remove("files.tmp/moved"));
	outcome("remove again", remove("files.tmp/moved"));
	outcome("remove", remove("files.tmp/caf\303\251 au lait"));
	outcome("remove empty", remove("files.tmp"));
	return 0;
}
