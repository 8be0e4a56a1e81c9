#include "compare/chronicle.h"

#include "common/text.h"
#include "compare/calendar.h"
#include "compare/snapshots.h"
#include "compare/timeline.h"
#include "db/store_history.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Inquiry *inquiry;
    const Run *named; /* what the operand is as a side of a comparison */
    Pattern *filter;
    History *history;
    Timeline *timeline;
} Reader;

/* Lists the wanted moments in the history, the oldest first, and gives the index of each in `all`.
 */
static const size_t *choose_moments(const Reader *reader, const Moments *all)
{
    History *history = reader->history;
    const size_t *order = calendar_order(reader->arena, all, &history->warnings);
    size_t last = reader->inquiry->last, first = last && last < all->count ? all->count - last : 0;
    for (size_t i = first; i < all->count; i++)
        LIST_PUSH(reader->arena, &history->moments, all->items[order[i]]);
    return order + first;
}

static bool read_file(const Reader *reader, Error *error)
{
    Moments all = {0};
    History *history = reader->history;
    const Snapshot *snapshots =
        snapshots_cut(reader->arena, reader->named, reader->filter, &all, &history->warnings);
    if (all.count < 2 && !reader->named->commit && !reader->named->created)
        return error_input(error,
                           "%s has no history: a table needs a commit or a date column. To keep "
                           "results of another format, use bench-db import",
                           reader->inquiry->operand);
    LIST_EACH (warning, &reader->named->warnings)
        words_add_once(reader->arena, &history->warnings, *warning);
    const size_t *indices = choose_moments(reader, &all);
    for (size_t i = 0; i < history->moments.count; i++)
        timeline_add(reader->timeline, i, &snapshots[indices[i]]);
    return true;
}

/* A control stores one variant under both labels, so it is no part of either's story. A label that
 * has nothing else is a record of the noise floor. */
static Moments without_controls(const Reader *reader, const Moments *all)
{
    Moments kept = {0};
    LIST_EACH (moment, all)
        if (!moment->control)
            LIST_PUSH(reader->arena, &kept, *moment);
    size_t controls = all->count - kept.count;
    if (controls)
        LIST_PUSH(reader->arena, &reader->history->warnings,
                  !kept.count ? "every run is a control"
                              : arena_format(reader->arena, "%zu control run%s left out", controls,
                                             controls > 1 ? "s are" : " is"));
    return kept.count ? kept : *all;
}

static bool read_runs(const Reader *reader, Store *store, Error *error)
{
    Moments all = {0};
    const char *selection = NULL;
    if (!store_list_moments(store, reader->arena, reader->named->id, &all, error) ||
        (reader->filter &&
         !(selection = store_select_cases(store, reader->arena, reader->filter, error))))
        return false;
    Moments kept = without_controls(reader, &all);
    choose_moments(reader, &kept);
    const Moments *moments = &reader->history->moments;
    for (size_t i = 0; i < moments->count && !error->code; i++) {
        Arena *scratch = arena_new();
        Snapshot snapshot = {0};
        if (store_load_snapshot(store, scratch, moments->items[i].run, selection, &snapshot, error))
            timeline_add(reader->timeline, i, &snapshot);
        arena_free(scratch);
    }
    return !error->code;
}

/* The operand has named a stored run, so it is [NAME=][run:|FILE:]RUN. */
static const char *database_of(const Reader *reader)
{
    const char *word = reader->inquiry->operand, *equals = strchr(word, '=');
    const char *side = equals && equals > word ? equals + 1 : word, *colon = strrchr(side, ':');
    if (colon && !text_starts_with(side, "run:"))
        return arena_slice(reader->arena, side, (size_t)(colon - side));
    return store_path(reader->inquiry->sources->database);
}

static bool read_stored(const Reader *reader, Error *error)
{
    Store *store = store_open(database_of(reader), STORE_EXISTING, error);
    bool ok = store && read_runs(reader, store, error);
    store_close(store);
    return ok;
}

static bool explain_emptiness(const Reader *reader, const Rules *rules, Error *error)
{
    const Run *run = reader->named;
    if (!rules->filter)
        return error_input(error, "'%s' holds no measurement", reader->history->label);
    if (!run->cases.count)
        return error_input(error, "--filter '%s' matches no case", rules->filter);
    return error_input(error, "--filter '%s' matches no case; names look like '%s'", rules->filter,
                       run->cases.items[0]->name);
}

bool chronicle_read(Arena *arena, const Inquiry *inquiry, const Rules *rules, History *history,
                    Error *error)
{
    Reader reader = {arena, inquiry, .history = history,
                     .timeline = timeline_new(arena, history, rules)};
    if (rules->filter && !(reader.filter = pattern_new(rules->filter, error)))
        return error_locate(error, "--filter");
    Words operands = {0};
    LIST_PUSH(arena, &operands, inquiry->operand);
    Runs runs = {0};
    bool ok = operands_load(arena, inquiry->sources, &operands, &runs, error);
    if (ok) {
        reader.named = runs.items[0];
        history->label = arena_text(arena, reader.named->label);
        ok = (reader.named->id ? read_stored(&reader, error) : read_file(&reader, error)) &&
             timeline_finish(reader.timeline, error) &&
             (history->trends.count || explain_emptiness(&reader, rules, error));
    }
    runs_free(&runs);
    pattern_free(reader.filter);
    return ok;
}
