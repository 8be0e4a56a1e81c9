#include "runner/job.h"

#include "runner/interrupt.h"
#include "runner/ledger.h"
#include "runner/progress.h"
#include "runner/supervisor.h"

typedef struct {
    const Job *job;
    Arena *arena;
    Ledger ledger;
    Progress progress;
    Catalog catalog;
    Supervisor *worker; /* NULL between a death and the next order */
    /* The last outcome is saved while the worker is busy with the next, so it never waits for a
     * disk. */
    Outcome unsaved;
    Arena *unsaved_arena;
    Map failed; /* by name, so that a case counts once however often it fails */
} Session;

bool job_list(Arena *arena, const Job *job, Words *names, Error *error)
{
    Catalog catalog = {0};
    Supervisor *worker =
        supervisor_start(arena, &job->request, job->timeout_seconds, &catalog, error);
    if (!worker)
        return false;
    supervisor_stop(worker);
    Map seen = {0};
    LIST_EACH (trial, &catalog.trials) {
        LIST_EACH (entry, trial) {
            if (!map_get(&seen, entry->result.name))
                LIST_PUSH(arena, names, entry->result.name);
            map_put(arena, &seen, entry->result.name, entry);
        }
    }
    return true;
}

static bool save(Session *session, Error *error)
{
    LIST_EACH (entry, &session->unsaved.entries) {
        if (entry->result.status >= STATUS_FAILED)
            map_put(session->arena, &session->failed,
                    arena_text(session->arena, entry->result.name), session);
        if (session->job->observe) {
            progress_clear(&session->progress);
            session->job->observe(session->job->runs.items[entry->side], &entry->result);
        }
    }
    bool ok = ledger_add_outcome(&session->ledger, &session->unsaved, error);
    session->unsaved = (Outcome){0};
    arena_free(session->unsaved_arena);
    session->unsaved_arena = NULL;
    return ok;
}

/* Orders go by position, so every worker must see the same trials. */
static bool same_trials(const Catalog *a, const Catalog *b)
{
    for (size_t i = 0; a->trials.count == b->trials.count && i < a->trials.count; i++) {
        const Entries *x = &a->trials.items[i], *y = &b->trials.items[i];
        if (x->count != y->count || !text_equal(x->items[0].result.name, y->items[0].result.name))
            return false;
    }
    return a->trials.count == b->trials.count;
}

/* The database is opened only now, so that a mistake in the command leaves no file behind. */
static bool open_ledger(Session *session, Error *error)
{
    const char *path = session->job->database;
    return session->ledger.store || !path ||
           (session->ledger.store = store_open(path, STORE_CREATE, error));
}

static bool start_worker(Session *session, Error *error)
{
    const Job *job = session->job;
    bool is_first = !session->catalog.trials.count;
    Arena *arena = is_first ? session->arena : arena_new();
    Catalog catalog = {0};
    Properties environment;
    session->worker = supervisor_start(arena, &job->request, job->timeout_seconds, &catalog, error);
    if (is_first)
        session->catalog = catalog;
    bool ok = session->worker &&
              (same_trials(&catalog, &session->catalog) ||
               error_input(error, "the modules' cases changed while they were being measured")) &&
              supervisor_await_ready(session->worker, arena, &environment, error) &&
              open_ledger(session, error) &&
              ledger_add_launch(&session->ledger, &environment, error);
    if (!is_first)
        arena_free(arena);
    return ok;
}

static bool stop_worker(Session *session, Error *error)
{
    bool ok = save(session, error);
    supervisor_stop(session->worker);
    session->worker = NULL;
    return ok;
}

/* Fails the entries whose code was running, and gives them. */
static EntrySet blame(Session *session, const Order *order, Death death)
{
    EntrySet blamed =
        death.suspects & order->entries ? death.suspects & order->entries : order->entries;
    const Entries *trial = &session->catalog.trials.items[order->trial];
    session->unsaved = (Outcome){0};
    for (size_t i = 0; i < trial->count; i++) {
        Entry entry = trial->items[i];
        entry.result.status = STATUS_FAILED;
        entry.result.reason = death.reason;
        if (blamed >> i & 1)
            LIST_PUSH(session->unsaved_arena, &session->unsaved.entries, entry);
    }
    return blamed;
}

static bool measure_trial(Session *session, size_t index, size_t launch, Error *error)
{
    const Entries *trial = &session->catalog.trials.items[index];
    const char *name = trial->items[0].result.name;
    Order order = {.trial = index,
                   .entries = ~(EntrySet)0 >> (MOST_ENTRIES - trial->count),
                   .shuffle_seed = (session->job->request.seed ^ hash_text(name)) + launch};
    while (order.entries) {
        if (interrupt_pending(error) || (!session->worker && !start_worker(session, error)))
            return false;
        supervisor_order(session->worker, &order);
        if (!save(session, error))
            return false;
        progress_show(&session->progress, name);

        Death death;
        Outcome outcome = {0};
        session->unsaved_arena = arena_new();
        if (!supervisor_await_outcome(session->worker, session->unsaved_arena, &outcome, &death,
                                      error))
            return false;
        session->unsaved = outcome;
        order.entries &= death.reason ? ~blame(session, &order, death) : 0;
        if (death.reason && !stop_worker(session, error))
            return false;
    }
    session->progress.done++;
    return true;
}

static bool measure_all(Session *session, Error *error)
{
    if (!start_worker(session, error))
        return false;
    size_t trials = session->catalog.trials.count;
    session->progress = progress_start(session->job->launches * trials);
    for (size_t launch = 0; launch < session->job->launches; launch++) {
        for (size_t trial = 0; trial < trials; trial++)
            if (!measure_trial(session, trial, launch, error))
                return false;
        if (launch + 1 < session->job->launches && !stop_worker(session, error))
            return false;
    }
    return save(session, error) && ledger_complete(&session->ledger, error);
}

bool job_run(const Job *job, size_t *failures, Error *error)
{
    Session session = {.job = job, .arena = arena_new(), .ledger.runs = &job->runs};
    bool ok = measure_all(&session, error);
    ok = stop_worker(&session, error) && ok;
    progress_clear(&session.progress);
    *failures = session.failed.count;
    store_close(session.ledger.store);
    arena_free(session.arena);
    return ok;
}
