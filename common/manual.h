/* A program's option tables as text for people: its --help, and its manual page. */
#ifndef COMMON_MANUAL_H
#define COMMON_MANUAL_H

#include "common/options.h"

void manual_print_help(Arena *arena, const Program *program);
/* In roff, for `make install`. */
void manual_print_page(Arena *arena, const Program *program);

#endif
