#include "runner/demangle.h"

#include "common/base/text.h"

#include <stdlib.h>

/* The C++ ABI's, whose header is not C. */
char *cxa_demangle(const char *symbol, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");

const char *demangle(Arena *arena, const char *symbol)
{
    /* Without the prefix, a kernel named "f" would come back as "float". */
    char *spelled = text_starts_with(symbol, "_Z") ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *name = arena_text(arena, spelled ? spelled : symbol);
    free(spelled);
    return name;
}
