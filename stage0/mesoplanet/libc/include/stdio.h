#ifndef _STDIO_H
#define _STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

typedef struct __file FILE;

extern FILE* stdin;
extern FILE* stdout;
extern FILE* stderr;

FILE* fopen(const char* path, const char* mode);
int fclose(FILE* f);
int fflush(FILE* f);
int fseek(FILE* f, long offset, int whence);
long ftell(FILE* f);
void rewind(FILE* f);
int feof(FILE* f);
int ferror(FILE* f);
void clearerr(FILE* f);
int remove(const char* path);
int rename(const char* from, const char* to);

int fgetc(FILE* f);
int getc(FILE* f);
int getchar(void);
int ungetc(int c, FILE* f);
char* fgets(char* line, int size, FILE* f);
size_t fread(void* items, size_t size, size_t count, FILE* f);

int fputc(int c, FILE* f);
int putc(int c, FILE* f);
int putchar(int c);
int fputs(const char* text, FILE* f);
int puts(const char* text);
size_t fwrite(const void* items, size_t size, size_t count, FILE* f);
void perror(const char* prefix);

int printf(const char* format, ...);
int fprintf(FILE* f, const char* format, ...);
int sprintf(char* text, const char* format, ...);
int snprintf(char* text, size_t size, const char* format, ...);
int vprintf(const char* format, va_list arguments);
int vfprintf(FILE* f, const char* format, va_list arguments);
int vsprintf(char* text, const char* format, va_list arguments);
int vsnprintf(char* text, size_t size, const char* format, va_list arguments);

int scanf(const char* format, ...);
int fscanf(FILE* f, const char* format, ...);
int sscanf(const char* text, const char* format, ...);

#endif
