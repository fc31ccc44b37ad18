/* Blocks of many sizes keep their contents, while others come and go. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS 64

void* blocks[SLOTS];
long sizes[SLOTS];
long state = 1;

long next(long limit)
{
	state = (state * 48271) % 2147483647;
	return state % limit;
}

int holds(char* block, long size, int byte)
{
	if (size == 0) return 1;
	return (block[0] == byte) & (block[size / 2] == byte) & (block[size - 1] == byte);
}

int main(void)
{
	long damaged = 0;
	long misaligned = 0;
	long slot;
	long size;
	char* block;
	for (int round = 0; round < 1500; round++) {
		slot = next(SLOTS);
		size = next(18);
		size = 1 + next(1 << size);
		damaged += holds(blocks[slot], sizes[slot], slot + 1) == 0;
		if (next(2) == 0) {
			free(blocks[slot]);
			block = calloc(size, 1);
			damaged += holds(block, size, 0) == 0;
		} else {
			block = realloc(blocks[slot], size);
			if (size < sizes[slot]) sizes[slot] = size;
			damaged += holds(block, sizes[slot], slot + 1) == 0;
		}
		misaligned += ((long)block & 15) != 0;
		blocks[slot] = memset(block, slot + 1, size);
		sizes[slot] = size;
	}
	printf("%ld damaged, %ld misaligned\n", damaged, misaligned);

	/* Far more than the machine has, unless free gives it back. */
	for (size = 0; size < 100; size++) {
		block = malloc(50000000);
		if (block == NULL) break;
		free(block);
	}
	printf("%ld\n", size);

	size = INT64_MAX;
	printf("%d %d ", malloc(size) == NULL, malloc(size >> 12) == NULL);
	printf("%d %d ", calloc(size / 2 + 2, 4) == NULL, realloc(blocks[0], size) == NULL);
	printf("%d %d\n", errno == ENOMEM, holds(blocks[0], sizes[0], 1));
	return 0;
}
