#include "common/cli/notice.h"

#include "common/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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

int error_finish(Error *error, const char *program)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        *error = (Error){0};
        error_environment(error, "cannot write to standard output: %s", strerror(errno));
    }
    if (error->code) {
        Arena *arena = arena_new();
        Words lines = words_split(arena, error->message, '\n');
        fprintf(stderr, "%s: ", program);
        LIST_EACH (line, &lines)
            fprintf(stderr, "%s%s\n", line == lines.items ? "" : "  ", text_visible(arena, *line));
        arena_free(arena);
    }
    return (int)error->code;
}
