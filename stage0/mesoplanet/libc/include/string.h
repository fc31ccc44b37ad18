#ifndef _STRING_H
#define _STRING_H

#include <stddef.h>

void* memchr(const void* block, int c, size_t size);
int memcmp(const void* a, const void* b, size_t size);
void* memcpy(void* to, const void* from, size_t size);
void* memmove(void* to, const void* from, size_t size);
void* memset(void* block, int c, size_t size);

char* strcat(char* to, const char* from);
char* strchr(const char* text, int c);
int strcmp(const char* a, const char* b);
char* strcpy(char* to, const char* from);
size_t strcspn(const char* text, const char* set);
char* strdup(const char* text);
char* strerror(int number);
size_t strlen(const char* text);
char* strncat(char* to, const char* from, size_t limit);
int strncmp(const char* a, const char* b, size_t limit);
char* strncpy(char* to, const char* from, size_t size);
size_t strnlen(const char* text, size_t limit);
char* strpbrk(const char* text, const char* set);
char* strrchr(const char* text, int c);
size_t strspn(const char* text, const char* set);
char* strstr(const char* text, const char* part);
char* strtok(char* text, const char* separators);

#endif
