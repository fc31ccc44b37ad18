int one(int n) { return n + 1; }
int ten(int n) { return n + 10; }
int main()
{
	FUNCTION f = one;
	FUNCTION g = ten;
	if (f(g(0)) != 20) return 1; /* WARN indirect-call */
	return f(ten(0)) != 11;
}
