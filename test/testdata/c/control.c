/* Statements. */
#include <stdio.h>

enum colour { RED, GREEN = 5, BLUE };

long ackermann(long m, long n)
{
	if (m == 0) return n + 1;
	else if (n == 0) return ackermann(m - 1, 1);
	return ackermann(m - 1, ackermann(m, n - 1));
}

char* describe(int n)
{
	switch (n) {
	case RED: return "red";
	case GREEN:
	case BLUE: return "cool";
	case 'x': return "a letter";
	default: return "other";
	}
}

int falls_through(int n)
{
	int sum = 0;
	switch (n) {
	case 3: sum += 100;
	case 2: sum += 10; break;
	case 1: sum += 1; break;
	}
	return sum;
}

int collatz(long n)
{
	int steps = 0;
again:
	if (n == 1) goto done;
	if (n % 2) n = 3 * n + 1;
	else n = n / 2;
	steps++;
	goto again;
done:
	return steps;
}

int main(void)
{
	int n = 0;
	for (int i = 0; i < 4; i++) {
		for (int j = 0; j < 9; ++j) {
			if (j == i) continue;
			if (j > 3) break;
			printf("%d%d ", i, j);
		}
		printf("-> %d\n", falls_through(i));
	}
	do {
		n += 7;
		if (n == 14) continue;
		printf("do %d\n", n);
	} while (n < 25);
	while (n > 0) {
		int inner = n % 10;
		n = n / 10;
		printf("digit %d\n", inner);
	}
	printf("%s %s %s %s %s\n", describe(0), describe(5), describe(6), describe('x'), describe(-1));
	printf("%ld %d\n", ackermann(2, 300), collatz(27));
}
