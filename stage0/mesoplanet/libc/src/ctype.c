int isdigit(int c) { return (c >= '0') && (c <= '9'); }
int islower(int c) { return (c >= 'a') && (c <= 'z'); }
int isupper(int c) { return (c >= 'A') && (c <= 'Z'); }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isblank(int c) { return (c == ' ') || (c == '\t'); }
int isspace(int c) { return (c == ' ') || ((c >= '\t') && (c <= '\r')); }
int iscntrl(int c) { return (c == 127) || ((c >= 0) && (c < ' ')); }
int isprint(int c) { return (c >= ' ') && (c <= '~'); }
int isgraph(int c) { return (c > ' ') && (c <= '~'); }
int ispunct(int c) { return isgraph(c) && (isalnum(c) == 0); }

int tolower(int c)
{
	if (isupper(c)) return c - 'A' + 'a';
	return c;
}

int toupper(int c)
{
	if (islower(c)) return c - 'a' + 'A';
	return c;
}

/* The value of a digit in any base, and 36 for any other character. */
int __digit_value(int c)
{
	if (isdigit(c)) return c - '0';
	if (isalpha(c)) return tolower(c) - 'a' + 10;
	return 36;
}

int isxdigit(int c) { return __digit_value(c) < 16; }
