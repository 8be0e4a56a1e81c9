/* store_file DATABASE LABEL FILE: puts a result file into a database, for the benchmarks. */
#include "db/formats/formats.h"
#include "db/store.h"

static bool store_file(Arena *arena, char **words, Error *error)
{
    Runs runs = {0};
    Store *store = store_open(words[0], STORE_CREATE, error);
    bool ok = store && formats_read(arena, words[2], &(Hints){0}, &runs, error);
    if (ok) {
        runs.items[0]->label = words[1];
        store_begin(store);
        store_add_run(store, runs.items[0]);
        ok = store_commit(store, error);
    }
    store_close(store);
    runs_free(&runs);
    return ok;
}

int main(int argc, char **argv)
{
    Arena *arena = arena_new();
    Error error = {0};
    if (argc == 4)
        store_file(arena, argv + 1, &error);
    else
        error_input(&error, "usage: store_file DATABASE LABEL FILE");
    arena_free(arena);
    return error_finish(&error, "store_file");
}
