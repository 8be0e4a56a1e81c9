#include "common/base/c_locale.h"

#include <stdio.h>
#include <stdlib.h>

/* The C library has this one built in: it is not allocated, and cannot fail. */
locale_t c_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

int c_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t theirs = uselocale(c_locale());
    int length = vsnprintf(text, size, format, arguments);
    uselocale(theirs);
    return length;
}

double c_strtod(const char *text, char **end)
{
    return strtod_l(text, end, c_locale());
}
