#include "runner/schedule/run_writer.h"

#include "common/base/random.h"
#include "common/base/units.h"
#include "common/cli/interrupt.h"
#include "common/cli/notice.h"
#include "common/system/files.h"
#include "reports/layout/note_text.h"
#include "runner/schedule/identity.h"
#include "runner/schedule/resume_file.h"

static bool connect(RunWriter *writer, Error *error)
{
    if (!writer->store)
        writer->store = store_open(writer->job->database, STORE_CREATE, error);
    if (writer->store)
        store_set_interrupt_check(writer->store, interrupt_pending);
    return writer->store;
}

/* A job without a name is found by its first label. */
static void adopt_interrupted_job(RunWriter *writer)
{
    const Runs *runs = &writer->job->runs;
    const char *job = store_interrupted_job(writer->store, writer->arena, runs->items[0]->label);
    for (size_t i = 0; job && i < runs->count; i++)
        runs->items[i]->job = job;
}

/* Release 0.1.0 guessed the device, and so may have begun this job with the other default. */
static void adopt_stored_processes(RunWriter *writer, Fingerprint cases)
{
    Job other = *writer->job;
    other.processes = other.processes == 1 ? SEVERAL_PROCESSES : 1;
    Figure sweep = identity_of_sweep(writer->arena, &other, cases);
    if (store_has_sweep(writer->store, other.runs.items[0]->job, sweep.text)) {
        writer->job->processes = other.processes;
        writer->record.sweep = arena_text(writer->arena, sweep.text);
    }
}

static bool find_earlier(RunWriter *writer, Fingerprint cases, ShardState *state, Error *error)
{
    const Job *job = writer->job;
    if (!connect(writer, error))
        return false;
    store_begin(writer->store);
    if (!job->name)
        adopt_interrupted_job(writer);
    if (job->has_processes_by_device)
        adopt_stored_processes(writer, cases);
    LIST_EACH (run, &job->runs) {
        ShardState own = store_find_shard(writer->store, *run, &writer->record);
        *state = own > *state ? own : *state;
        StoredCases *stored = ARENA_NEW(writer->arena, StoredCases);
        if (own != SHARD_ABSENT)
            *stored = store_tally_cases(writer->store, writer->arena, *run);
        map_put(writer->arena, &writer->earlier, (*run)->label, stored);
    }
    return store_commit(writer->store, error) ||
           (job->name ? error_locate(error, "--job %s", job->name)
                      : error_locate(error, "cannot resume %s (without --resume, a new run starts)",
                                     job->runs.items[0]->label));
}

bool run_writer_open(RunWriter *writer, Fingerprint cases, Error *error)
{
    const Job *job = writer->job;
    Arena *arena = writer->arena;
    writer->record =
        (ShardRecord){.sweep = arena_text(arena, identity_of_sweep(arena, job, cases).text),
                      .code = arena_text(arena, identity_of_code(job).text),
                      .shard = job->shard,
                      .attempt = random_uid(arena)};
    if (!job->database || (!job->name && !job->resumes))
        return true;
    ShardState state = SHARD_ABSENT;
    /* A named job claims its shard before it measures, even if that makes the file. */
    if ((job->name || path_exists(job->database)) && !find_earlier(writer, cases, &state, error))
        return false;
    if (state == SHARD_ABSENT && !job->name)
        notice("there is no interrupted run to resume: starting a new one");
    return state == SHARD_ABSENT || job->resumes ||
           error_input(error, "%s already holds shard %zu/%zu of the job %s: %s", job->database,
                       job->shard.number, job->shard.count, job->name,
                       state == SHARD_BEGUN ? "finish it with --resume, or name another --job"
                                            : "name another --job");
}

static void note_status(RunWriter *writer, const char *name, Status status)
{
    if (status >= STATUS_FAILED)
        map_put(writer->arena, &writer->failed, arena_text(writer->arena, name), writer);
}

Tally run_writer_recall(RunWriter *writer, const Run *run, const char *name)
{
    const StoredCases *stored = map_get(&writer->earlier, run->label);
    const Tally *tally = stored ? map_get(&stored->tallies, name) : NULL;
    if (!tally)
        return (Tally){0};
    note_status(writer, name, tally->status);
    return *tally;
}

size_t run_writer_recall_processes(RunWriter *writer, const Run *run)
{
    const StoredCases *stored = map_get(&writer->earlier, run->label);
    size_t most = 0;
    for (size_t i = 0; stored && i < stored->names.count; i++) {
        size_t processes = run_writer_recall(writer, run, stored->names.items[i]).processes;
        most = processes > most ? processes : most;
    }
    return most;
}

static uint32_t newest_process(const Run *run)
{
    return (uint32_t)(run->processes.count - 1);
}

static void extend_environment(Run *run, const Properties *more)
{
    properties_set_all(run->arena, &run->processes.items[newest_process(run)].environment, more);
}

bool run_writer_add_process(RunWriter *writer, const Runs *runs, const Properties *environment,
                            Error *error)
{
    if (!writer->job->database)
        return true;
    if (!connect(writer, error))
        return false;
    const char *uid = random_uid(runs->items[0]->arena);
    LIST_EACH (each, runs) {
        Run *run = *each;
        uint32_t process = run_process_index(run, uid);
        run->processes.items[process].started = arena_text(run->arena, format_now().text);
        extend_environment(run, environment);
    }
    return true;
}

static void add_result(Store *store, Run *run, Case *result, const Properties *environment)
{
    uint32_t process = newest_process(run);
    extend_environment(run, environment);
    store_add_process(store, run, process);
    LIST_EACH (series, &result->series) {
        LIST_EACH (sample, &(*series)->samples)
            sample->process = process;
        LIST_EACH (summary, &(*series)->summaries)
            summary->process = process;
    }
    notes_put_in_words(run->arena, &result->notes);
    store_add_case(store, run, result, process);
}

/* The runs are added with the first case, so that a job that fails before it takes no label. And
 * all sides at once, with one date, or a label could mean another job's run while its rival meant
 * this one. */
static void begin_writing(RunWriter *writer)
{
    store_begin(writer->store);
    if (writer->has_begun)
        return;
    const char *now = arena_text(writer->arena, format_now().text);
    LIST_EACH (run, &writer->job->runs) {
        (*run)->created = now;
        store_begin_shard(writer->store, *run, &writer->record);
    }
    const Run *first = writer->job->runs.items[0];
    if (!writer->job->caller)
        resume_file_write(writer->arena, first->job, writer->record.shard.number, first->command);
}

static bool end_writing(RunWriter *writer, Error *error)
{
    bool ok = store_commit(writer->store, error);
    writer->has_begun |= ok;
    return ok;
}

bool run_writer_add_result(RunWriter *writer, const WorkerSpec *spec, const MeasureResult *measured,
                           Error *error)
{
    LIST_EACH (entry, &measured->entries) {
        Run *run = spec->runs.items[entry->side];
        note_status(writer, entry->result.name, entry->result.status);
        if (writer->job->observe)
            writer->job->observe(run, &entry->result);
    }
    if (!writer->store || !measured->entries.count)
        return true;
    begin_writing(writer);
    LIST_EACH (entry, &measured->entries)
        add_result(writer->store, spec->runs.items[entry->side], &entry->result,
                   &measured->environment);
    return end_writing(writer, error);
}

bool run_writer_complete(RunWriter *writer, Error *error)
{
    if (!writer->job->database)
        return true;
    if (!connect(writer, error)) /* a shard with no case must still be accounted for */
        return false;
    begin_writing(writer);
    LIST_EACH (run, &writer->job->runs)
        store_complete_shard(writer->store, *run, &writer->record);
    if (!end_writing(writer, error))
        return false;
    resume_file_remove(writer->arena, writer->job->runs.items[0]->job, writer->record.shard.number);
    return true;
}

void run_writer_close(RunWriter *writer)
{
    store_close(writer->store);
    writer->store = NULL;
}
