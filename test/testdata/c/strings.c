/* string.h and ctype.h. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void* samples[] = {"", "a", "abc", "abd", "abcabc", "bc", "\351"};

int sign(int n) { return (n > 0) - (n < 0); }

long offset(char* found, char* text)
{
	if (found == NULL) return -1;
	return found - text;
}

void compare(char* a, char* b)
{
	printf("%d %d %d", sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(memcmp(a, b, 1)));
	printf(" %ld %ld %zu %zu", offset(strstr(a, b), a), offset(strpbrk(a, b), a), strspn(a, b), strcspn(a, b));
	printf(" %ld %ld %ld", offset(strchr(a, b[0]), a), offset(strrchr(a, b[0]), a), offset(memchr(a, b[0], strlen(a)), a));
	printf(" %zu\n", strnlen(a, strlen(b)));
}

void classify(int c)
{
	printf("%d%d%d%d", isalnum(c) != 0, isalpha(c) != 0, isblank(c) != 0, iscntrl(c) != 0);
	printf("%d%d%d%d", isdigit(c) != 0, isgraph(c) != 0, islower(c) != 0, isprint(c) != 0);
	printf("%d%d%d%d", ispunct(c) != 0, isspace(c) != 0, isupper(c) != 0, isxdigit(c) != 0);
	printf(" %d %d\n", tolower(c), toupper(c));
}

int main(void)
{
	char* text = malloc(40);
	char* word;
	int i;
	for (i = 0; i < 49; i++) compare(samples[i / 7], samples[i % 7]);
	for (i = EOF; i < 130; i++) classify(i);

	puts(strncat(strcat(strcpy(text, "one"), ", two"), ", three", 4));
	memset(text, 'x', 8);
	strncpy(text, "ab", 4);
	for (i = 0; i < 6; i++) printf("%d ", text[i]);
	puts(strncpy(strcpy(text, "......"), "abcdef", 3));
	strcpy(text, "0123456789");
	memmove(text + 2, text, 5);
	puts(text);
	memmove(text, text + 3, 5);
	puts(memcpy(text, "AB", 2));
	for (word = strtok(strdup(",, a,b  c,"), ", "); word != NULL; word = strtok(NULL, ", ")) printf("<%s>", word);
	printf(" %d\n", strtok(NULL, ",") == NULL);
	return 0;
}
