#ifndef _ASSERT_H
#define _ASSERT_H

void __assert(int failed, char* condition, char* file, int line);

#ifdef NDEBUG
#define assert(condition) 0
#else
#define assert(condition) __assert(!(condition), #condition, __FILE__, __LINE__)
#endif

#endif
