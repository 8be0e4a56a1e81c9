#include "runner/schedule/run_writer.h"

#include "common/base/files.h"
#include "common/base/random.h"
#include "common/base/units.h"
#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "runner/schedule/resume_file.h"

static bool connect(Ledger *ledger, Error *error)
{
    if (!ledger->store)
        ledger->store = store_open(ledger->job->database, STORE_CREATE, error);
    if (ledger->store)
        store_heed(ledger->store, interrupt_pending);
    return ledger->store;
}

/* A job without a name is found by its first label. */
static void adopt_interrupted_job(Ledger *ledger)
{
    const Runs *runs = &ledger->job->runs;
    const char *job = store_interrupted_job(ledger->store, ledger->arena, runs->items[0]->label);
    for (size_t i = 0; job && i < runs->count; i++)
        runs->items[i]->job = job;
}

static bool find_earlier(Ledger *ledger, ShardState *state, Error *error)
{
    const Job *job = ledger->job;
    if (!connect(ledger, error))
        return false;
    store_begin(ledger->store);
    if (!job->name)
        adopt_interrupted_job(ledger);
    LIST_EACH (run, &job->runs) {
        ShardState own = store_find_piece(ledger->store, *run, &ledger->piece);
        *state = own > *state ? own : *state;
        Holdings *holdings = ARENA_NEW(ledger->arena, Holdings);
        if (own != SHARD_ABSENT)
            *holdings = store_tally_cases(ledger->store, ledger->arena, *run);
        map_put(ledger->arena, &ledger->earlier, (*run)->label, holdings);
    }
    return store_commit(ledger->store, error) ||
           (job->name ? error_locate(error, "--job %s", job->name)
                      : error_locate(error, "cannot resume %s (without --resume, a new run starts)",
                                     job->runs.items[0]->label));
}

bool ledger_open(Ledger *ledger, Digest cases, Error *error)
{
    const Job *job = ledger->job;
    digest_add(&cases, &job->method, sizeof job->method);
    ledger->piece = (Piece){arena_text(ledger->arena, digest_text(cases).text), job->shard,
                            random_uid(ledger->arena)};
    if (!job->database || (!job->name && !job->resumes))
        return true;
    ShardState state = SHARD_ABSENT;
    /* A named job claims its shard before it measures, even if that makes the file. */
    if ((job->name || path_exists(job->database)) && !find_earlier(ledger, &state, error))
        return false;
    if (state == SHARD_ABSENT && !job->name)
        notice("there is no interrupted run to resume: starting a new one");
    return state == SHARD_ABSENT || job->resumes ||
           error_input(error, "%s already holds shard %zu/%zu of the job %s: %s", job->database,
                       job->shard.number, job->shard.count, job->name,
                       state == SHARD_BEGUN ? "finish it with --resume, or name another --job"
                                            : "name another --job");
}

static void note_status(Ledger *ledger, const char *name, Status status)
{
    if (status >= STATUS_FAILED)
        map_put(ledger->arena, &ledger->failed, arena_text(ledger->arena, name), ledger);
}

Tally ledger_recall(Ledger *ledger, const Run *run, const char *name)
{
    const Holdings *holdings = map_get(&ledger->earlier, run->label);
    const Tally *tally = holdings ? map_get(&holdings->tallies, name) : NULL;
    if (!tally)
        return (Tally){0};
    note_status(ledger, name, tally->status);
    return *tally;
}

size_t ledger_recall_launches(Ledger *ledger, const Run *run)
{
    const Holdings *holdings = map_get(&ledger->earlier, run->label);
    size_t most = 0;
    for (size_t i = 0; holdings && i < holdings->names.count; i++) {
        size_t launches = ledger_recall(ledger, run, holdings->names.items[i]).launches;
        most = launches > most ? launches : most;
    }
    return most;
}

static uint32_t newest_launch(const Run *run)
{
    return (uint32_t)(run->launches.count - 1);
}

static void extend_environment(Run *run, const Properties *more)
{
    properties_set_all(run->arena, &run->launches.items[newest_launch(run)].environment, more);
}

bool ledger_add_launch(Ledger *ledger, const Team *team, const Properties *environment,
                       Error *error)
{
    if (!ledger->job->database)
        return true;
    if (!connect(ledger, error))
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

/* The runs are added with the first case, so that a job that fails before it takes no label. And
 * all sides at once, with one date, or a label could mean another job's run while its rival meant
 * this one. */
static void begin_writing(Ledger *ledger)
{
    store_begin(ledger->store);
    if (ledger->has_begun)
        return;
    const char *now = arena_text(ledger->arena, format_now().text);
    LIST_EACH (run, &ledger->job->runs) {
        (*run)->created = now;
        store_begin_piece(ledger->store, *run, &ledger->piece);
    }
    const Run *first = ledger->job->runs.items[0];
    receipt_keep(ledger->arena, first->job, ledger->piece.shard.number, first->command);
}

static bool end_writing(Ledger *ledger, Error *error)
{
    bool ok = store_commit(ledger->store, error);
    ledger->has_begun |= ok;
    return ok;
}

bool ledger_add_outcome(Ledger *ledger, const Team *team, const Outcome *outcome, Error *error)
{
    LIST_EACH (entry, &outcome->entries) {
        Run *run = team->runs.items[entry->side];
        note_status(ledger, entry->result.name, entry->result.status);
        if (ledger->job->observe)
            ledger->job->observe(run, &entry->result);
    }
    if (!ledger->store || !outcome->entries.count)
        return true;
    begin_writing(ledger);
    LIST_EACH (entry, &outcome->entries)
        add_result(ledger->store, team->runs.items[entry->side], &entry->result,
                   &outcome->environment);
    return end_writing(ledger, error);
}

bool ledger_complete(Ledger *ledger, Error *error)
{
    if (!ledger->job->database)
        return true;
    if (!connect(ledger, error)) /* a shard with no case must still be accounted for */
        return false;
    begin_writing(ledger);
    LIST_EACH (run, &ledger->job->runs)
        store_complete_piece(ledger->store, *run, &ledger->piece);
    if (!end_writing(ledger, error))
        return false;
    receipt_drop(ledger->arena, ledger->job->runs.items[0]->job, ledger->piece.shard.number);
    return true;
}

void ledger_close(Ledger *ledger)
{
    store_close(ledger->store);
    ledger->store = NULL;
}
