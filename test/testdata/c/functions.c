/* Prototypes, pointers to functions, variable arguments and a deep stack. */
#include <stdarg.h>
#include <stdio.h>

typedef long (*operation)(long, long);

struct named {
	char* name;
	long (*run)(long, long);
};

int is_odd(int n);
int is_even(int n) { if (n == 0) return 1; return is_odd(n - 1); }
int is_odd(int n) { if (n == 0) return 0; return is_even(n - 1); }

static long add(long a, long b) { return a + b; }
static long multiply(long a, long b) { return a * b; }

long fold(operation run, long count, ...)
{
	va_list numbers;
	long result;
	long next;
	va_start(numbers, count);
	result = va_arg(numbers, long);
	while (count > 1) {
		next = va_arg(numbers, long);
		result = run(result, next);
		count--;
	}
	va_end(numbers);
	return result;
}

void report(char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	fputs("report: ", stdout);
	vprintf(format, arguments);
	va_end(arguments);
}

long digits(long a, long b, long c, long d, long e, long f, long g, long h)
{
	return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}

/* A program may take a name of POSIX for itself. */
long write(long n) { return n + 1; }

int main(void)
{
	struct named sum;
	struct named* entry = &sum;
	long one = 1;
	entry->name = "add";
	entry->run = add;
	report("%s %ld\n", entry->name, entry->run(2, 3));
	report("%ld %ld\n", fold(add, 3, one, one + 1, one + 2), fold(multiply, 3, one + 1, one + 2, one + 3));
	report("%ld %ld\n", digits(1, 2, 3, 4, 5, 6, 7, 8), write(1));
	report("%d\n", is_even(50001));
	return 0;
}
