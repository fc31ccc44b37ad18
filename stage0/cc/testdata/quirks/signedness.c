typedef unsigned size;
int minus_one(unsigned ignored) { return -1; }
int main()
{
	unsigned u = 1;
	int i = -1;
	size s = i;
	uint64_t all = i;
	if (minus_one(u) < 0) return 1; /* WARN signedness */
	if (all >> u != ~u >> 1) return 2;
	int one = 1;
	if (all >> one != i) return 3; /* WARN signedness */
	if (s / i != 1) return 4; /* WARN signedness */
	return i < u;
}
