int main()
{
	int* p = 0;
	short* s = 0;
	char* c = 0;
	int n = 1;
	if (p + 1 != 1) return 1; /* WARN pointer-arithmetic */
	s += n; /* WARN pointer-arithmetic */
	if (s != 8) return 2;
	p++;
	p += n;
	return p != 16 || c + 1 != 1;
}
