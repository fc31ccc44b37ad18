/* Every flag with every conversion. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void* flags[] = {"", "-", "0", "+", " ", "#", "-0", "+0", "#0", "-+", "#-"};
void* sizes[] = {"", "1", "8", ".0", ".5", "8.5", "3.7"};

void row(char* format, long value)
{
	char* conversions = "diuxXo";
	char* whole = malloc(32);
	for (int i = 0; conversions[i] != 0; i++) {
		sprintf(whole, "[%sl%c]", format, conversions[i]);
		printf(whole, value);
	}
	free(whole);
}

int main(void)
{
	char* text = malloc(32);
	int count;
	for (int f = 0; f < 11; f++) {
		for (int s = 0; s < 7; s++) {
			sprintf(text, "%%%s%s", flags[f], sizes[s]);
			printf("%s ", text);
			row(text, 0);
			row(text, 171);
			row(text, -42);
			putchar('\n');
		}
	}
	printf("%ld %ld %lx\n", LONG_MIN, LONG_MAX, LONG_MIN);
	printf("%hhd %hhu %hd %hx %lld %zu %b %#b\n", 200, -1, 40000, -1, LONG_MAX, SIZE_MAX, 5, 6);
	printf("[%s][%8s][%-8s][%.2s][%8.2s][%.9s][%.0s]\n", "text", "text", "text", "text", "text", "text", "text");
	printf("[%c][%3c][%-3c][%%][%p][%p]\n", 'a', 'b', 'c', (char*)0, (char*)4096);
	printf("[%*d][%*d][%.*d][%.*s]\n", 5, 1, -5, 2, 3, 4, -1, "all");
	count = snprintf(text, 6, "%s-%d", "cut", 12345);
	printf("%d %s %d\n", count, text, snprintf(NULL, 0, "%100d", 1));
	printf(" %d\n", printf("UTF-8: \303\251 \342\202\254 %300s", "wide"));
	return 0;
}
