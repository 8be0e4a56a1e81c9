/* Numbers in text, whatever the locale. The worker shares its process with users' code, which may
 * call setlocale, and a comma for the decimal point would then change names and values. */
#ifndef COMMON_BASE_C_LOCALE_H
#define COMMON_BASE_C_LOCALE_H

#include "common/base/macros.h"

#include <locale.h>
#include <stdarg.h>
#include <stddef.h>

locale_t c_locale(void);
int c_vsnprintf(char *text, size_t size, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
double c_strtod(const char *text, char **end);

#endif
