#ifndef _STDINT_H
#define _STDINT_H

/* int8_t to uint64_t are built into the compiler. */
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;

/* The compiler reads a literal as 32 signed bits, so wider limits are computed. */
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX (((long)1 << 32) - 1)
#define INT64_MIN ((long)1 << 63)
#define INT64_MAX (~INT64_MIN)
#define UINT64_MAX ((unsigned long)(-1))
#define SIZE_MAX UINT64_MAX

#endif
