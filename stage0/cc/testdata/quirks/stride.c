typedef short half;
int never(char** argv)
{
	char* names[4];
	names[1]; /* WARN stride */
	return argv[1][2];
}
int main()
{
	int words[2];
	words[1] = 7;
	half* h = &words;
	return (h[1] & 0xFFFF) != 7; /* WARN stride */
}
