void put(int word);

#define SIZE 4
#define SQUARE(x) ((x) * (x))
#define SUM(a, b) (SQUARE(a) + \
	(b))
#define NOT_A_FUNCTION (SIZE + 1)
#define NOTHING()
#define put put

#if SIZE > 3 && defined(SUM)
#	ifdef MISSING
#		error "not reached"
#	elif !defined MISSING
#		define CHOSEN 1
#	else
#		define CHOSEN 2
#	endif
#else
#	if 1
#	endif
#	define CHOSEN 3
#endif

int main()
{
	put(SUM(SIZE, (1 + 2))); put(NOT_A_FUNCTION); put(CHOSEN) NOTHING();
	put(SQUARE(
		SIZE - 1));
#undef SIZE
#ifndef SIZE
	put(__STDC__);
#endif
}
