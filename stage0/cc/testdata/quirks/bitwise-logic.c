int flag, later;
int is_set();
int main()
{
	int two = 2, yes = two > 0;
	if (two && 1) return 1; /* WARN bitwise-logic */
	if ((two || 1) != 3) return 2; /* WARN bitwise-logic */
	if (later && yes) return 3; /* WARN bitwise-logic */
	if (flag && yes && is_set()) return 4;
	if (two || yes) return 0;
	return 5;
}
int is_set() { return flag != 0; }
void set() { flag = 1; later = 2; }
