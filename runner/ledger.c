#include "runner/ledger.h"

#include "common/random.h"
#include "common/units.h"

static uint32_t newest_launch(const Run *run)
{
    return (uint32_t)(run->launches.count - 1);
}

static void extend_environment(Run *run, const Properties *more)
{
    Properties *environment = &run->launches.items[newest_launch(run)].environment;
    LIST_EACH (property, more)
        properties_set(run->arena, environment, property->key, property->value);
}

bool ledger_add_launch(Ledger *ledger, const Team *team, const Properties *environment,
                       Error *error)
{
    const Job *job = ledger->job;
    if (!job->database)
        return true;
    if (!ledger->store && !(ledger->store = store_open(job->database, STORE_CREATE, error)))
        return false;
    const char *uid = random_uid(team->runs.items[0]->arena);
    LIST_EACH (each, &team->runs) {
        Run *run = *each;
        uint32_t launch = run_launch(run, uid);
        run->launches.items[launch].started = arena_text(run->arena, format_now().text);
        extend_environment(run, environment);
    }
    return true;
}

static void add_result(Store *store, Run *run, const Case *result, const Properties *environment)
{
    uint32_t launch = newest_launch(run);
    extend_environment(run, environment);
    store_add_launch(store, run, launch);
    LIST_EACH (series, &result->series) {
        LIST_EACH (sample, &(*series)->samples)
            sample->launch = launch;
        LIST_EACH (summary, &(*series)->summaries)
            summary->launch = launch;
    }
    store_add_case(store, run, result, launch);
}

bool ledger_add_outcome(Ledger *ledger, const Team *team, const Outcome *outcome, Error *error)
{
    LIST_EACH (entry, &outcome->entries) {
        Run *run = team->runs.items[entry->side];
        if (entry->result.status >= STATUS_FAILED)
            map_put(run->arena, &ledger->failed, arena_text(run->arena, entry->result.name), run);
        if (ledger->job->observe)
            ledger->job->observe(run, &entry->result);
    }
    if (!ledger->store || !outcome->entries.count)
        return true;
    store_begin(ledger->store);
    /* With the first case, so that a job that measures nothing takes no label. And all sides at
     * once, or a label could still mean an older run while its rival meant this one. */
    LIST_EACH (run, &ledger->job->runs)
        if (!(*run)->id)
            store_add_run(ledger->store, *run);
    LIST_EACH (entry, &outcome->entries)
        add_result(ledger->store, team->runs.items[entry->side], &entry->result,
                   &outcome->environment);
    return store_commit(ledger->store, error);
}

bool ledger_complete(Ledger *ledger, Error *error)
{
    if (!ledger->store)
        return true;
    store_begin(ledger->store);
    LIST_EACH (run, &ledger->job->runs)
        store_mark_complete(ledger->store, *run);
    return store_commit(ledger->store, error);
}

void ledger_close(Ledger *ledger)
{
    store_close(ledger->store);
    ledger->store = NULL;
}
