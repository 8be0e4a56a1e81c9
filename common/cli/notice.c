#include "common/cli/notice.h"

#include "common/base/text.h"

#include <errno.h>
#include <stdio.h>

void notice(const char *format, ...)
{
    Arena *arena = arena_new();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s\n", text_visible(arena, arena_vformat(arena, format, arguments)));
    va_end(arguments);
    arena_free(arena);
}

void notice_warning(const char *warning)
{
    if (warning && fflush(stdout) == 0)
        notice("%s: warning: %s", program_invocation_short_name, warning);
}
