/* One run of a scanf function. */
struct __scanner {
	struct __file* file; /* or else NULL, and the input is text */
	char* text;
	long count;
	long width; /* what the current conversion may still read; negative for no limit */
};

/* Returns the next byte without taking it, or EOF. */
int __peek(struct __scanner* s)
{
	if (s->width == 0) return EOF;
	if (s->file != NULL) return ungetc(fgetc(s->file), s->file);
	if (s->text[s->count] == 0) return EOF;
	return s->text[s->count] & 255;
}

int __take(struct __scanner* s)
{
	int c = __peek(s);
	if (s->file != NULL) fgetc(s->file);
	s->count = s->count + 1;
	s->width = s->width - 1;
	return c;
}

void __skip_space(struct __scanner* s)
{
	while (isspace(__peek(s))) __take(s);
}

/* The scanning functions return 0 if nothing matched. Their target may be NULL. */
int __scan_number(struct __scanner* s, int base, char* target, int bits)
{
	long value = 0;
	int negative = __peek(s) == '-';
	int matched = 0;
	if (__is_one_of(__peek(s), "+-")) __take(s);
	if (((base == 0) || (base == 16)) && (__peek(s) == '0')) {
		__take(s);
		matched = 1;
		if (base == 0) base = 8;
		if (tolower(__peek(s)) == 'x') {
			__take(s);
			base = 16;
		}
	}
	if (base == 0) base = 10;
	while (__digit_value(__peek(s)) < base) {
		value = value * base + __digit_value(__take(s));
		matched = 1;
	}
	if (negative) value = -value;
	if (matched && (target != NULL)) memcpy(target, &value, bits / 8);
	return matched;
}

/* Returns the "]" that ends a set, or the end of the format. */
char* __set_end(char* set)
{
	if (set[0] == '^') set = set + 1;
	if (set[0] == ']') set = set + 1;
	return set + strcspn(set, "]");
}

int __in_set(int c, char* set)
{
	char* end = __set_end(set);
	int negated = set[0] == '^';
	int low;
	for (set = set + negated; set < end; set = set + 1) {
		low = set[0] & 255;
		if ((set[1] == '-') && (set + 2 < end)) set = set + 2;
		if ((c >= low) && (c <= (set[0] & 255))) return negated == 0;
	}
	return negated;
}

/* Takes bytes while they are in a set, which is what follows the "[" of a format. */
int __scan_bytes(struct __scanner* s, char* set, char* target, int terminate)
{
	long length = 0;
	int c;
	while ((__peek(s) != EOF) && __in_set(__peek(s), set)) {
		c = __take(s);
		if (target != NULL) target[length] = c;
		length = length + 1;
	}
	if (terminate && (length > 0) && (target != NULL)) target[length] = 0;
	return length > 0;
}

int __scan_field(struct __scanner* s, char* conversion, char* target, int bits)
{
	switch (conversion[0]) {
	case 'd':
	case 'u': return __scan_number(s, 10, target, bits);
	case 'i': return __scan_number(s, 0, target, bits);
	case 'o': return __scan_number(s, 8, target, bits);
	case 'x':
	case 'X': return __scan_number(s, 16, target, bits);
	case 'c': return __scan_bytes(s, "^", target, 0);
	case 's': return __scan_bytes(s, "^ \t-\r]", target, 1);
	case '[': return __scan_bytes(s, conversion + 1, target, 1);
	}
	return 0;
}

int __scan(struct __file* f, char* text, char* format, va_list arguments)
{
	struct __scanner scanner;
	struct __scanner* s = &scanner;
	int assigned = 0;
	char* target;
	long width;
	int bits;
	int is_literal;
	int matched;
	s->file = f;
	s->text = text;
	s->count = 0;

	for (s->width = -1; format[0] != 0; format = format + 1) {
		if (isspace(format[0])) {
			__skip_space(s);
			continue;
		}
		is_literal = format[0] != '%';
		if ((is_literal == 0) && (format[1] == '%')) {
			format = format + 1;
			is_literal = 1;
			__skip_space(s);
		}
		if (is_literal) {
			if (__peek(s) != (format[0] & 255)) break;
			__take(s);
			continue;
		}

		format = format + 1;
		target = NULL;
		if (format[0] == '*') format = format + 1;
		else target = va_arg(arguments, char*);
		width = -1;
		if (isdigit(format[0])) width = strtol(format, &format, 10);
		format = __read_length(format, &bits);
		if (format[0] == 'n') {
			width = s->count;
			if (target != NULL) memcpy(target, &width, bits / 8);
			continue;
		}
		if ((format[0] == 'c') && (width < 0)) width = 1;
		if (__is_one_of(format[0], "c[") == 0) __skip_space(s);
		if (__peek(s) == EOF) break;
		s->width = width;
		matched = __scan_field(s, format, target, bits);
		s->width = -1;
		if (matched == 0) return assigned;
		assigned = assigned + (target != NULL);
		if (format[0] == '[') format = __set_end(format + 1);
		if (format[0] == 0) break;
	}
	if ((assigned == 0) && (format[0] != 0)) {
		if (__peek(s) == EOF) return EOF;
	}
	return assigned;
}

int scanf(char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return __scan(stdin, NULL, format, arguments);
}

int fscanf(struct __file* f, char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return __scan(f, NULL, format, arguments);
}

int sscanf(char* text, char* format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	return __scan(NULL, text, format, arguments);
}
