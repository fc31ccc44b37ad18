/* Pointers to code, data and bss, in tables that only relocation can make right. */
#define BSS_SIZE (24 << 20)

uint8_t big[BSS_SIZE];
int counter = 5;
extern int absent __attribute__((weak));

int twice(int n) { return 2 * n; }
int square(int n) { return n * n; }

void *volatile table[] = {twice, square, &counter, big, big + BSS_SIZE, &absent};
static const char *const volatile words[] = {"tables ", "are ", "right\n"};

efi_status efi_main(void) {
	for (size_t i = 0; i < BSS_SIZE; i += 1021)
		if (((volatile uint8_t *)big)[i]++ != 0)
			return 1;
	int (*first)(int) = table[0], (*second)(int) = table[1];
	int sum = first(++*(int *)table[2]) + second(counter);
	if (sum != 48 || table[3] != big || table[4] != big + BSS_SIZE || table[5] != NULL || &absent != NULL)
		return 2;
	for (int i = 0; i < 3; i++)
		print(words[i]);
	return 0;
}
