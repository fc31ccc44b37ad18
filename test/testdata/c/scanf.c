#include <stdio.h>
#include <stdlib.h>

void numbers(char* text, char* format)
{
	long a = -1;
	long b = -1;
	int result = sscanf(text, format, &a, &b);
	printf("%s | %s: %d %ld %ld\n", text, format, result, a, b);
}

void words(char* text, char* format)
{
	char* a = calloc(32, 1);
	char* b = calloc(32, 1);
	int result = sscanf(text, format, a, b);
	printf("%s | %s: %d <%s> <%s>\n", text, format, result, a, b);
}

int main(void)
{
	long a;
	long b;
	FILE* f = fopen("scanf.tmp", "w+");
	numbers("12 -34", "%ld%ld");
	numbers("  +5,6", "%ld,%lu");
	numbers("5 ,6", "%ld,%ld");
	numbers("0x1F 017", "%li %li");
	numbers("ff 17", "%lx %lo");
	numbers("12345", "%2ld%ld");
	numbers("1 2 3", "%ld %*d %ld");
	numbers("50% 7", "%ld%% %ld");
	numbers("abc 9", "abc%ln %ld");
	numbers("x", "%ld");
	numbers("-", "%ld");
	numbers("", "%ld");
	numbers("  ", "%ld");
	numbers("7", "%ld %ld");
	words(" one  two three", "%s%s");
	words("abcdef", "%3s%2c");
	words(" a", "%c%c");
	words("key=some value", "%[^=]=%[a-z ]");
	words("]-x", "%[]-]%s");
	words("123", "%[a-z]");

	fputs("1 2\n30 40\nend\n", f);
	rewind(f);
	while (fscanf(f, "%ld %ld", &a, &b) == 2) printf("%ld\n", a + b);
	printf("%c\n", fgetc(f));
	fclose(f);
	return remove("scanf.tmp");
}
