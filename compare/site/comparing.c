#include "compare/site/comparing.h"

#include "common/base/text.h"
#include "common/system/parallel.h"
#include "compare/compare.h"
#include "compare/explain/differences.h"
#include "reports/layout/difference_text.h"
#include "reports/layout/phrases.h"
#include "reports/layout/whole_text.h"

#include <inttypes.h>
#include <stdatomic.h>

/* A thread takes so many pairs at once, since neighbours have a run in common. */
enum { BATCH_PAIRS = 32, MOST_THREADS = 8 };

typedef struct {
    const Site *site;
    const LabelPlan *plan;
    const char *database;
    atomic_size_t next;
} Queue;

typedef struct {
    Queue *queue;
    Arena *arena; /* for what it finds */
    Store *store;
    Run *runs[2];
    Error error;
} Comparer;

static Run *take_run(Comparer *comparer, int64_t id)
{
    for (size_t i = 0; i < COUNT_OF(comparer->runs); i++) {
        Run *run = comparer->runs[i];
        if (run && run->id == id) {
            comparer->runs[i] = NULL;
            return run;
        }
    }
    return store_load_run(comparer->store, id, &comparer->error);
}

static void hold_runs(Comparer *comparer, Run *before, Run *after)
{
    run_free(comparer->runs[0]);
    run_free(comparer->runs[1]);
    comparer->runs[0] = before;
    comparer->runs[1] = after;
}

static Side side_of(Arena *arena, const Run *run)
{
    return (Side){arena_format(arena, "%s@%" PRId64, run->label, run->id), run};
}

static void add_option(Arena *arena, Words *words, const char *option, const char *value)
{
    if (value && *value) {
        LIST_PUSH(arena, words, option);
        LIST_PUSH(arena, words, value);
    }
}

static const char *command_for(Arena *arena, const RunPair *pair, const Rules *rules)
{
    Words words = {0};
    LIST_PUSH(arena, &words, "bench-compare");
    LIST_PUSH(arena, &words, arena_format(arena, "@%" PRId64, pair->before));
    LIST_PUSH(arena, &words, arena_format(arena, "@%" PRId64, pair->after));
    add_option(arena, &words, "--filter", rules->filter);
    add_option(arena, &words, "--metric", words_join(arena, &rules->metrics, ","));
    add_option(arena, &words, "--higher-is-better", words_join(arena, &rules->higher, ","));
    add_option(arena, &words, "--lower-is-better", words_join(arena, &rules->lower, ","));
    LIST_EACH (threshold, &rules->thresholds.options)
        add_option(arena, &words, "--threshold", *threshold);
    if (!isnan(rules->noise))
        add_option(arena, &words, "--noise", arena_format(arena, "%g%%", 100 * rules->noise));
    return text_command_line(arena, (int)words.count, (char *const *)words.items);
}

/* A comparison explains only the rows that it finds changed, and a history finds smaller steps. */
static void explain_steps(Comparer *comparer, Arena *scratch, const PairPlan *plan,
                          const Comparison *comparison)
{
    Map rows = {0};
    for (size_t i = 0; plan->steps.count && i < comparison->rows.count; i++)
        map_put(scratch, &rows, comparison->rows.items[i]->subject->name,
                comparison->rows.items[i]);
    LIST_EACH (step, &plan->steps) {
        const Row *found = map_get(&rows, step->trend->name);
        if (!found || !found->before.source || !found->after.source)
            continue;
        Row row = *found;
        row.differences = differences_between(scratch, row.before.source, row.after.source);
        if (row.differences.count)
            step->difference = arena_text(comparer->arena, difference_text(scratch, &row));
    }
}

static void note_outcome(Arena *arena, Arena *scratch, RunPair *pair, const Comparison *comparison)
{
    const char *tally = whole_outcome(scratch, comparison);
    pair->outcome =
        isnan(comparison->geomean) || comparison_is_of_traces(comparison)
            ? arena_text(arena, tally)
            : arena_format(arena, "%s; %s%%%s", tally, format_change(comparison->geomean).text,
                           comparison->geomean_rows > 1 ? " on average" : "");
    pair->worst = 0;
    while (pair->worst < VERDICT_SAME && !comparison->tally[pair->worst])
        pair->worst++;
}

static bool compare_pair(Comparer *comparer, PairPlan *plan)
{
    const LabelPlan *label = comparer->queue->plan;
    RunPair *pair = &plan->pair;
    Run *before = take_run(comparer, pair->before), *after = take_run(comparer, pair->after);
    hold_runs(comparer, before, after);
    if (!before || !after)
        return false;

    Side first = side_of(comparer->arena, before);
    pair->before_name = first.label;
    Arena *scratch = arena_new();
    Rules rules = label->rules;
    rules.omits_p = true;
    Error trouble = {0};
    Comparison *comparison =
        compare_sides(scratch, first, side_of(scratch, after), &rules, &trouble);
    Findings findings = {{&comparison, 1, 1}, command_for(scratch, pair, &rules)};
    if (comparison) {
        note_outcome(comparer->arena, scratch, pair, comparison);
        explain_steps(comparer, scratch, plan, comparison);
    }
    bool ok = site_write_pair(comparer->queue->site, label->label, pair,
                              comparison ? &findings : NULL, trouble.message, &comparer->error);
    arena_free(scratch);
    return ok;
}

static void work(void *comparers, size_t index)
{
    Comparer *comparer = (Comparer *)comparers + index;
    Queue *queue = comparer->queue;
    size_t count = queue->plan->pairs.count;
    bool ok = (comparer->store = store_open(queue->database, STORE_EXISTING, &comparer->error));
    for (size_t first; ok && (first = atomic_fetch_add(&queue->next, BATCH_PAIRS)) < count;)
        for (size_t i = first; ok && i < count && i < first + BATCH_PAIRS; i++)
            ok = compare_pair(comparer, queue->plan->pairs.items[i]);
    if (!ok)
        atomic_store(&queue->next, count); /* so that the others stop too */
    hold_runs(comparer, NULL, NULL);
    store_close(comparer->store);
}

static size_t count_threads(size_t pairs)
{
    size_t count = parallel_count_cores();
    size_t batches = (pairs + BATCH_PAIRS - 1) / BATCH_PAIRS;
    count = count < batches ? count : batches;
    return count < MOST_THREADS ? count : MOST_THREADS;
}

/* Moves what the threads found out of their arenas. */
static void keep_findings(Arena *arena, const LabelPlan *plan)
{
    LIST_EACH (each, &plan->pairs) {
        (*each)->pair.before_name = arena_text(arena, (*each)->pair.before_name);
        (*each)->pair.outcome = arena_text(arena, (*each)->pair.outcome);
        LIST_EACH (step, &(*each)->steps)
            if (step->difference)
                LIST_PUSH(arena, &step->shift->causes, arena_text(arena, step->difference));
    }
}

bool pairs_compare(Arena *arena, const Site *site, const LabelPlan *plan, const char *database,
                   Error *error)
{
    Queue queue = {site, plan, database, 0};
    size_t count = count_threads(plan->pairs.count);
    Comparer *comparers = arena_array(arena, count, sizeof *comparers);
    for (size_t i = 0; i < count; i++)
        comparers[i] = (Comparer){&queue, .arena = arena_new()};
    parallel_for(count, count, work, comparers);
    keep_findings(arena, plan);
    for (Comparer *comparer = comparers; comparer < comparers + count; comparer++) {
        if (comparer->error.code)
            error_set(error, comparer->error.code, "%s", comparer->error.message);
        arena_free(comparer->arena);
    }
    return !error->code;
}
