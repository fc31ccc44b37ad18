/* The preprocessor. */
#include <assert.h>
#include <stdio.h>

#define LIMIT 3
#define TWICE(x) ((x) + (x))
#define TEXT(x) #x
#define VALUE_TEXT(x) TEXT(x)
#define GETTER(name) long get_ ## name(void) { return name; }
#define SAY(...) printf(__VA_ARGS__)
#define SWAP(a, b) \
	do { \
		long held = a; \
		a = b; \
		b = held; \
	} while (0)

long width = 80;
GETTER(width)

int main(void)
{
	long left = 1;
	long right = 2;
	SWAP(left,
	     right);
	SAY("%ld %ld %ld %d\n", left, right, get_width(), TWICE(TWICE(LIMIT)));
	SAY("%s %s %s\n", TEXT(LIMIT), VALUE_TEXT(LIMIT), TEXT(a  +  "b\n"));
	SAY("line %d of %s\n", __LINE__, __FILE__);
#if LIMIT * 2 + 1 == 7 && !defined(MISSING)
	puts("first");
	#ifdef LIMIT // indented, with a comment
	puts("nested");
	#endif
#elif 1
	puts("second");
#else
#error "not reached"
#endif
#undef LIMIT
#ifndef LIMIT
	puts("gone");
#endif
	assert(left == 2);
	return 0;
}
