#ifndef _STDARG_H
#define _STDARG_H

#define va_list __va_list
#define va_start __va_start
#define va_arg __va_arg
#define va_end __va_end
#define va_copy(to, from) to = from

#endif
