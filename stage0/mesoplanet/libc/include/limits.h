#ifndef _LIMITS_H
#define _LIMITS_H

#include <stdint.h>

#define CHAR_BIT 8
#define CHAR_MIN INT8_MIN
#define CHAR_MAX INT8_MAX
#define SCHAR_MIN INT8_MIN
#define SCHAR_MAX INT8_MAX
#define UCHAR_MAX UINT8_MAX
#define SHRT_MIN INT16_MIN
#define SHRT_MAX INT16_MAX
#define USHRT_MAX UINT16_MAX

/* In M2-Planet an int is as wide as a pointer. */
#define INT_MIN INT64_MIN
#define INT_MAX INT64_MAX
#define UINT_MAX UINT64_MAX
#define LONG_MIN INT64_MIN
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX

#define PATH_MAX 4096

#endif
