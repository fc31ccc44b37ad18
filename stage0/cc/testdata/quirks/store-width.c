typedef char byte;
int main()
{
	int word = -1;
	byte* b = &word;
	*b = 1; /* WARN store-width */
	char c = 0, *p = 0; /* WARN store-width */
	char* s = &word;
	s[1] = 2;
	return word != 0x0201;
}
