/* Prints its arguments, and leaves memory and a file for the library to release. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
	for (int i = 0; i < argc; i++) printf("<%s>", argv[i]);
	putchar('\n');
	malloc(100);
	malloc(3000000);
	fopen("echo.efi", "r");
	return argc;
}
