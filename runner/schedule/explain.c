#include "runner/schedule/explain.h"

#include "common/cli/interrupt.h"
#include "common/cli/progress.h"
#include "runner/demangle.h"

typedef struct {
    Explanations *explanations;
    const Job *job;
    WorkerState worker;
    Supervisor *supervisor;
} Pass;

/* A label holds no ':'. */
static const char *key_of(Arena *arena, const WorkerSpec *spec, const Entry *entry)
{
    return arena_format(arena, "%s:%s", spec->runs.items[entry->side]->label, entry->result.name);
}

static bool explain_trial(Pass *pass, size_t trial, Error *error)
{
    Arena *arena = pass->explanations->arena;
    MeasureRequest asked = {.trial = trial};
    MeasureResult measured = {0};
    while ((asked.entries = worker_entries_left(&pass->worker, trial))) {
        if (!pass->supervisor && !interrupt_pending(error))
            pass->supervisor =
                worker_start(arena, pass->job, &pass->worker, &(Properties){0}, error);
        if (!pass->supervisor)
            return false;
        supervisor_send(pass->supervisor, &asked);
        Crash crash;
        if (!supervisor_await_result(pass->supervisor, arena, &measured, &crash, error))
            return false;
        if (!crash.reason)
            break;
        measured = (MeasureResult){0};
        worker_mark_failed(&pass->worker, &asked, crash);
        supervisor_stop(pass->supervisor);
        pass->supervisor = NULL;
    }
    LIST_EACH (entry, &measured.entries) {
        /* Here, since the demangler's library would displace a module's own copy of it. */
        LIST_EACH (kernel, &entry->result.kernels.ranked)
            kernel->name = demangle(arena, kernel->name);
        map_put(arena, &pass->explanations->results, key_of(arena, pass->worker.spec, entry),
                &entry->result);
    }
    return !interrupt_pending(error);
}

bool explain_worker(Explanations *explanations, const Job *job, const WorkerState *worker,
                    Error *error)
{
    size_t trials = worker->catalog.trials.count;
    Pass pass = {explanations, job, *worker, NULL};
    pass.worker.request.goal = GOAL_EXPLAIN;
    pass.worker.request.exchange = (Exchange){0};
    pass.worker.failed = arena_array(explanations->arena, trials, sizeof(EntrySet));
    Progress progress = progress_start(trials);
    bool ok = true;
    for (; ok && progress.done < trials; progress.done++) {
        progress_show(&progress, "listing the kernels");
        if (worker_processes_left(worker, job, progress.done))
            ok = explain_trial(&pass, progress.done, error);
    }
    progress_clear(&progress);
    supervisor_stop(pass.supervisor);
    return ok;
}

/* A variant that searches for its algorithm may find another one in another process. */
static const char *find_disagreement(const Case *timed, const Case *explained)
{
    LIST_EACH (attribute, &explained->attributes) {
        const char *value = properties_get(&timed->attributes, attribute->key);
        if (value && !text_equal(value, attribute->value))
            return attribute->key;
    }
    return NULL;
}

void explain_attach(const Explanations *explanations, Arena *arena, const WorkerSpec *spec,
                    Entry *entry)
{
    Case *timed = &entry->result;
    const Case *explained = map_get(&explanations->results, key_of(arena, spec, entry));
    if (timed->status != STATUS_OK)
        return;
    const char *key = explained ? find_disagreement(timed, explained) : NULL;
    if (!explained)
        notes_add_once(arena, &timed->notes, (Note){.kind = NOTE_EXPLAIN_CRASHED});
    else if (explained->status != STATUS_OK)
        notes_add_once(arena, &timed->notes,
                       (Note){NOTE_EXPLAIN_FAILED, .detail = explained->reason});
    else if (key)
        notes_add_once(arena, &timed->notes, (Note){NOTE_EXPLAIN_DISAGREES, .name = key});
    else
        timed->kernels = explained->kernels;
}
