int main()
{
	if ('ab' != 'a') return 1; /* WARN character */
	if ('\xff' != 255) return 2; /* WARN character */
	char* s = "\1" "2"; /* WARN character */
	return s[0] != 10 || '\377' != -1;
}
