void put(int word);
typedef int (*operation)(int, int);

int add(int a, int b) { return a + b; }
int twice(operation f, int x) { int once = f(x, x); return (*f)(once, x); }
int factorial(int n) { if (n < 2) return 1; return n * factorial(n - 1); }
void swap(int* a, int* b) { int held = *a; *a = *b; *b = held; }

int classify(int n)
{
	int result = 0;
	switch (n)
	{
	case -1: return 100;
	case 0:
	case 1: result += 1;
	case 'a': result += 2; break;
	default: result = 9;
	}
	return result;
}

int main()
{
	int i, j = 3, *p = &i;
	for (i = -1; i < 3; ++i) put(classify(i));
	put(twice(add, 7)); put(factorial(12));
	swap(p, &j); *p += 5; put(i); put(j);

	i = 0;
	while (1) { i++; if (i % 2 == 0) continue; else if (i > 7) break; put(i); }
	do { int i = j; put(i); j--; } while (j > 0);
	put(i);
again:
	i -= 4;
	if (i > 0) goto again;
	put(i);

	int squares[5];
	for (i = 0; i < 5; i++) squares[i] = i * i;
	squares[2]++; --squares[3]; squares[4] <<= 2;
	for (i = 0; i < 5; i++) put(squares[i]);

	i = -17;
	unsigned long u = 17;
	put(i / 5); put(i % 5); put(i >> 2); put(-i); put(~i); put(!i); put(i < 3); put(u / 5); put(~u >> 60);
	put(i != 0 && u != 0); put(i == 0 || u == 0); put((i & 12) | (u ^ 5));
	char* s = "xyz";
	put(*s++); put(*s);
}
