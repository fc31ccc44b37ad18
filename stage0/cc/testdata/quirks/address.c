struct box { int n; int* p; };
int target;
int* global = &target;
int never(struct box* b, int* p)
{
	struct box local;
	b->n++; /* WARN address */
	local.p[1]; /* WARN address */
	++*p; /* WARN address */
	*p++ = 1; /* WARN address */
	(p) = 0; /* WARN address */
	b->n += 1;
}
int main()
{
	global++; /* WARN address */
	return target != 8;
}
