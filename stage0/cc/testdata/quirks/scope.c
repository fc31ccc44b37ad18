enum { limit = 1 };
int main()
{
	int limit = 2;
	if (limit != 1) return 1; /* WARN scope */
	int i = 7;
	for (int i = 0; i < 3; i++) { }
	if (i != 3) return 2; /* WARN scope */
	int n = 1;
	{ static int n = 5; }
	return n != 5; /* WARN scope */
}
