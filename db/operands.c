#include "db/operands.h"

#include "common/base/text.h"
#include "common/system/parallel.h"

#include <string.h>
#include <sys/stat.h>

#define RUN_PREFIX "run:"

enum { MOST_THREADS = 16 };

/* One operand being read. It shares nothing that changes with the others. */
typedef struct {
    const Sources *sources;
    const char *word;
    Arena *arena;
    Runs runs;
    Error error;
} Load;

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool load_stored(Load *load, const char *path, const char *reference)
{
    Store *store = store_open(path, STORE_EXISTING, &load->error);
    int64_t id;
    Run *run = store && store_find_run(store, reference, &id, &load->error)
                   ? store_load_run(store, id, &load->error)
                   : NULL;
    store_close(store);
    if (!run)
        return false;
    run->database = arena_text(run->arena, path);
    run->stands_for_label = *reference != '@';
    LIST_PUSH(load->arena, &load->runs, run);
    return true;
}

static bool is_label(const char *database, const char *word)
{
    Error ignored = {0};
    Store *store = *word == '@' ? NULL : store_open(database, STORE_EXISTING, &ignored);
    int64_t id;
    bool found = store && store_find_run(store, word, &id, &ignored);
    store_close(store);
    return found;
}

static bool load_path(Load *load, const char *database, const char *path)
{
    if (!text_starts_with(path, "./") && *path != '/' && is_label(database, path))
        return error_input(&load->error,
                           "'%s' is both a path and a label in %s: write ./%s or " RUN_PREFIX "%s",
                           path, database, path, path);
    return formats_read(load->arena, path, &load->sources->hints, &load->runs, &load->error);
}

const char *operand_reference(const char *word)
{
    return text_starts_with(word, RUN_PREFIX) ? word + strlen(RUN_PREFIX) : word;
}

static bool load_side(Load *load, const char *side)
{
    const char *database = store_path(load->sources->database), *colon = strrchr(side, ':');
    if (text_starts_with(side, RUN_PREFIX))
        return load_stored(load, database, operand_reference(side));
    if (text_equal(side, "-") || exists(side))
        return load_path(load, database, side);
    if (colon)
        return load_stored(load, arena_slice(load->arena, side, (size_t)(colon - side)),
                           colon + 1) ||
               error_locate(&load->error, "%s", side);
    if (!exists(database))
        return error_input(&load->error,
                           "%s: there is no such file. If it is a label, there is no database at "
                           "%s: name one with --db",
                           side, database);
    if (!strpbrk(side, "./") || strchr(side, '~') || is_label(database, side))
        return load_stored(load, database, side);
    load_stored(load, database, side); /* for its list of labels */
    return error_locate(&load->error, "there is no such file or label");
}

const char *operand_side(const char *word)
{
    const char *equals = strchr(word, '=');
    return equals && equals > word && !exists(word) ? equals + 1 : word;
}

static void load_operand(void *loads, size_t index)
{
    Load *load = (Load *)loads + index;
    const char *side = operand_side(load->word);
    if (!load_side(load, side) || side == load->word)
        return;
    Run *run = load->runs.items[0];
    if (load->runs.count > 1)
        error_input(&load->error, "%s holds several sides: name them with --labels", side);
    run->label = arena_slice(run->arena, load->word, (size_t)(side - 1 - load->word));
}

bool operands_load(Arena *arena, const Sources *sources, const Words *operands, Runs *runs,
                   Error *error)
{
    size_t count = operands->count, from_input = 0;
    LIST_EACH (word, operands)
        from_input += text_equal(operand_side(*word), "-");
    if (from_input > 1)
        return error_input(error,
                           "only one side can be standard input: give the other as <(COMMAND)");

    Load *loads = arena_array(arena, count, sizeof *loads);
    for (size_t i = 0; i < count; i++)
        loads[i] = (Load){.sources = sources, .word = operands->items[i], .arena = arena_new()};
    parallel_for(count, MOST_THREADS, load_operand, loads);
    for (Load *load = loads; load < loads + count; load++) {
        LIST_APPEND(arena, runs, &load->runs);
        if (load->error.code)
            error_set(error, load->error.code, "%s", load->error.message);
        arena_free(load->arena);
    }
    return !error->code;
}
