#include "db/operands.h"

#include "common/text.h"

#include <string.h>

#define RUN_PREFIX "run:"

static Run *load_stored(const char *path, const char *reference, Error *error)
{
    Store *store = store_open(path, STORE_EXISTING, error);
    int64_t id;
    Run *run = store && store_find_run(store, reference, &id, error)
                   ? store_load_run(store, id, error)
                   : NULL;
    store_close(store);
    return run;
}

static Run *load_operand(Arena *arena, const Sources *sources, const char *operand, Error *error)
{
    if (text_starts_with(operand, RUN_PREFIX))
        return load_stored(store_path(sources->database), operand + strlen(RUN_PREFIX), error);
    const char *colon = strrchr(operand, ':');
    if (colon)
        return load_stored(arena_slice(arena, operand, (size_t)(colon - operand)), colon + 1,
                           error);
    return load_stored(store_path(sources->database), operand, error);
}

bool operands_load(Arena *arena, const Sources *sources, const Words *operands, Runs *runs,
                   Error *error)
{
    LIST_EACH (operand, operands) {
        const char *equals = strchr(*operand, '=');
        Run *run = load_operand(arena, sources, equals ? equals + 1 : *operand, error);
        if (!run)
            return error_locate(error, "%s", *operand);
        if (equals)
            run->label = arena_slice(run->arena, *operand, (size_t)(equals - *operand));
        LIST_PUSH(arena, runs, run);
    }
    return true;
}
