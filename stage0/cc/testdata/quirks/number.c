#define ALL 0xFFFFFFFF /* WARN number */
int main()
{
	if (10L != 0) return 1; /* WARN number */
	if (09 != 0) return 2; /* WARN number */
	if (0x100000001 != -0x7FFFFFFF) return 3; /* WARN number */
	if (ALL != -1 || ALL > 0) return 4;
	int32_t cut = 0xFFFFFFFE;
	return 0b11 + 010 + 0x1f + 00 + cut != 40;
}
