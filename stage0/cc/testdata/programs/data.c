void put(int word);

enum { ZERO, ONE, TEN = 10, ELEVEN, NEGATIVE = -ONE + 'a' - 100 };

struct point { int x; short y; char tag; char* name; };
union either { int whole; char low; };
struct nested { struct point at; union { int a; int b; }; struct nested* next; };
typedef struct point point;

int zeroed;
int negative = -7;
int primes[] = { 2, 3, 5, -7 };
int sparse[4] = { 9 };
char low = -2;
uint8_t high = 200;
char* spaced = "two words -> one label";
char* simple = "word";
int* toward = &negative;
struct point origin = { -1, -2, 'o', "origin" };
struct point table[3] = { { 1, 300 }, { 4, 5, 6, "a b" } };

void put_text(char* s)
{
	for (; s[0] != 0; s++) put(s[0]);
}

int counter(void)
{
	static int calls = 40;
	calls += 1;
	return calls;
}

int main()
{
	put(ELEVEN); put(NEGATIVE); put(zeroed); put(negative); put(*toward); put(low & 255); put(high);
	for (int i = 0; i < 4; i++) { put(primes[i]); put(sparse[i]); }
	put(origin.x); put(origin.y); put(origin.tag); put(table[0].y); put(table[1].tag); put(table[2].x);
	put_text(spaced); put_text(simple); put_text(origin.name); put_text(table[1].name);
	put_text("tab\t, quote \", bell \a, \x7f\177, caf\303\251 é" " and : joined");
	put_text("a string that is too long for one token of M0 a string that is too long for one token of M0 "
		"a string that is too long for one token of M0 a string that is too long for one token of M0 "
		"a string that is too long for one token of M0 a string that is too long for one token of M0");
	put(sizeof(struct point)); put(sizeof(union either)); put(sizeof(primes)); put(sizeof("abc")); put(sizeof(point*));

	struct nested first;
	struct nested second;
	struct nested* p = &first;
	p->next = &second;
	p->next->at.y = -3;
	p->a = 77;
	put(second.at.y); put(first.b);

	union either e;
	e.whole = 0x141;
	put(e.low);
	counter();
	put(counter());
}
