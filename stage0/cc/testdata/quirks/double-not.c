int main()
{
	if (!!5 != 0) return 1; /* WARN double-not */
	return ! !5 != 1;
}
