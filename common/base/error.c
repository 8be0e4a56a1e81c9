#include "common/base/error.h"

#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CHOICES_SHOWN = 40, LONGEST_GUESS = 64 };

bool error_set(Error *error, ExitCode code, const char *format, ...)
{
    if (error->code)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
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
    vsnprintf(what, sizeof what, format, arguments);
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
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error->code = EXIT_DONE;
    return error_set(error, inner.code, "%s: %s", place, inner.message);
}

/* Levenshtein's distance, blind to letter case, over at most LONGEST_GUESS bytes of each word. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_GUESS + 1];
    size_t length = strnlen(b, LONGEST_GUESS);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST_GUESS && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]);
            size_t replace = diagonal + differ;
            size_t insert = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replace < insert ? replace : insert;
        }
    }
    return row[length];
}

static const char *likely_meant(const char *word, const Words *choices)
{
    const char *best = NULL;
    size_t best_distance = strlen(word) > 4 ? 3 : 2;
    LIST_EACH (choice, choices) {
        size_t distance = edit_distance(word, *choice);
        if (distance < best_distance) {
            best = *choice;
            best_distance = distance;
        }
    }
    return best;
}

bool error_choice(Error *error, const char *kind, const char *word, const Words *choices)
{
    if (!choices->count)
        return error_input(error, "unknown %s '%s'; there is none to choose from", kind, word);
    Arena *arena = arena_new();
    const char *guess = likely_meant(word, choices);
    Words shown = *choices;
    if (shown.count > MOST_CHOICES_SHOWN)
        shown.count = MOST_CHOICES_SHOWN;
    error_input(error, "unknown %s '%s'%s Choose from: %s%s", kind, word,
                guess ? arena_format(arena, "; did you mean '%s'?", guess) : ".",
                words_join(arena, &shown, ", "), shown.count < choices->count ? ", …" : "");
    arena_free(arena);
    return false;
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
