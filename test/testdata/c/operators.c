/* Operators, on operands of both signs. */
#include <stdio.h>

void binary(long a, long b)
{
	printf("%ld %ld: %ld %ld %ld %ld %ld", a, b, a + b, a - b, a * b, a / b, a % b);
	printf(" %ld %ld %ld %ld %ld", a & b, a | b, a ^ b, a << 3, a >> 2);
	printf(" %d%d%d%d%d%d", a < b, a <= b, a > b, a >= b, a == b, a != b);
	printf(" %d%d %ld %ld %d\n", (a > 0) && (b > 0), (a > 0) || (b > 0), -a, ~a, !a);
}

void without_sign(unsigned long a, unsigned long b)
{
	printf("%lu %lu %lu %lu %lu", a * b, a / b, a % b, a >> 60, a << 60);
	printf(" %d%d%d%d\n", a < b, a <= b, a > b, a >= b);
}

void compound(long a)
{
	a += 1000; printf("%ld", a);
	a -= 7; printf(" %ld", a);
	a *= -3; printf(" %ld", a);
	a /= 5; printf(" %ld", a);
	a %= 97; printf(" %ld", a);
	a <<= 4; printf(" %ld", a);
	a >>= 1; printf(" %ld", a);
	a &= 0xFF0; printf(" %ld", a);
	a |= 0b101; printf(" %ld", a);
	a ^= 0777; printf(" %ld\n", a);
}

int main(void)
{
	long a;
	long b;
	for (a = -13; a <= 13; a += 13) {
		for (b = -13; b <= 13; b += 9) binary(a, b);
		compound(a);
	}
	without_sign(-2, 7);
	without_sign(7, -2);
	a = b = 5;
	printf("%ld ", a++);
	printf("%ld ", ++a);
	printf("%ld ", b--);
	printf("%ld\n", --b);
	printf("%d %d\n", 2 + 3 * 4 - 10 / 2 % 3, 100 - 10 - 1);
	printf("%d %d %d %d %d\n", 'a', '\n', '\\', '\x41', '\101');
	return 0;
}
