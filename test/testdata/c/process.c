/* Arguments, variables, and the way out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE* left_open;

void first(void) { puts("registered first"); }
void late(void) { puts("registered while exiting"); }

void second(void)
{
	puts("registered second");
	atexit(late);
}

void leave(int depth)
{
	if (depth == 0) exit(EXIT_SUCCESS);
	leave(depth - 1);
}

int main(int argc, char** argv, char** envp)
{
	int i;
	for (i = 1; i < argc; i++) printf("<%s>\n", argv[i]);
	printf("%d %s %d\n", argv[argc] == NULL, getenv("GREETING"), getenv("GREET") == NULL);
	for (i = 0; envp[i] != NULL; i++) {
		if (strncmp(envp[i], "GREETING=", 9) == 0) puts(envp[i]);
	}
	left_open = fopen("left-open.txt", "w");
	fputs("flushed at exit\n", left_open);
	atexit(first);
	atexit(second);
	leave(10);
	return 1;
}
