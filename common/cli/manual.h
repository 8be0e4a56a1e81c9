/* A program's option tables as text for people: its --help, and its manual page. */
#ifndef COMMON_CLI_MANUAL_H
#define COMMON_CLI_MANUAL_H

#include "common/cli/options.h"

void manual_print_help(Arena *arena, const Program *program);
/* In roff, for `make install`. */
void manual_print_page(Arena *arena, const Program *program);

#endif
