#define MINUS(a, b) (a - b)
int main()
{
	int a = 10, b = 7;
	if (MINUS(b, 1) != 0) return 1; /* WARN macro-argument */
	return MINUS(a, b) != 3;
}
