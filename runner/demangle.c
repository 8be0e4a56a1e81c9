#include "runner/demangle.h"

#include "common/base/text.h"

#include <dlfcn.h>
#include <stdlib.h>

const char *demangle(Arena *arena, const char *symbol)
{
    /* Without the prefix, a kernel named "f" would come back as "float". */
    void *library = text_starts_with(symbol, "_Z") ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    char *(*spell)(const char *, char *, size_t *, int *), *spelled = NULL;
    if (library && (*(void **)&spell = dlsym(library, "__cxa_demangle")))
        spelled = spell(symbol, NULL, NULL, NULL);
    const char *name = arena_text(arena, spelled ? spelled : symbol);
    free(spelled);
    return name;
}
