struct names { char* list[8]; }; /* WARN layout */
struct outer { int first; struct { union { int inner; }; }; }; /* WARN layout */
struct pair { int both[2]; int last; };
struct pair p = { 1, 2 }; /* WARN layout */
struct pair q = { 1 }; /* WARN layout */
int main()
{
	struct outer o;
	o.first = 5;
	return sizeof(struct names) != 8 || o.inner != 5 || p.both[1] != 2;
}
