/* One run of a printf function, and the conversion that it has reached. */
struct __printer {
	struct __file* file; /* or else NULL, and the output goes to text */
	char* text;
	unsigned room; /* in text, without the terminator */
	long count;
	int status;
	va_list arguments;

	int left;
	int zeros;
	int alternate;
	char* sign;     /* what a signed number that is not negative starts with */
	long width;
	long precision; /* negative if there is none */
	int bits;
};

/* Room for 64 binary digits. */
struct __digits {
	char bytes[64];
};

long __next_argument(struct __printer* p)
{
	va_list arguments = p->arguments;
	long value = va_arg(arguments, long);
	p->arguments = arguments;
	return value;
}

void __print(struct __printer* p, char* data, unsigned size)
{
	unsigned room = p->room;
	p->count = p->count + size;
	if (p->file != NULL) {
		p->status = p->status | __put(p->file, data, size);
		return;
	}
	if (size > room) size = room;
	memcpy(p->text, data, size);
	p->text = p->text + size;
	p->room = room - size;
}

void __repeat(struct __printer* p, char* c, long count)
{
	while (count > 0) {
		__print(p, c, 1);
		count = count - 1;
	}
}

void __print_field(struct __printer* p, char* prefix, long zeros, char* body, long size)
{
	long padding = p->width - strlen(prefix) - zeros - size;
	if (p->left == 0) __repeat(p, " ", padding);
	__print(p, prefix, strlen(prefix));
	__repeat(p, "0", zeros);
	__print(p, body, size);
	if (p->left) __repeat(p, " ", padding);
}

void __print_number(struct __printer* p, char* prefix, unsigned value, unsigned base, char* alphabet)
{
	struct __digits room;
	char* digits = &room;
	long size = 0;
	long least = p->precision;
	while (value != 0) {
		size = size + 1;
		digits[sizeof(struct __digits) - size] = alphabet[value % base];
		value = value / base;
	}
	if (least < 0) {
		least = 1;
		if (p->zeros && (p->left == 0) && (p->width > strlen(prefix))) least = p->width - strlen(prefix);
	}
	if (p->alternate && (base == 8) && (least <= size)) least = size + 1;
	if (least < size) least = size;
	__print_field(p, prefix, least - size, digits + sizeof(struct __digits) - size, size);
}

void __print_signed(struct __printer* p)
{
	long value = __next_argument(p);
	value = (value << (64 - p->bits)) >> (64 - p->bits);
	if (value < 0) __print_number(p, "-", -value, 10, "0123456789");
	else __print_number(p, p->sign, value, 10, "0123456789");
}

void __print_unsigned(struct __printer* p, int base, char* prefix, char* alphabet)
{
	long value = __next_argument(p);
	if (p->bits < 64) value = value & ((1 << p->bits) - 1);
	if ((p->alternate == 0) || (value == 0)) prefix = "";
	__print_number(p, prefix, value, base, alphabet);
}

/* Returns 0 if there is no such conversion. */
int __convert(struct __printer* p, int conversion)
{
	long value;
	switch (conversion) {
	case 'd':
	case 'i':
		__print_signed(p);
		break;
	case 'u':
		__print_unsigned(p, 10, "", "0123456789");
		break;
	case 'b':
		__print_unsigned(p, 2, "0b", "01");
		break;
	case 'o':
		__print_unsigned(p, 8, "", "01234567");
		break;
	case 'x':
		__print_unsigned(p, 16, "0x", "0123456789abcdef");
		break;
	case 'X':
		__print_unsigned(p, 16, "0X", "0123456789ABCDEF");
		break;
	case 'p':
		value = __next_argument(p);
		if (value == NULL) __print_field(p, "", 0, "(nil)", 5);
		else __print_number(p, "0x", value, 16, "0123456789abcdef");
		break;
	case 'c':
		value = __next_argument(p);
		__print_field(p, "", 0, &value, 1);
		break;
	case 's':
		value = __next_argument(p);
		if (value == NULL) value = "(null)";
		__print_field(p, "", 0, value, strnlen(value, p->precision));
		break;
	case '%':
		__print(p, "%", 1);
		break;
	default:
		return 0;
	}
	return 1;
}

/* Reads a length such as "hh" or "l" into bits, and returns what follows it. */
char* __read_length(char* format, int* bits)
{
	bits[0] = 64;
	if (format[0] == 'h') {
		bits[0] = 16;
		if (format[1] == 'h') bits[0] = 8;
	}
	return format + strspn(format, "hljzt");
}

/* Reads a width or a precision into amount, and returns what follows it. */
char* __read_amount(struct __printer* p, char* format, long* amount)
{
	amount[0] = 0;
	if (format[0] == '*') {
		amount[0] = __next_argument(p);
		return format + 1;
	}
	if (isdigit(format[0])) amount[0] = strtol(format, &format, 10);
	return format;
}

/* Reads all between the "%" and the letter of a conversion. */
char* __read_specification(struct __printer* p, char* format)
{
	long flags = strspn(format, "-0#+ ");
	long amount;
	p->left = memchr(format, '-', flags) != NULL;
	p->zeros = memchr(format, '0', flags) != NULL;
	p->alternate = memchr(format, '#', flags) != NULL;
	p->sign = "";
	if (memchr(format, ' ', flags) != NULL) p->sign = " ";
	if (memchr(format, '+', flags) != NULL) p->sign = "+";

	format = __read_amount(p, format + flags, &amount);
	if (amount < 0) p->left = 1;
	p->width = labs(amount);
	amount = -1;
	if (format[0] == '.') format = __read_amount(p, format + 1, &amount);
	p->precision = amount;
	format = __read_length(format, &amount);
	p->bits = amount;
	return format;
}

int __format(struct __file* f, char* text, unsigned size, char* format, va_list arguments)
{
	struct __printer printer;
	struct __printer* p = &printer;
	char* end;
	memset(p, 0, sizeof(struct __printer));
	p->file = f;
	p->text = text;
	if (size > 0) p->room = size - 1;
	p->arguments = arguments;

	while (format[0] != 0) {
		if (format[0] == '%') {
			end = __read_specification(p, format + 1);
			if (__convert(p, end[0])) {
				format = end + 1;
				continue;
			}
		}
		end = format + 1 + strcspn(format + 1, "%");
		__print(p, format, end - format);
		format = end;
	}
	if (f != NULL) return __settle(f, p->status, p->count);
	if (size > 0) p->text[0] = 0;
	return p->count;
}

int vfprintf(struct __file* f, char* format, va_list arguments) { return __format(f, NULL, 0, format, arguments); }
int vprintf(char* format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int vsnprintf(char* text, size_t size, char* format, va_list arguments) { return __format(NULL, text, size, format, arguments); }
int vsprintf(char* text, char* format, va_list arguments) { return vsnprintf(text, SIZE_MAX, format, arguments); }

int printf(char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return vprintf(format, arguments);
}

int fprintf(struct __file* f, char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return vfprintf(f, format, arguments);
}

int sprintf(char* text, char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return vsprintf(text, format, arguments);
}

int snprintf(char* text, size_t size, char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return vsnprintf(text, size, format, arguments);
}
