/* A line cut into words at its spaces, with a shell's quotes and backslash but none of its
 * expansions. It undoes text_command_line. */
#ifndef COMMON_CLI_SHELL_WORDS_H
#define COMMON_CLI_SHELL_WORDS_H

#include "common/base/error.h"

bool shell_words_add(Arena *arena, const char *line, Words *words, Error *error);

#endif
