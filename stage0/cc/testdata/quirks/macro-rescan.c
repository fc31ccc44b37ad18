enum { INNER = 1 };
#define INNER 2
#define OUTER INNER
#define WRAPPED (INNER)
#define EMPTY
int main()
{
	if (OUTER != 1) return 1; /* WARN macro-rescan */
	if (EMPTY INNER != 1) return 2; /* WARN macro-rescan */
	return WRAPPED != 2;
}
