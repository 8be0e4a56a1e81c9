#include "common/base/error.h"

#include "common/base/c_locale.h"

#include <errno.h>
#include <string.h>

enum { MOST_CHOICES_SHOWN = 40 };

bool error_set(Error *error, ExitCode code, const char *format, ...)
{
    if (error->code)
        return false;
    va_list arguments;
    va_start(arguments, format);
    c_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

static bool is_users_mistake(int number)
{
    return number == ENOENT || number == ENOTDIR || number == EISDIR || number == EACCES ||
           number == EEXIST || number == ELOOP || number == ENAMETOOLONG;
}

bool error_system(Error *error, const char *format, ...)
{
    int number = errno;
    char what[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    c_vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return error_set(error, is_users_mistake(number) ? EXIT_BAD_INPUT : EXIT_ENVIRONMENT, "%s: %s",
                     what, strerror(number));
}

bool error_locate(Error *error, const char *format, ...)
{
    Error inner = *error;
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    c_vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error->code = EXIT_DONE;
    return error_set(error, inner.code, "%s: %s", place, inner.message);
}

bool error_choice(Error *error, const char *kind, const char *word, const Words *choices)
{
    if (!choices->count)
        return error_input(error, "unknown %s '%s'; there is none to choose from", kind, word);
    Arena *arena = arena_new();
    const char *guess = words_nearest(choices, word, strlen(word) > 4 ? 2 : 1);
    Words shown = *choices;
    if (shown.count > MOST_CHOICES_SHOWN)
        shown.count = MOST_CHOICES_SHOWN;
    error_input(error, "unknown %s '%s'%s Choose from: %s%s", kind, word,
                guess ? arena_format(arena, "; did you mean '%s'?", guess) : ".",
                words_join(arena, &shown, ", "), shown.count < choices->count ? ", …" : "");
    arena_free(arena);
    return false;
}
