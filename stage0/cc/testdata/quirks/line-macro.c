#define HERE (__LINE__)
int main()
{
	if (__LINE__ != 4) return 1;
	if (HERE != 1) return 2; /* WARN line-macro */
	return 7 != /* WARN line-macro */ __LINE__
	;
}
