#ifndef _STDLIB_H
#define _STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* block, size_t size);
void free(void* block);

int atexit(FUNCTION handler);
void exit(int status);
void _Exit(int status);
void abort(void);
char* getenv(const char* name);

int atoi(const char* text);
long atol(const char* text);
long strtol(const char* text, char** end, int base);
unsigned long strtoul(const char* text, char** end, int base);
int abs(int n);
long labs(long n);
int rand(void);
void srand(unsigned seed);

void qsort(void* items, size_t count, size_t size, FUNCTION compare);
void* bsearch(const void* key, const void* items, size_t count, size_t size, FUNCTION compare);

#endif
