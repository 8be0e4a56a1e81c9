#include "runner/schedule/explain.h"

#include "common/cli/interrupt.h"
#include "common/cli/progress.h"
#include "common/system/files.h"
#include "runner/demangle.h"

#include <math.h>

typedef struct {
    Entry entry;
    bool has_given_counters;
} Explained;

typedef struct {
    Explanations *explanations;
    const Job *job;
    WorkerState worker;
    Supervisor *supervisor;
    CodeRequests code;
} Pass;

/* A label holds no ':'. */
static const char *key_of(Arena *arena, const WorkerSpec *spec, const Entry *entry)
{
    return arena_format(arena, "%s:%s", spec->runs.items[entry->side]->label, entry->result.name);
}

/* Names are demangled here, since the demangler's library would displace a module's own copy. */
static void take_symbols(Arena *arena, const Explanation *explanation, CodeRequests *code)
{
    for (size_t i = 0; explanation && i < explanation->kernels.ranked.count; i++) {
        KernelFacts *kernel = &explanation->kernels.ranked.items[i];
        if (explanation->cubins.items[i])
            LIST_PUSH(arena, code,
                      (CodeRequest){explanation->cubins.items[i], kernel->name, &kernel->code});
        kernel->name = demangle(arena, kernel->name);
    }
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
        Explained *explained = ARENA_NEW(arena, Explained);
        explained->entry = *entry;
        take_symbols(arena, entry->explanation, &pass->code);
        map_put(arena, &pass->explanations->results, key_of(arena, pass->worker.spec, entry),
                explained);
    }
    return !interrupt_pending(error);
}

bool explain_worker(Explanations *explanations, const Job *job, WorkerState *worker, Error *error)
{
    if (!explanations->cubin_folder &&
        !(explanations->cubin_folder = files_temporary_folder(explanations->arena, error)))
        return false;
    explanations->code.arena = explanations->arena;
    worker->request.cubin_folder = explanations->cubin_folder;
    size_t trials = worker->catalog.trials.count;
    Pass pass = {explanations, job, .worker = *worker};
    pass.worker.request.goal = GOAL_EXPLAIN;
    pass.worker.request.exchange = (Exchange){0};
    pass.worker.failed = arena_array(explanations->arena, trials, sizeof(EntrySet));
    Progress progress = progress_start(trials);
    bool ok = true;
    for (; ok && progress.done < trials; progress.done++) {
        progress_show(&progress, "profiling");
        if (worker_processes_left(worker, job, progress.done))
            ok = explain_trial(&pass, progress.done, error);
    }
    progress_clear(&progress);
    supervisor_stop(pass.supervisor);
    if (ok)
        code_read(&explanations->code, &pass.code, &explanations->code_error);
    return ok;
}

void explanations_finish(Explanations *explanations)
{
    files_remove(explanations->cubin_folder);
}

static Explained *find_explained(const Explanations *explanations, const WorkerSpec *spec,
                                 const Entry *entry)
{
    Arena *scratch = arena_new();
    Explained *explained = map_get(&explanations->results, key_of(scratch, spec, entry));
    arena_free(scratch);
    return explained;
}

void explain_recall_choices(const Explanations *explanations, const WorkerState *worker,
                            MeasureRequest *asked)
{
    const Entries *trial = &worker->catalog.trials.items[asked->trial];
    for (size_t i = 0; i < trial->count; i++) {
        const Explained *explained = find_explained(explanations, worker->spec, &trial->items[i]);
        if (explained && explained->entry.explanation)
            asked->explained_choices[i] = explained->entry.explanation->choices;
    }
}

static const char *find_disagreement(const Case *timed, const Case *explained)
{
    LIST_EACH (attribute, &explained->attributes) {
        const char *value = properties_get(&timed->attributes, attribute->key);
        if (value && !text_equal(value, attribute->value))
            return attribute->key;
    }
    return NULL;
}

static void add_counters(Arena *arena, Case *c, const double counters[COUNTER_COUNT])
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const CounterInfo *info = &counter_infos[counter];
        if (isnan(counters[counter]) || case_find_series(c, info->metric))
            continue;
        Series *series = ARENA_NEW(arena, Series);
        *series = (Series){info->metric, info->unit, .better = info->better};
        LIST_PUSH(arena, &series->samples, (Sample){counters[counter], .round = NO_ROUND});
        LIST_PUSH(arena, &c->series, series);
    }
}

static bool lacks_sass(const CaseKernels *kernels)
{
    LIST_EACH (kernel, &kernels->ranked)
        if (kernel->code.hash && !kernel->code.sass)
            return true;
    return false;
}

static void add_kernels(const Explanations *explanations, Arena *arena, Case *c,
                        const Explanation *explanation)
{
    c->kernels = explanation->kernels;
    if (explanation->counters_failure)
        notes_add_once(arena, &c->notes,
                       (Note){NOTE_NO_COUNTERS, .detail = explanation->counters_failure});
    if (lacks_sass(&c->kernels))
        notes_add_once(arena, &c->notes,
                       (Note){NOTE_NO_SASS, .detail = explanations->code_error.message});
}

void explain_attach(Explanations *explanations, Arena *arena, const WorkerSpec *spec, Entry *entry)
{
    Case *timed = &entry->result;
    Explained *explained = find_explained(explanations, spec, entry);
    if (timed->status != STATUS_OK)
        return;
    if (!explained) {
        notes_add_once(arena, &timed->notes, (Note){.kind = NOTE_EXPLAIN_CRASHED});
        return;
    }
    CodeRequests code = {0};
    take_symbols(arena, entry->explanation, &code);
    code_read(&explanations->code, &code, &explanations->code_error);

    const Entry *source = entry->explanation ? entry : &explained->entry;
    const Explanation *explanation = source->explanation;
    const char *key = find_disagreement(timed, &source->result);
    if (!explanation || explanation->failure) {
        notes_add_once(arena, &timed->notes,
                       (Note){NOTE_EXPLAIN_FAILED, .detail = explanation ? explanation->failure
                                                                         : source->result.reason});
    } else if (key) {
        notes_add_once(arena, &timed->notes, (Note){NOTE_EXPLAIN_DISAGREES, .name = key});
    } else {
        add_kernels(explanations, arena, timed, explanation);
        /* A copy for each process would pass for as many measurements. */
        if (!explained->has_given_counters)
            add_counters(arena, timed, explanation->counters);
        explained->has_given_counters = true;
    }
}
