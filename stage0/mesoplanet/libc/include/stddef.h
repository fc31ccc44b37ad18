#ifndef _STDDEF_H
#define _STDDEF_H

#define NULL 0

typedef unsigned long size_t;
typedef long ptrdiff_t;

#endif
