/* Conversions, sorting and searching. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void convert(char* text, int base)
{
	char* end;
	long value;
	errno = 0;
	value = strtol(text, &end, base);
	printf("'%s' %d: %ld '%s' %d", text, base, value, end, errno == ERANGE);
	errno = 0;
	value = strtoul(text, &end, base);
	printf(", %lu '%s' %d\n", value, end, errno == ERANGE);
}

int by_value(const void* a, const void* b)
{
	const long* x = a;
	const long* y = b;
	return (x[0] > y[0]) - (x[0] < y[0]);
}

int by_bytes(const void* a, const void* b) { return memcmp(a, b, 3); }

int main(void)
{
	long* numbers = malloc(200 * sizeof(long));
	char* triples = strdup("onetwosixten");
	long found = 0;
	long key;
	int first;
	for (int base = 0; base <= 16; base += 8) {
		convert(" \t-17x", base);
		convert("0x1F", base);
		convert("0xg", base);
		convert("+019", base);
		convert("-", base);
		convert("", base);
	}
	convert("zz", 36);
	convert("9223372036854775807", 10);
	convert("9223372036854775808", 10);
	convert("-9223372036854775808", 10);
	convert("-9223372036854775809", 10);
	convert("18446744073709551615", 10);
	convert("18446744073709551616", 10);
	printf("%d %ld %d %ld\n", atoi(" 42x"), atol("-7"), abs(-3), labs(4));

	for (long count = 0; count <= 200; count = 2 * count + 1) {
		for (long i = 0; i < count; i++) numbers[i] = (i * 7919 + 13) % 101 - 50;
		qsort(numbers, count, sizeof(long), by_value);
		for (long i = 0; i < count; i++) printf("%ld ", numbers[i]);
		for (key = -52; key < 53; key++) found += bsearch(&key, numbers, count, sizeof(long), by_value) != NULL;
		printf("(%ld)\n", found);
	}
	qsort(triples, 4, 3, by_bytes);
	puts(triples);

	first = rand();
	found = 0;
	for (key = 0; key < 1000; key++) found |= 1 << rand() % 10;
	srand(1);
	printf("%lx %d\n", found, rand() == first);
	return 0;
}
