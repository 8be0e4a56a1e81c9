#include "reports/phrases.h"

#include "common/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *phrase_tally(Arena *arena, const Comparison *comparison)
{
    /* "slower" only if every such row is a time or a rate; else "worse" covers them all. */
    const char *units[VERDICT_COUNT] = {0};
    LIST_EACH (row, &comparison->rows)
        if (!units[(*row)->verdict] ||
            !(unit_is_duration((*row)->unit) || unit_is_rate((*row)->unit)))
            units[(*row)->verdict] = (*row)->unit;
    Text text = text_new(arena);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (comparison->tally[verdict]) {
            text_separate(&text, ", ");
            text_printf(&text, "%zu %s", comparison->tally[verdict],
                        verdict_word(verdict, units[verdict]));
        }
    }
    return text.bytes;
}

static const char *phrase_evidence(Arena *arena, const Comparison *comparison)
{
    static const char *const kinds[] = {
        [EVIDENCE_PAIRED] = "paired rounds",
        [EVIDENCE_LAUNCHES] = "several launches a side",
        [EVIDENCE_SAMPLES] = "one process's samples",
        [EVIDENCE_SUMMARY] = "one process's summary",
        [EVIDENCE_SINGLE] = "single values",
    };
    Words seen = {0};
    LIST_EACH (row, &comparison->rows)
        if ((*row)->evidence != EVIDENCE_NONE)
            words_add_once(arena, &seen, kinds[(*row)->evidence]);
    return words_join(arena, &seen, ", ");
}

const char *phrase_basis(Arena *arena, const Comparison *comparison)
{
    Text text = text_new(arena);
    if (comparison->geomean_rows > 1)
        text_printf(&text, "geometric mean of %s %s%% over %zu rows; ", comparison->geomean_metric,
                    format_change(comparison->geomean).text, comparison->geomean_rows);
    text_printf(&text, "threshold %g%%", 100 * comparison->threshold);
    size_t exempt = 0;
    LIST_EACH (row, &comparison->rows)
        exempt += (*row)->threshold != comparison->threshold;
    if (exempt)
        text_printf(&text, " (another for %zu row%s)", exempt, plural(exempt));
    const char *evidence = phrase_evidence(arena, comparison);
    if (*evidence)
        text_printf(&text, "; from %s", evidence);
    return text.bytes;
}

/* Our own times are shortened to the minute. A file's are shown as it gave them. */
static void add_date(Text *text, const char *date)
{
    if (strlen(date) == strlen("2026-03-01T14:05:09Z") && date[10] == 'T' && date[19] == 'Z')
        text_printf(text, "%.10s %.5s UTC", date, date + 11);
    else
        text_add(text, date);
}

const char *phrase_origin(Arena *arena, const Run *run)
{
    Text text = text_new(arena);
    if (run->id)
        text_printf(&text, "run @%" PRId64, run->id);
    if (run->source) {
        text_separate(&text, " of ");
        text_add(&text, run->source);
    }
    if (run->created) {
        text_separate(&text, ", ");
        add_date(&text, run->created);
    }
    if (run->commit) {
        bool is_hash = !run->commit[strspn(run->commit, "0123456789abcdef")];
        text_separate(&text, ", ");
        text_printf(&text, "commit %.*s%s", is_hash ? 8 : (int)strlen(run->commit), run->commit,
                    run->dirty ? " with changes" : "");
    }
    return text.bytes;
}

double environment_number(const Run *run, const char *key)
{
    const char *text = run_environment(run, key);
    double number;
    return text && parse_number(text, &number) && number > 0 ? number : NAN;
}

const char *phrase_machine(Arena *arena, const Run *run)
{
    Text text = text_new(arena);
    const char *gpu = run_environment(run, ENV_GPU), *cpu = run_environment(run, ENV_CPU);
    const char *driver = run_environment(run, ENV_DRIVER);
    double peak = environment_number(run, ENV_PEAK_BANDWIDTH);
    if (text_equal(run_environment(run, ENV_DEVICE), "host"))
        text_printf(&text, "the CPU, not a GPU: %s", cpu ? cpu : "an unknown model");
    else if (gpu || cpu)
        text_add(&text, gpu ? gpu : cpu);
    if (!isnan(peak))
        text_printf(&text, " (peak %s)", format_value(peak, UNIT_BYTES_PER_SECOND).text);
    if (driver) {
        text_separate(&text, ", ");
        text_printf(&text, "driver %s", driver);
    }
    Words seen = {0};
    LIST_EACH (launch, &run->launches) {
        LIST_EACH (property, &launch->environment) {
            const char *key = property->key;
            if (!text_ends_with(key, ENV_VERSION_SUFFIX) || words_contain(&seen, key))
                continue;
            LIST_PUSH(arena, &seen, key);
            text_separate(&text, ", ");
            text_printf(&text, "%.*s %s", (int)(strlen(key) - strlen(ENV_VERSION_SUFFIX)), key,
                        property->value);
        }
    }
    if (text_equal(run_environment(run, ENV_CACHE), "cold"))
        text_add(&text, ", cold cache");
    return text.bytes;
}

const char *phrase_axes(Arena *arena, const Axes *axes)
{
    Text text = text_new(arena);
    LIST_EACH (axis, axes) {
        text_separate(&text, " ");
        text_printf(&text, "%s=%s", axis->name, axis->text);
    }
    return text.bytes;
}

const char *phrase_verdict(Arena *arena, const Row *row)
{
    const char *word = verdict_word(row->verdict, row->unit);
    bool has_direction = row->verdict == VERDICT_IMPROVED || row->verdict == VERDICT_REGRESSED;
    if (has_direction && fabs(row_harm(row)) >= log(FACTOR_FROM))
        return arena_format(arena, "%s %s", row_magnitude(row).text, word);
    return word;
}
