#include "reports/layout/whole_text.h"

#include "common/model/names.h"
#include "common/model/signatures.h"
#include "common/model/traces.h"
#include "reports/layout/phrases.h"
#include "reports/layout/ranking.h"

#include <math.h>

enum { NAME_COLUMNS = 48 };

static void add_verdict(Text *text, const char *name, const Row *row)
{
    if (row->verdict == VERDICT_IMPROVED || row->verdict == VERDICT_REGRESSED)
        text_printf(text, "%s %s %s", name, row_magnitude(row).text,
                    verdict_word(row->verdict, row->unit));
    else if (row->verdict == VERDICT_SAME)
        text_printf(text, "%s the same", name);
    else
        text_printf(text, "%s %s%% (inconclusive)", name, format_change(row->ratio).text);
}

static bool has_clock(const Row *total)
{
    return total->elapsed && total->busy && !isnan(total->elapsed->ratio * total->busy->ratio);
}

const char *whole_outcome(Arena *arena, const Comparison *comparison)
{
    const Row *total = comparison->whole.total;
    if (!total)
        return phrase_tally(arena, comparison);
    Text text = text_new(arena);
    if (has_clock(total)) {
        add_verdict(&text, "Elapsed time", total->elapsed);
        add_verdict(&text, ", GPU busy time", total->busy);
    } else {
        add_verdict(&text, "GPU time", total);
    }
    size_t shapes = comparison->whole.slower_shapes.count;
    if (shapes)
        text_printf(&text, ", %zu shape%s slower", shapes, plural(shapes));
    text_printf(&text, "; rows: %s", phrase_tally(arena, comparison));
    return text.bytes;
}

const char *whole_headline(Arena *arena, const Findings *findings)
{
    Text text = text_new(arena);
    LIST_EACH (comparison, &findings->comparisons) {
        text_separate(&text, "; ");
        if (findings->comparisons.count > 1)
            text_printf(&text, "%s: ", (*comparison)->after.label);
        text_add(&text, whole_outcome(arena, *comparison));
    }
    return text.bytes;
}

static void add_values(Text *text, const char *name, const Row *row)
{
    text_printf(text, "%s %s → %s", name, format_value(row->before.value, row->unit).text,
                format_value(row->after.value, row->unit).text);
}

static const char *word_figures(Arena *arena, const Row *total)
{
    Text text = text_new(arena);
    if (!has_clock(total)) {
        add_values(&text, "GPU time", total);
    } else {
        add_values(&text, "Elapsed", total->elapsed);
        add_values(&text, ", GPU busy", total->busy);
        text_printf(&text, ", idle %.0f%% → %.0f%%",
                    100 * case_idle_share(arena, total->before.source),
                    100 * case_idle_share(arena, total->after.source));
    }
    text_add(&text, ".");
    return text.bytes;
}

/* A shape's axes stay, however long its kernel's name. */
static const char *short_name(Arena *arena, const Case *c)
{
    return name_from_axes(arena, name_shorten(arena, c->benchmark, NAME_COLUMNS), &c->axes);
}

static const char *name_contribution(Arena *arena, const Contribution *contribution)
{
    const Row *row = contribution->row;
    if (!row)
        return contribution->source == FROM_IDLE ? "idle time" : "overlap";
    const char *name = short_name(arena, row->subject);
    if (notes_find(&row->notes, NOTE_REPLACED))
        return arena_format(arena, "%s → %s", name, short_name(arena, row->after.source));
    return row->verdict == VERDICT_ADDED || row->verdict == VERDICT_REMOVED
               ? arena_format(arena, "%s (%s)", name, verdict_name(row->verdict))
               : name;
}

static const char *word_contributions(Arena *arena, const Whole *whole)
{
    Words parts = {0};
    size_t ranges = 0;
    LIST_EACH (each, &whole->contributions)
        ranges += whole->has_ranges && each->row;
    LIST_EACH (each, &whole->contributions)
        LIST_PUSH(arena, &parts,
                  arena_format(arena, "%s%s from %s", each->seconds > 0 ? "+" : "-",
                               format_value(fabs(each->seconds), UNIT_SECONDS).text,
                               name_contribution(arena, each)));
    return arena_format(arena, "The largest part%s of the change: %s.%s", plural(parts.count),
                        words_join(arena, &parts, "; "),
                        ranges > 1 ? " A range includes those nested in it." : "");
}

static const char *word_shapes(Arena *arena, const Rows *shapes)
{
    const Row *worst = ranking_rows(arena, shapes).items[0];
    return arena_format(
        arena, "A kernel's mean hides %s%s, which is %s slower: see --group shape.",
        shapes->count > 1 ? arena_format(arena, "%zu slower shapes, such as ", shapes->count) : "",
        short_name(arena, worst->subject), row_magnitude(worst).text);
}

const char *whole_window(Arena *arena, const Case *total)
{
    const char *range = properties_get(&total->attributes, ATTRIBUTE_RANGE);
    const char *skip = properties_get(&total->attributes, ATTRIBUTE_SKIP);
    Words parts = {0};
    if (properties_get(&total->attributes, ATTRIBUTE_PROFILER))
        LIST_PUSH(arena, &parts, "between cudaProfilerStart and Stop");
    if (range)
        LIST_PUSH(arena, &parts, arena_format(arena, "in the ranges that match '%s'", range));
    if (skip)
        LIST_PUSH(arena, &parts, arena_format(arena, "after the first %s s", skip));
    return words_join(arena, &parts, " and ");
}

static double calls_left_out(Arena *arena, const Case *total)
{
    return fmax(0, case_median(arena, total, METRIC_LEFT_OUT));
}

Words whole_sentences(Arena *arena, const Comparison *comparison)
{
    const Whole *whole = &comparison->whole;
    Words sentences = {0};
    if (whole->total)
        LIST_PUSH(arena, &sentences, word_figures(arena, whole->total));
    if (whole->contributions.count)
        LIST_PUSH(arena, &sentences, word_contributions(arena, whole));
    if (whole->slower_shapes.count)
        LIST_PUSH(arena, &sentences, word_shapes(arena, &whole->slower_shapes));
    if (!whole->total)
        return sentences;
    const Case *before = whole->total->before.source, *after = whole->total->after.source;
    const char *window = whole_window(arena, before);
    if (*window && text_equal(window, whole_window(arena, after)))
        LIST_PUSH(arena, &sentences,
                  arena_format(
                      arena,
                      "Only the work %s counts, which leaves out %.0f calls before and %.0f after.",
                      window, calls_left_out(arena, before), calls_left_out(arena, after)));
    if (whole->steps != 1)
        LIST_PUSH(
            arena, &sentences,
            arena_format(arena,
                         "--skip leaves %s %.3g× as many steps, so its sums are divided by that.",
                         comparison->after.label, whole->steps));
    return sentences;
}

const char *whole_warm_up_advice(Arena *arena, const char *seconds)
{
    return arena_format(arena,
                        "if that is warm-up, leave it out with --skip %s, or mark the later steps "
                        "with cudaProfilerStart or a --range",
                        seconds);
}

Words whole_describe_run(Arena *arena, const Run *run)
{
    const Case *total = trace_total(run);
    const char *window = whole_window(arena, total);
    const char *warm_up = properties_get(&total->attributes, ATTRIBUTE_WARM_UP);
    Words lines = {0};
    LIST_PUSH(
        arena, &lines,
        arena_format(arena, "%s elapsed, with the GPU busy for %s and idle for %.0f%%",
                     format_value(case_median(arena, total, METRIC_ELAPSED), UNIT_SECONDS).text,
                     format_value(case_median(arena, total, METRIC_BUSY), UNIT_SECONDS).text,
                     100 * case_idle_share(arena, total)));
    if (*window)
        LIST_PUSH(arena, &lines,
                  arena_format(arena, "only the work %s counts: %.0f calls are left out", window,
                               calls_left_out(arena, total)));
    if (warm_up)
        LIST_PUSH(arena, &lines,
                  arena_format(arena, "the start is unlike the rest: %s",
                               whole_warm_up_advice(arena, warm_up)));
    return lines;
}
