/* A small block has a size that is a power of two, is cut from a shared region
 * and is reused through a list for its size. A large block is a region of its
 * own. All regions are listed, since the firmware frees nothing at exit. */

#define SMALLEST_BLOCK 32
#define LARGEST_SMALL_BLOCK 0x8000
#define SMALL_SIZES 11
#define SHARED_REGION_SIZE 0x40000

struct __region {
	struct __region* previous;
	struct __region* next;
	long pages;
	long padding; /* keeps blocks aligned to 16 bytes */
};

struct __block {
	long size; /* with this header */
	struct __block* next_free;
};

struct __region* __regions;
char* __uncut;
long __uncut_size;
long __free_blocks[SMALL_SIZES];

char* __new_region(long size)
{
	long pages = (size + sizeof(struct __region) + PAGE_SIZE - 1) / PAGE_SIZE;
	char* start = __sys_take_pages(pages);
	struct __region* region = start;
	if (start == NULL) return NULL;
	region->pages = pages;
	region->previous = NULL;
	region->next = __regions;
	if (__regions != NULL) __regions->previous = region;
	__regions = region;
	return start + sizeof(struct __region);
}

void __free_region(struct __region* region)
{
	if (region->next != NULL) region->next->previous = region->previous;
	if (region->previous != NULL) region->previous->next = region->next;
	else __regions = region->next;
	__sys_give_pages(region, region->pages);
}

int __size_class(long size)
{
	int class = 0;
	while ((SMALLEST_BLOCK << class) < size) class = class + 1;
	return class;
}

char* __small_block(int class)
{
	long size = SMALLEST_BLOCK << class;
	struct __block* reused = __free_blocks[class];
	char* start;
	if (reused != NULL) {
		__free_blocks[class] = reused->next_free;
		return reused;
	}
	if (__uncut_size < size) {
		start = __new_region(SHARED_REGION_SIZE);
		if (start == NULL) return NULL;
		__uncut = start;
		__uncut_size = SHARED_REGION_SIZE;
	}
	__uncut_size = __uncut_size - size;
	return __uncut + __uncut_size;
}

void* __out_of_memory(void)
{
	errno = ENOMEM;
	return NULL;
}

void* malloc(long size)
{
	char* start;
	struct __block* block;
	int class;
	/* No machine has this much, and adding to it could overflow. */
	if ((size >> 56) != 0) return __out_of_memory();
	size = size + sizeof(struct __block);
	if (size > LARGEST_SMALL_BLOCK) {
		start = __new_region(size);
	} else {
		class = __size_class(size);
		size = SMALLEST_BLOCK << class;
		start = __small_block(class);
	}
	if (start == NULL) return __out_of_memory();
	block = start;
	block->size = size;
	return start + sizeof(struct __block);
}

void free(char* data)
{
	struct __block* block = data - sizeof(struct __block);
	int class;
	if (data == NULL) return;
	if (block->size > LARGEST_SMALL_BLOCK) {
		__free_region(data - sizeof(struct __block) - sizeof(struct __region));
	} else {
		class = __size_class(block->size);
		block->next_free = __free_blocks[class];
		__free_blocks[class] = block;
	}
}

void* calloc(unsigned count, unsigned size)
{
	unsigned total = count * size;
	char* data;
	if (size != 0) {
		if (total / size != count) return __out_of_memory();
	}
	data = malloc(total);
	if (data == NULL) return NULL;
	return memset(data, 0, total);
}

void* realloc(char* data, unsigned size)
{
	struct __block* block = data - sizeof(struct __block);
	unsigned room;
	char* moved = NULL;
	if (data == NULL) return malloc(size);
	room = block->size - sizeof(struct __block);
	if (size <= room) return data;
	/* Doubling keeps growth in small steps linear. */
	if (size < room * 2) moved = malloc(room * 2);
	if (moved == NULL) moved = malloc(size);
	if (moved == NULL) return NULL;
	memcpy(moved, data, room);
	free(data);
	return moved;
}
