/* Every sequence that the generator has, once. It is not meant to run. */
enum { NONE, SOME = 3 };
struct pair { char tag; int32_t small; struct pair* next; };

int plain;
char letter = 'a';
short shorts[4] = { 1, -2 };
int32_t medium = -3;
int wide[3] = { -4, 5 };
char* text = "label";
char* nothing = 0;
int* address = &plain;
struct pair pairs[2] = { { 1 } };
char bytes[9];

void empty() { }
FUNCTION hook = &empty;

int arithmetic(int i, unsigned u)
{
	i * i / i % i + i - i << i >> i;
	u * u / u % u << u >> u;
	i < i <= i > i >= i == i != i;
	u < u <= u > u >= u;
	return -i & !i | ~i ^ NONE && SOME || sizeof(i);
}

void memory(char c, uint8_t b, short s, uint16_t w, int32_t d, uint32_t e, char* t, struct pair* p)
{
	static int kept = 1;
	struct pair local;
	c = c; b = b; s = s; w = w; d = d; e = e;
	t[1] += '\0';
	p[1].small = local.tag;
	p += p->next->tag;
	kept -= *t++;
	--p; ++p; p--;
}

int calls(int last, ...)
{
	__va_list list;
	int first = 0;
	__va_start(list, last);
	__va_start(last, last);
	__va_start(plain, last);
	hook(__va_arg(list, int), "plain\ttext\n", "odd\r", " :", "");
	__va_end(list);
	hook = empty;
	empty();
	asm("ret");
}

int main()
{
	if (1) goto end; else return;
	while (1) { break; continue; }
	do { break; continue; } while (1);
	for (0; 1; 2) { break; continue; }
	switch (1) { case 0: case -1: break; default: 2; }
end:
}
