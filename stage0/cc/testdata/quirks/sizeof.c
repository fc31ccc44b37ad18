int list[4];
int main()
{
	if (sizeof(*list) != 32) return 1; /* WARN sizeof */
	if (sizeof("\n") != 3) return 2; /* WARN sizeof */
	return sizeof(list) != 32 || sizeof("n") != 2;
}
