struct small { short n; char c; };
short global;
int main()
{
	int word = 0x0201;
	uint8_t* bytes = &word;
	if (bytes[0] != 0x0201) return 1; /* WARN load-width */
	struct small s;
	struct small* p = &s;
	s.n = -1;
	if (p->n != 0xFFFF) return 2; /* WARN load-width */
	global = -1;
	if (global != 0xFFFF) return 3; /* WARN load-width */
	uint8_t copy = bytes[0];
	return copy + (bytes[1] & 0xFF) + s.n != 2;
}
