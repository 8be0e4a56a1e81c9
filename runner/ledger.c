#include "runner/ledger.h"

#include "common/random.h"
#include "common/units.h"

static uint32_t newest_launch(const Run *run)
{
    return (uint32_t)(run->launches.count - 1);
}

/* Gives whether that changed anything. */
static bool extend_environment(Run *run, const Properties *more)
{
    Properties *environment = &run->launches.items[newest_launch(run)].environment;
    bool changed = false;
    LIST_EACH (property, more) {
        changed |= !text_equal(properties_get(environment, property->key), property->value);
        properties_set(run->arena, environment, property->key, property->value);
    }
    return changed;
}

bool ledger_add_launch(Ledger *ledger, const Properties *environment, Error *error)
{
    if (!ledger->store)
        return true;
    const char *uid = random_uid(ledger->runs->items[0]->arena);
    Figure now = format_now();
    store_begin(ledger->store);
    LIST_EACH (each, ledger->runs) {
        Run *run = *each;
        uint32_t launch = run_launch(run, uid);
        run->launches.items[launch].started = arena_text(run->arena, now.text);
        extend_environment(run, environment);
        if (run->id)
            store_add_launch(ledger->store, run, launch);
        else
            store_add_run(ledger->store, run);
    }
    return store_commit(ledger->store, error);
}

bool ledger_add_outcome(Ledger *ledger, const Outcome *outcome, Error *error)
{
    if (!ledger->store || !outcome->entries.count)
        return true;
    store_begin(ledger->store);
    LIST_EACH (entry, &outcome->entries) {
        Run *run = ledger->runs->items[entry->side];
        uint32_t launch = newest_launch(run);
        if (extend_environment(run, &outcome->environment))
            store_add_launch(ledger->store, run, launch);
        LIST_EACH (series, &entry->result.series)
            LIST_EACH (sample, &(*series)->samples)
                sample->launch = launch;
        store_add_case(ledger->store, run, &entry->result, launch);
    }
    return store_commit(ledger->store, error);
}

bool ledger_complete(Ledger *ledger, Error *error)
{
    if (!ledger->store)
        return true;
    store_begin(ledger->store);
    LIST_EACH (run, ledger->runs)
        store_mark_complete(ledger->store, *run);
    return store_commit(ledger->store, error);
}
