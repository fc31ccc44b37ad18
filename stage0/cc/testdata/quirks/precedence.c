int main()
{
	if ((1 || 0 && 0) != 0) return 1; /* WARN precedence */
	if ((4 | 6 & 3) != 2) return 2; /* WARN precedence */
	if ((0 == 1 < 0) != 0) return 3; /* WARN precedence */
	return (0 && 0 || 1) + (6 & 3 | 4) + (1 < 0 == 0) != 8;
}
