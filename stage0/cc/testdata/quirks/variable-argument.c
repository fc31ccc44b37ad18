int sum(int count, ...)
{
	__va_list list;
	__va_start(list, count);
	int first = __va_arg(list, int);
	if (count == 1) __va_arg(list, char); /* WARN variable-argument */
	int second = __va_arg(list, int);
	__va_end(list);
	return first + second;
}
int main() { return sum(2, 3, 4) != 7 || sum(1, 3, 4, 0) != 3 + 4 * 256; }
