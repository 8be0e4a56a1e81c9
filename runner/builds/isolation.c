#include "runner/builds/isolation.h"

#include "common/base/digest.h"
#include "runner/builds/kinds/python.h"
#include "runner/builds/linkage.h"
#include "runner/home.h"

#include <sys/stat.h>

/* All the files that one build brings into the process. */
typedef struct {
    Words modules;
    Properties libraries;
} Load;

static bool same_words(const Words *a, const Words *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (!text_equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

static bool same_contents(const char *a, const char *b)
{
    struct stat first, second;
    Digest x = {0}, y = {0};
    return text_equal(a, b) ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_size == second.st_size &&
            digest_add_file(&x, a) && digest_add_file(&y, b) && digest_equal(x, y));
}

static bool find_load(Arena *arena, const Build *build, Load *load, Error *error)
{
    LIST_EACH (module, &build->modules)
        if (!python_is_file(*module)) /* whose interpreter looks for hazards as it loads them */
            LIST_PUSH(arena, &load->modules, *module);
    LIST_EACH (module, &load->modules)
        if (!linkage_libraries(arena, *module, &build->environment, &load->libraries, error))
            return false;
    return true;
}

/* The symbols of the files that are this side's alone, and of those that both sides use. */
static bool find_symbols(Arena *arena, const Load *load, const Load *other, Symbols *own,
                         Symbols *shared, Error *error)
{
    LIST_EACH (module, &load->modules)
        if (!words_contain(&other->modules, *module) &&
            !linkage_symbols(arena, *module, own, error))
            return false;
    LIST_EACH (library, &load->libraries)
        if (!linkage_symbols(arena, library->value,
                             properties_get(&other->libraries, library->key) ? shared : own, error))
            return false;
    return true;
}

static bool sets_fast_math(Arena *arena, const Build *build)
{
    LIST_EACH (module, &build->modules)
        if (linkage_sets_fast_math(arena, *module))
            return true;
    return false;
}

/* The hazard is given as an error, as is a failure to look for one. */
static bool can_share(Arena *arena, const Build *first, const Build *second, Error *error)
{
    if (!same_words(&first->environment, &second->environment))
        return error_input(error, "their --env differs");
    if (first->interpreter && second->interpreter &&
        !text_equal(first->interpreter, second->interpreter))
        return error_input(error, "their --python differs");
    if (sets_fast_math(arena, first) != sets_fast_math(arena, second))
        return error_input(error,
                           "one was linked with -ffast-math, which flushes subnormal numbers "
                           "to zero in the whole process");
    Load a = {0}, b = {0};
    if (!find_load(arena, first, &a, error) || !find_load(arena, second, &b, error))
        return false;
    LIST_EACH (library, &a.libraries) {
        const char *namesake = properties_get(&b.libraries, library->key);
        if (namesake && !same_contents(library->value, namesake))
            return error_input(error,
                               "each has its own %s, and a process loads only one library of a "
                               "name. Link it statically to pair them",
                               library->key);
    }

    Symbols ours = {0}, theirs = {0}, shared = {0};
    if (!find_symbols(arena, &a, &b, &ours, &shared, error) ||
        !find_symbols(arena, &b, &a, &theirs, &(Symbols){0}, error))
        return false;
    const char *symbol = words_first_in_common(arena, &ours.unique, &theirs.unique);
    if (symbol)
        return error_input(error,
                           "both define the unique symbol %.80s, of which a process keeps one. "
                           "Compile with -fno-gnu-unique to pair them",
                           symbol);
    symbol = words_first_in_common(arena, &ours.defined, &shared.undefined);
    return !symbol || error_input(error,
                                  "a library that they share calls %.80s, and would always call "
                                  "the first side's",
                                  symbol);
}

const char *isolation_hazard(Arena *arena, const Builds *builds)
{
    if (builds->count > 1 && builds->items->is_profiled)
        return "their libraries are not known";
    Arena *scratch = arena_new();
    Error hazard = {0};
    for (size_t i = 0; i < builds->count; i++)
        for (size_t j = i + 1; j < builds->count && !hazard.code; j++)
            can_share(scratch, &builds->items[i], &builds->items[j], &hazard);
    arena_free(scratch);
    return hazard.code ? arena_text(arena, hazard.message) : NULL;
}

/* What the module would take from `own`, its own code, if the worker did not offer it first. */
static const char *find_shadowed_symbol(Arena *arena, const Symbols *module, bool is_bound,
                                        const Symbols *own, const Symbols *worker)
{
    Words wanted = {0};
    Map provided = {0};
    words_add_to_set(arena, &own->defined, &provided);
    LIST_EACH (symbol, &module->undefined)
        if (map_get(&provided, *symbol))
            LIST_PUSH(arena, &wanted, *symbol);
    LIST_EACH (symbol, &module->defined)
        if (!is_bound && **symbol != '_') /* those are the linker's, such as _end */
            LIST_PUSH(arena, &wanted, *symbol);
    return words_first_in_common(arena, &wanted, &worker->defined);
}

static Words find_missing(Arena *arena, const Symbols *module, const Symbols *own,
                          const Symbols *worker)
{
    Words missing = {0};
    Map offered = {0};
    words_add_to_set(arena, &own->defined, &offered);
    words_add_to_set(arena, &own->unique, &offered);
    words_add_to_set(arena, &worker->defined, &offered);
    words_add_to_set(arena, &worker->unique, &offered);
    LIST_EACH (symbol, &module->required)
        if (!map_get(&offered, *symbol))
            LIST_PUSH(arena, &missing, *symbol);
    return missing;
}

Binding isolation_bind(Arena *arena, const Build *build, const char *path, const Properties *needed,
                       bool is_bound)
{
    Properties resident = {0};
    Symbols module = {0}, own = {0}, worker = {0};
    Error ignored = {0}; /* what cannot be read will not load either, and that says why */
    linkage_libraries(arena, home_path(arena, WORKER_PROGRAM), &build->environment, &resident,
                      &ignored);
    linkage_symbols(arena, path, &module, &ignored);
    LIST_EACH (library, &resident)
        linkage_symbols(arena, library->value, &worker, &ignored);
    LIST_EACH (library, needed) {
        const char *namesake = properties_get(&resident, library->key);
        if (!namesake)
            linkage_symbols(arena, library->value, &own, &ignored);
        else if (!same_contents(namesake, library->value))
            return (Binding){.shadowed = library->key};
    }
    Binding binding = {.shadowed = find_shadowed_symbol(arena, &module, is_bound, &own, &worker)};
    if (is_bound && worker.defined.count) /* without ldd, every symbol would seem to be missing */
        binding.missing = find_missing(arena, &module, &own, &worker);
    return binding;
}
