int global[2];
int main()
{
	int local[2];
	local[0] = 42;
	if (local != 42) return 1; /* WARN array-value */
	int** cell = &global; /* WARN array-value */
	int* p = &local;
	return *cell != global || p[0] != 42;
}
