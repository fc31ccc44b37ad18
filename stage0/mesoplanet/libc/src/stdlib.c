long labs(long n)
{
	if (n < 0) return -n;
	return n;
}

int abs(int n) { return labs(n); }

/* Converts for both strtol and strtoul. */
long __parse_integer(char* text, char** end, unsigned base, int is_signed)
{
	char* at = text + strspn(text, " \t\n\v\f\r");
	int negative = at[0] == '-';
	unsigned limit = ULONG_MAX;
	unsigned value = 0;
	unsigned digit;
	int overflowed = 0;
	if (end != NULL) end[0] = text;
	if ((base == 1) || (base > 36)) {
		errno = EINVAL;
		return 0;
	}
	if (is_signed) limit = LONG_MAX + negative;

	if (__is_one_of(at[0], "+-")) at = at + 1;
	if ((at[0] == '0') && ((base == 0) || (base == 16))) {
		if (base == 0) base = 8;
		if (tolower(at[1]) == 'x') {
			if (isxdigit(at[2])) {
				base = 16;
				at = at + 2;
			}
		}
	}
	if (base == 0) base = 10;

	for (digit = __digit_value(at[0]); digit < base; digit = __digit_value(at[0])) {
		if (value > (limit - digit) / base) overflowed = 1;
		value = value * base + digit;
		at = at + 1;
		if (end != NULL) end[0] = at;
	}
	if (overflowed) {
		errno = ERANGE;
		return limit;
	}
	if (negative) return -value;
	return value;
}

long strtol(char* text, char** end, int base) { return __parse_integer(text, end, base, 1); }
unsigned long strtoul(char* text, char** end, int base) { return __parse_integer(text, end, base, 0); }
long atol(char* text) { return strtol(text, NULL, 10); }
int atoi(char* text) { return strtol(text, NULL, 10); }

/* The state is one less than the seed, so that it starts as after srand(1). */
unsigned __random_state;

void srand(unsigned seed) { __random_state = seed - 1; }

/* A linear congruential generator with Knuth's multiplier. */
int rand(void)
{
	unsigned multiplier = 0x5851F42D;
	multiplier = (multiplier << 32) | 0x4C957F2D;
	__random_state = __random_state * multiplier + 0x14057B7F;
	return (__random_state >> 33) & RAND_MAX;
}

void __swap(char* a, char* b, long size)
{
	long i;
	int held;
	for (i = 0; i < size; i = i + 1) {
		held = a[i];
		a[i] = b[i];
		b[i] = held;
	}
}

void __sift_down(char* items, long parent, long count, long size, FUNCTION compare)
{
	long child;
	int order;
	for (child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
		if (child + 1 < count) {
			order = compare(items + child * size, items + (child + 1) * size);
			if (order < 0) child = child + 1;
		}
		order = compare(items + parent * size, items + child * size);
		if (order >= 0) return;
		__swap(items + parent * size, items + child * size, size);
		parent = child;
	}
}

/* A heap sort: it needs no memory, and no input makes it slow. */
void qsort(char* items, long count, long size, FUNCTION compare)
{
	long i;
	for (i = count / 2 - 1; i >= 0; i = i - 1) __sift_down(items, i, count, size, compare);
	for (i = count - 1; i > 0; i = i - 1) {
		__swap(items, items + i * size, size);
		__sift_down(items, 0, i, size, compare);
	}
}

void* bsearch(void* key, char* items, long count, long size, FUNCTION compare)
{
	char* middle;
	int order;
	while (count > 0) {
		middle = items + count / 2 * size;
		order = compare(key, middle);
		if (order == 0) return middle;
		if (order > 0) {
			items = middle + size;
			count = count - 1;
		}
		count = count / 2;
	}
	return NULL;
}
