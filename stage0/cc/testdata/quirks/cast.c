char low(int n) { return n; } /* WARN cast */
char same(char c) { return c; }
int main()
{
	int n = 0x141;
	if ((char)n != 0x141) return 1; /* WARN cast */
	if (low(n) != 0x141) return 2;
	char c = (char)n;
	if ((c = n) != 0x141) return 3; /* WARN cast */
	for (c = n; c != 65; c += 1) return 4;
	_Bool two = 2, one = n != 0; /* WARN cast */
	if (two != 2) return 5;
	return c != (char)65 || ((char)n & 0x7F) != 65;
}
