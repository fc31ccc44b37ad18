struct holder { int* p; };
int never(int* p, FUNCTION f)
{
	-p[1]; /* WARN prefix-binding */
	&p[1]; /* WARN prefix-binding */
	!f(1)[0]; /* WARN prefix-binding */
	p[*p]++; /* WARN prefix-binding */
	return -(p[1]) + !p[1] + ~p[1];
}
int main()
{
	int n = 0x4241;
	int* p = &n;
	struct holder h;
	h.p = p;
	if (*h.p != p) return 1; /* WARN prefix-binding */
	return (char*)p[1] != 'B'; /* WARN prefix-binding */
}
