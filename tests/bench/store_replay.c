/* store_replay FROM TO: stores the runs "before" and "after" again, a transaction for each case as
 * bench-run does, and prints the seconds that took. */
#include "common/base/units.h"
#include "common/cli/notice.h"
#include "db/store/store.h"

#include <stdio.h>

enum { SIDES = 2 };

static bool load(const char *path, Run **runs, Error *error)
{
    const char *const labels[SIDES] = {"before", "after"};
    Store *store = store_open(path, STORE_EXISTING, error);
    int64_t id;
    for (size_t i = 0; i < SIDES && store && store_find_run(store, labels[i], &id, error); i++)
        runs[i] = store_load_run(store, id, error);
    store_close(store);
    return runs[0] && runs[1];
}

static void add_heading(Store *store, Run *run)
{
    Run heading = *run;
    heading.uid = NULL;
    heading.cases.count = 0;
    store_add_run(store, &heading);
    run->id = heading.id;
}

static void replay(const char *path, Run **runs, Error *error)
{
    Store *store = store_open(path, STORE_CHANGE, error);
    for (size_t i = 0; !error->code && i < runs[0]->cases.count; i++) {
        store_begin(store);
        for (size_t side = 0; side < SIDES; side++) {
            if (i == 0)
                add_heading(store, runs[side]);
            store_add_process(store, runs[side], 0);
            store_add_case(store, runs[side], runs[side]->cases.items[i], 0);
        }
        store_commit(store, error);
    }
    store_close(store);
}

int main(int argc, char **argv)
{
    Error error = {0};
    Run *runs[SIDES] = {0};
    if (argc != 3) {
        error_input(&error, "usage: store_replay FROM TO");
    } else if (load(argv[1], runs, &error)) {
        double start_seconds = clock_seconds();
        replay(argv[2], runs, &error);
        printf("%f\n", clock_seconds() - start_seconds);
    }
    for (size_t i = 0; i < SIDES; i++)
        run_free(runs[i]);
    return error_finish(&error, "store_replay");
}
