char low(int n) { return n; } /* WARN cast */
char same(char c) { return c; }
int main()
{
	int n = 0x141;
	if ((char)n != 0x141) return 1; /* WARN cast */
	if (low(n) != 0x141) return 2;
	char c = (char)n;
	return c != (char)65 || ((char)n & 0x7F) != 65;
}
