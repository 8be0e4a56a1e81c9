#include "compare/match/match.h"

#include "common/base/pattern.h"
#include "common/base/text.h"
#include "compare/match/choices.h"
#include "compare/match/strays.h"
#include "db/formats/partners.h"

typedef struct {
    const Case *before, *after;
} CasePair;
typedef LIST(CasePair) CasePairs;

static CasePairs pair_cases(Arena *arena, const Run *before, const Run *after)
{
    Partners partners = partners_find(arena, before, after);
    CasePairs pairs = {0};
    LIST_EACH (c, &before->cases)
        LIST_PUSH(arena, &pairs, (CasePair){*c, partner_of(&partners, 0, *c)});
    LIST_EACH (c, &after->cases)
        if (!partner_of(&partners, 1, *c))
            LIST_PUSH(arena, &pairs, (CasePair){NULL, *c});
    return pairs;
}

static Measure find_measure(const Case *c, const char *metric)
{
    return (Measure){.source = c, .series = c ? case_find_series(c, metric) : NULL};
}

/* A table's time is its best column. If the other table's best is its minimum, say, this one's
 * minimum is what to hold against it. */
static Measure find_like(const Case *c, const Case *other, const char *metric)
{
    const char *statistic = c && other && text_equal(metric, METRIC_TIME)
                                ? properties_get(&other->attributes, ATTRIBUTE_TIME_STATISTIC)
                                : NULL;
    return find_measure(c, statistic && case_find_series(c, statistic) ? statistic : metric);
}

static Row *new_row(Arena *arena, CasePair pair, const char *metric)
{
    Row *row = ARENA_NEW(arena, Row);
    row->subject = pair.before ? pair.before : pair.after;
    row->metric = metric;
    row->before = find_like(pair.before, pair.after, metric);
    row->after = find_like(pair.after, pair.before, metric);
    const Series *series = row->before.series ? row->before.series : row->after.series;
    row->unit = series                            ? series->unit
                : text_equal(metric, METRIC_TIME) ? UNIT_SECONDS
                                                  : UNIT_UNKNOWN;
    row->better = series ? series->better : BETTER_UNKNOWN;
    if (row->better == BETTER_UNKNOWN && row->after.series)
        row->better = row->after.series->better;
    return row;
}

Row *match_sibling(Arena *arena, const Row *model, const char *metric)
{
    if (!find_measure(model->before.source, metric).series &&
        !find_measure(model->after.source, metric).series)
        return NULL;
    Row *row = new_row(arena, (CasePair){model->before.source, model->after.source}, metric);
    row->threshold = model->threshold;
    return row;
}

static void list_metrics(Arena *arena, const Case *c, Words *metrics)
{
    for (size_t i = 0; c && i < c->series.count; i++)
        if (!words_contain(metrics, c->series.items[i]->metric))
            LIST_PUSH(arena, metrics, c->series.items[i]->metric);
}

static bool in_trouble(const Case *c)
{
    return c && c->status != STATUS_OK;
}

/* Time, or else the first metric that both sides have, or else the first. */
static const char *default_metric(CasePair pair, const Words *offered)
{
    if (!offered->count || words_contain(offered, METRIC_TIME))
        return METRIC_TIME;
    LIST_EACH (metric, offered)
        if (find_measure(pair.before, *metric).series && find_measure(pair.after, *metric).series)
            return *metric;
    return offered->items[0];
}

/* A case that was skipped or failed may have no metric at all, and still gets its row. */
static Words choose_metrics(Arena *arena, CasePair pair, const Rules *rules)
{
    Words offered = {0}, chosen = {0};
    list_metrics(arena, pair.before, &offered);
    list_metrics(arena, pair.after, &offered);
    if (words_contain(&rules->metrics, METRIC_ALL) && offered.count)
        return offered;
    if (!rules->metrics.count || words_contain(&rules->metrics, METRIC_ALL)) {
        LIST_PUSH(arena, &chosen, default_metric(pair, &offered));
        return chosen;
    }
    LIST_EACH (metric, &rules->metrics)
        if (words_contain(&offered, *metric))
            LIST_PUSH(arena, &chosen, *metric);
    if (!chosen.count && (in_trouble(pair.before) || in_trouble(pair.after)))
        LIST_PUSH(arena, &chosen, rules->metrics.items[0]);
    return chosen;
}

static bool check_metrics(Arena *arena, const CasePairs *pairs, const Rules *rules, Error *error)
{
    if (!rules->metrics.count && !rules->higher.count && !rules->lower.count)
        return true;
    Words known = {0};
    LIST_EACH (pair, pairs) {
        list_metrics(arena, pair->before, &known);
        list_metrics(arena, pair->after, &known);
    }
    return check_metric_names(arena, rules, &known, error);
}

static bool has_overlap(const CasePairs *pairs)
{
    LIST_EACH (pair, pairs)
        if (pair->before && pair->after)
            return true;
    return false;
}

/* Only a table's cases have no timer, and only there can a result pass for an axis. */
static const char *explain_strays(Arena *arena, const CasePairs *pairs)
{
    Strays strays[2] = {{0}, {0}};
    LIST_EACH (pair, pairs) {
        const Case *c = pair->before ? pair->before : pair->after;
        if (!(pair->before && pair->after) && !c->timer)
            LIST_PUSH(arena, &strays[c == pair->after], c);
    }
    return strays_explain(arena, &strays[0], &strays[1]);
}

static bool check_overlap(Arena *arena, const CasePairs *pairs, Comparison *comparison,
                          Error *error)
{
    const Side *before = &comparison->before, *after = &comparison->after;
    const char *advice = explain_strays(arena, pairs);
    if (has_overlap(pairs)) {
        if (advice)
            LIST_PUSH(arena, &comparison->warnings,
                      arena_format(arena, "some rows were removed and others added: %s", advice));
        return true;
    }
    if (!before->run->cases.count || !after->run->cases.count)
        return error_input(error, "'%s' holds no case",
                           before->run->cases.count ? after->label : before->label);
    return error_input(error,
                       "the two sides have no case in common: '%s' has names such as '%s', and "
                       "'%s' such as '%s';\n%s",
                       before->label, before->run->cases.items[0]->name, after->label,
                       after->run->cases.items[0]->name,
                       advice ? advice
                              : "to match them by the rest of their names, use "
                                "'benchmarksfiltered FILE REGEX FILE REGEX'");
}

static bool filter_pairs(CasePairs *pairs, const char *expression, Error *error)
{
    if (!expression || !pairs->count)
        return true;
    Pattern *filter = pattern_new(expression, error);
    if (!filter)
        return error_locate(error, "--filter");
    const CasePair first = pairs->items[0];
    size_t kept = 0;
    LIST_EACH (pair, pairs)
        if ((pair->before && pattern_matches(filter, pair->before->name)) ||
            (pair->after && pattern_matches(filter, pair->after->name)))
            pairs->items[kept++] = *pair;
    pairs->count = kept;
    pattern_free(filter);
    return kept || error_input(error, "--filter '%s' matches no case; names look like '%s'",
                               expression, (first.before ? first.before : first.after)->name);
}

bool match_any(Arena *arena, const Run *before, const Run *after, const char *filter)
{
    CasePairs pairs = pair_cases(arena, before, after);
    Error ignored = {0}; /* match_rows reports a bad filter */
    return filter_pairs(&pairs, filter, &ignored) && has_overlap(&pairs);
}

static bool apply_thresholds(Arena *arena, Comparison *comparison, const Rules *rules, Error *error)
{
    Words names = {0};
    LIST_EACH (row, &comparison->rows)
        LIST_PUSH(arena, &names, (*row)->subject->name);
    const double *thresholds =
        choose_thresholds(arena, rules, &names, &comparison->warnings, error);
    for (size_t i = 0; thresholds && i < names.count; i++)
        comparison->rows.items[i]->threshold = thresholds[i];
    return thresholds;
}

bool match_rows(Arena *arena, Comparison *comparison, const Rules *rules, Error *error)
{
    CasePairs pairs = pair_cases(arena, comparison->before.run, comparison->after.run);
    if (!check_overlap(arena, &pairs, comparison, error) ||
        !filter_pairs(&pairs, rules->filter, error) || !check_metrics(arena, &pairs, rules, error))
        return false;
    LIST_EACH (pair, &pairs) {
        Words metrics = choose_metrics(arena, *pair, rules);
        LIST_EACH (metric, &metrics) {
            Row *row = new_row(arena, *pair, *metric);
            row->better = choose_better(rules, row->metric, row->better);
            LIST_PUSH(arena, &comparison->rows, row);
        }
    }
    return apply_thresholds(arena, comparison, rules, error);
}
