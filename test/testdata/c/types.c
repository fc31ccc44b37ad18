/* Integers of each width, structures, unions and pointers. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdbool.h>
#include <limits.h>

struct widths {
	int64_t big;
	int32_t s32;
	uint32_t u32;
	int16_t s16;
	uint16_t u16;
	int8_t s8;
	uint8_t u8;
	char name[10];
};

struct point { long x; long y; };
struct box { struct point low; struct point high; };
union word { uint32_t whole; uint8_t first; };

struct node {
	long value;
	struct node* next;
};

typedef struct point point;
typedef long distance;

void swap(long* a, long* b)
{
	long held = *a;
	*a = *b;
	*b = held;
}

struct node* push(struct node* list, long value)
{
	struct node* node = malloc(sizeof(struct node));
	node->value = value;
	node->next = list;
	return node;
}

distance area(struct box* b) { return (b->high.x - b->low.x) * (b->high.y - b->low.y); }

int main(void)
{
	struct widths* w = calloc(1, sizeof(struct widths));
	long all = -2;
	w->u8 = all; w->s8 = all; w->u16 = all; w->s16 = all; w->u32 = all; w->s32 = all; w->big = all;
	int8_t s8 = all;
	int16_t s16 = all;
	int32_t s32 = all;
	printf("%d %d %u %ld %d %d %d\n", w->u8, w->u16, w->u32, w->big, s8, s16, s32);
	printf("%zu %zu %zu %zu %zu\n", sizeof(struct widths), sizeof(struct box), sizeof(union word), sizeof(short), sizeof("four"));

	struct box b;
	b.low.x = 1; b.low.y = 2; b.high.x = 11; b.high.y = 22;
	printf("%ld\n", area(&b));

	point p;
	p.x = 3;
	union word u;
	u.whole = 0x11223344;
	printf("%ld %x\n", p.x, u.first);

	long one = 1, two = 2;
	swap(&one, &two);
	printf("%ld %ld\n", one, two);

	long squares[5];
	struct node* list = NULL;
	for (int i = 0; i < 5; i++) squares[i] = i * i;
	for (int i = 0; i < 5; i++) list = push(list, squares[i]);
	while (list != NULL) {
		printf("%ld ", list->value);
		list = list->next;
	}

	char* text = "walk";
	while (*text) putchar(*text++);
	bool yes = true;
	printf(" %d %d\n", yes, false);
	printf("%ld %ld %lu %d %u %d\n", LONG_MIN, LONG_MAX, SIZE_MAX, INT32_MIN, UINT32_MAX, CHAR_MIN);
	return 0;
}
