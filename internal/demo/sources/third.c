/* M2-Mesoplanet compiles this with its built-in C library.
 *
 *     third.efi FILE
 *
 * counts the lines of FILE, greets on the console and adds a line of its own. */

#include <stdio.h>
#include <stdlib.h>

int count_lines(FILE* file)
{
	int lines = 0;
	int c;
	for (c = fgetc(file); c != EOF; c = fgetc(file)) {
		if (c == '\n') lines++;
	}
	return lines;
}

int main(int argc, char** argv)
{
	FILE* book;
	int guests;
	if (argc != 2) {
		fputs("usage: third.efi FILE\n", stderr);
		return EXIT_FAILURE;
	}
	book = fopen(argv[1], "a+");
	if (book == NULL) {
		perror(argv[1]);
		return EXIT_FAILURE;
	}

	guests = count_lines(book);
	printf("Hello from C, after %d other programs\n", guests);
	fprintf(book, "C was here, as guest %d\n", guests + 1);
	if (fclose(book) != 0) {
		perror(argv[1]);
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
