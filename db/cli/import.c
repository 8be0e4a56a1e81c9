#include "db/cli/import.h"

#include "common/base/text.h"
#include "db/dates.h"
#include "db/operands.h"

#include <string.h>

static bool read_date(Arena *arena, const char *text, void *field, Error *error)
{
    Figure utc;
    if (!date_to_utc(text, &utc))
        return error_input(error, "'%s' is not a date, " DATE_EXAMPLES, text);
    *(const char **)field = arena_text(arena, utc.text);
    return true;
}

const Option import_options[] = {
    {"--label", "NAME", option_text, offsetof(Import, label),
     .help = "the runs' label (the file's name, without its ending)"},
    {"--commit", "ID", option_text, offsetof(Import, commit),
     .help = "the commit that was measured"},
    {"--date", "DATE", read_date, offsetof(Import, date),
     .help = "when it was measured (what the file says, or else now)"},
    {0},
};

/* "results/v1.2.json" is v1.2, and so is the folder "v1.2/". */
static const char *label_from_path(Arena *arena, const char *path)
{
    char *name = arena_text(arena, path);
    for (size_t length = strlen(name); length > 1 && name[length - 1] == '/';)
        name[--length] = '\0';
    name = basename(name);
    char *ending = strrchr(name, '.');
    if (ending && ending > name && !strpbrk(ending, "0123456789"))
        *ending = '\0';
    return name;
}

static bool choose_label(Run *run, const char *given, const char *path, Error *error)
{
    bool has_own = run->label != run->source; /* a table's side, or a run that we exported */
    if (!given && !has_own && text_equal(path, "-"))
        return error_input(error, "name the run with --label");
    if (given || !has_own)
        run->label = given ? given : label_from_path(run->arena, path);
    return store_check_label(run->label, error) ||
           (!given && error_locate(error, "name the run with --label"));
}

/* Among a file's several runs, a date that is not understood would spoil their order. */
static bool choose_date(Run *run, const char *given, bool is_alone, Error *error)
{
    const char *own = run->created;
    Figure utc;
    run->created = given;
    if (given || !own)
        return true;
    if (date_to_utc(own, &utc))
        run->created = arena_text(run->arena, utc.text);
    else if (is_alone)
        words_add_once(run->arena, &run->warnings,
                       arena_format(run->arena,
                                    "%s: its date '%s' was not understood, so the run is dated by "
                                    "its import: give --date",
                                    run->source, own));
    else
        return error_input(error, "'%s' is not a date, " DATE_EXAMPLES, own);
    return true;
}

/* Whether they are a table's commits or days, rather than its sides. */
static bool is_history(const Runs *runs)
{
    LIST_EACH (run, runs)
        if (!text_equal((*run)->processes.items[0].uid, runs->items[0]->processes.items[0].uid))
            return true;
    return false;
}

static bool describe_runs(const Import *import, const char *label, const char *path,
                          const Runs *runs, Error *error)
{
    if (is_history(runs) && (import->commit || import->date))
        return error_input(error, "it holds several commits or days, so %s cannot be theirs",
                           import->commit ? "one --commit" : "one --date");
    LIST_EACH (each, runs) {
        Run *run = *each;
        run->uid = NULL; /* it may be a copy of one that is stored */
        if (import->commit) {
            run->commit = import->commit;
            run->dirty = false;
        } else if (!run->commit) {
            run->commit = run_environment(run, ENV_COMMIT);
        }
        if (!choose_label(run, label, path, error) ||
            !choose_date(run, import->date, !is_history(runs), error))
            return false;
    }
    return true;
}

static bool read_operand(Arena *arena, const Import *import, Hints hints, const char *operand,
                         Runs *runs, Error *error)
{
    const char *path = operand_side(operand);
    const char *label =
        path == operand ? import->label : arena_slice(arena, operand, (size_t)(path - 1 - operand));
    hints.is_import = true;
    hints.wants_sides = !label;
    Runs found = {0};
    bool ok =
        formats_read(arena, path, &hints, &found, error) &&
        (describe_runs(import, label, path, &found, error) || error_locate(error, "%s", path));
    LIST_EACH (run, &found) {
        if ((*run)->cases.count) /* a table's commit may have no values */
            LIST_PUSH(arena, runs, *run);
        else
            run_free(*run);
    }
    return ok;
}

/* Sorts the runs from `first` on. Those that have no date are dated `now`. */
static void sort_by_date(Arena *arena, Runs *runs, size_t first, const char *now)
{
    Runs given = {0};
    Words dates = {0};
    for (size_t i = first; i < runs->count; i++) {
        Run *run = runs->items[i];
        run->created = run->created ? run->created : now;
        LIST_PUSH(arena, &given, run);
        LIST_PUSH(arena, &dates, run->created);
    }
    const size_t *order = dates_order(arena, &dates);
    for (size_t i = 0; i < given.count; i++)
        runs->items[first + i] = given.items[order[i]];
}

bool import_read(Arena *arena, const Import *import, const Hints *hints, const Words *operands,
                 Runs *runs, Error *error)
{
    const char *now = arena_text(arena, format_now().text);
    LIST_EACH (operand, operands) {
        size_t first = runs->count;
        if (!read_operand(arena, import, *hints, *operand, runs, error))
            return false;
        sort_by_date(arena, runs, first, now);
    }
    return true;
}
