#include "reports/plots/gallery.h"

#include "common/model/traces.h"
#include "common/system/files.h"
#include "reports/history/ranking.h"
#include "reports/layout/phrases.h"
#include "reports/layout/sweep_summary.h"
#include "reports/plots/changes.h"
#include "reports/plots/plots.h"

/* gnuplot takes about a tenth of a second for each plot, and nobody reads a hundred. The
 * comparisons share the allowance, and sweeps get what the other kinds leave. */
enum { MOST_PLOTS = 24, MOST_OVERVIEWS = 3, MOST_MULTIPLES = 5, LONGEST_NAME = 80 };

/* Chooses the plots of one comparison after another. */
typedef struct {
    Arena *arena;
    Plots plots;
    Shares shares;
    const Comparison *comparison;
    const char *prefix; /* of the comparison's files, where there are several comparisons */
    size_t allowance, left_out;
} Plan;

/* `name` is NULL to name the files after the title. Gives whether a plot was added. */
static bool add_plot(Plan *plan, Plot plot, const char *name, const Drawing *drawing)
{
    if (!drawing)
        return false;
    if (!plan->allowance) {
        plan->left_out++;
        return false;
    }
    plot.comparison = plan->comparison;
    plot.name = arena_format(plan->arena, "%s %s", plan->prefix, name ? name : drawing->title);
    plot.picture.drawing = drawing;
    LIST_PUSH(plan->arena, &plan->plots, plot);
    plan->allowance--;
    return true;
}

/* A sweep that the after side passed over has nothing to show. One that failed has its crosses. */
static Sweeps drop_skipped(Arena *arena, Sweeps sweeps)
{
    Sweeps kept = {0};
    LIST_EACH (sweep, &sweeps) {
        bool has_run = false;
        LIST_EACH (row, &(*sweep)->rows)
            has_run |= (*row)->verdict != VERDICT_SKIPPED;
        if (has_run)
            LIST_PUSH(arena, &kept, *sweep);
    }
    return kept;
}

static bool has_value(const Rows *rows)
{
    LIST_EACH (row, rows)
        if (!isnan((*row)->before.value) || !isnan((*row)->after.value))
            return true;
    return false;
}

static void add_overviews(Plan *plan, const Rows *ranked)
{
    Arena *arena = plan->arena;
    Groups metrics = {0};
    LIST_EACH (row, ranked)
        groups_add(arena, &metrics, (*row)->metric, *row);
    for (size_t i = 0, drawn = 0; i < metrics.lists.count; i++) {
        const Rows *rows = metrics.lists.items[i];
        const char *metric = metrics.lists.count > 1 ? rows->items[0]->metric : "";
        if (drawn < MOST_OVERVIEWS)
            drawn += add_plot(plan, (Plot){.kind = PLOT_OVERVIEW},
                              arena_format(arena, "overview %s", metric),
                              plot_overview(arena, plan->comparison, rows));
        else
            plan->left_out += changes_exist(rows);
    }
}

/* The sweeps of each benchmark and metric, in the order of each family's first. */
typedef LIST(Sweeps *) Families;

static Families find_families(Arena *arena, const Sweeps *sweeps)
{
    Families families = {0};
    Map by_key = {0};
    LIST_EACH (sweep, sweeps) {
        const char *key =
            arena_format(arena, "%s\x1f%s", (*sweep)->benchmark, (*sweep)->rows.items[0]->metric);
        Sweeps *family = map_get(&by_key, key);
        if (!family) {
            family = ARENA_NEW(arena, Sweeps);
            map_put(arena, &by_key, key, family);
            LIST_PUSH(arena, &families, family);
        }
        LIST_PUSH(arena, family, *sweep);
    }
    return families;
}

static const char *family_name(Arena *arena, const Sweep *member)
{
    Sweep whole = {.benchmark = member->benchmark, .rows = member->rows};
    return arena_format(arena, "%s sweeps", phrase_sweep(arena, &whole));
}

static void add_multiples(Plan *plan, const Sweeps *ranked)
{
    Families families = find_families(plan->arena, ranked);
    size_t left = plan->allowance / 4 < MOST_MULTIPLES ? plan->allowance / 4 : MOST_MULTIPLES;
    LIST_EACH (family, &families)
        if (left)
            left -= add_plot(plan, (Plot){.kind = PLOT_MULTIPLES},
                             family_name(plan->arena, (*family)->items[0]),
                             plot_multiples(plan->arena, plan->comparison, *family));
        else
            plan->left_out += (*family)->count > 1;
}

static void add_comparison(Plan *plan)
{
    Arena *arena = plan->arena;
    const Comparison *comparison = plan->comparison;
    Rows rows = ranking_rows(arena, &comparison->rows);
    Sweeps sweeps = drop_skipped(arena, ranking_sweeps(arena, comparison));
    add_overviews(plan, &rows);
    add_plot(plan, (Plot){.kind = PLOT_SAMPLES}, "samples", plot_samples(arena, comparison, &rows));
    add_plot(plan, (Plot){.kind = PLOT_ROOFLINE}, "roofline",
             plot_roofline(arena, comparison, &rows));
    add_multiples(plan, &sweeps);
    LIST_EACH (sweep, &sweeps)
        if (plan->allowance)
            add_plot(plan, (Plot){.kind = PLOT_SWEEP, .sweep = *sweep}, NULL,
                     plot_sweep(arena, comparison, *sweep));
        else
            plan->left_out += has_value(&(*sweep)->rows);
}

static Plan make_plan(Arena *arena, const Findings *findings)
{
    Plan plan = {.arena = arena};
    size_t count = findings->comparisons.count;
    for (size_t i = 0; i < count; i++) {
        plan.comparison = findings->comparisons.items[i];
        plan.prefix = count > 1 ? changes_side(plan.comparison, true) : "";
        plan.allowance = (MOST_PLOTS - plan.plots.count + count - i - 1) / (count - i);
        plan.left_out = 0;
        size_t earlier = plan.plots.count;
        add_comparison(&plan);
        size_t drawn = plan.plots.count - earlier;
        LIST_PUSH(arena, &plan.shares, (Share){plan.comparison, drawn, drawn + plan.left_out});
    }
    return plan;
}

static const char *free_path(Arena *arena, const Folder *folder, const char *name)
{
    const char *stem = path_stem(arena, name, LONGEST_NAME, "plot"),
               *path = arena_format(arena, FOLDER_PLOTS "%s", stem);
    for (size_t number = 2; !folder_is_free(folder, arena_format(arena, "%s.svg", path)) ||
                            !folder_is_free(folder, arena_format(arena, "%s.png", path));
         number++)
        path = arena_format(arena, FOLDER_PLOTS "%s-%zu", stem, number);
    return path;
}

static bool save(Folder *folder, const char *name, const Text *image, Error *error)
{
    Draft draft;
    if (!folder_draft(folder, name, &draft, error))
        return false;
    fwrite(image->bytes, 1, image->length, draft.stream);
    return true;
}

static bool render_and_save(Arena *arena, Plots *plots, Folder *folder, Gallery *gallery,
                            Error *error)
{
    LIST(Picture *) pictures = {0};
    LIST_EACH (plot, plots)
        LIST_PUSH(arena, &pictures, &plot->picture);
    gnuplot_render(arena, pictures.items, pictures.count, &gallery->trouble);
    LIST_EACH (plot, plots) {
        if (!plot->picture.png.length)
            continue;
        plot->path = free_path(arena, folder, plot->name);
        if (!save(folder, arena_format(arena, "%s.svg", plot->path), &plot->picture.svg, error) ||
            !save(folder, arena_format(arena, "%s.png", plot->path), &plot->picture.png, error))
            return false;
        LIST_PUSH(arena, &gallery->plots, *plot);
    }
    return true;
}

bool gallery_draw(Arena *arena, const Findings *findings, Folder *folder, Gallery *gallery,
                  Error *error)
{
    Plan plan = make_plan(arena, findings);
    gallery->shares = plan.shares;
    return render_and_save(arena, &plan.plots, folder, gallery, error);
}

bool gallery_draw_history(Arena *arena, const History *history, Folder *folder, Gallery *gallery,
                          Error *error)
{
    Plan plan = {.arena = arena, .prefix = "", .allowance = MOST_PLOTS};
    Trends ranked = trends_ranked(arena, &history->trends);
    LIST_EACH (trend, &ranked)
        if (plan.allowance)
            add_plot(&plan, (Plot){.kind = PLOT_TREND}, NULL, plot_trend(arena, history, *trend));
        else
            plan.left_out += (*trend)->readings.count > 0;
    LIST_PUSH(arena, &gallery->shares,
              (Share){NULL, plan.plots.count, plan.plots.count + plan.left_out});
    return render_and_save(arena, &plan.plots, folder, gallery, error);
}

const Plot *gallery_find(const Gallery *gallery, const Sweep *sweep)
{
    LIST_EACH (plot, &gallery->plots)
        if (plot->sweep == sweep)
            return plot;
    return NULL;
}

/* Where gnuplot failed, the limits are not why plots are missing. */
const char *gallery_omissions(Arena *arena, const Gallery *gallery, const Comparison *comparison)
{
    LIST_EACH (share, &gallery->shares)
        if (share->comparison == comparison && share->drawn < share->possible &&
            !gallery->trouble.code)
            return arena_format(arena,
                                "Only %zu of %zu plots are drawn, worst first. Choose others "
                                "with --filter or --metric.",
                                share->drawn, share->possible);
    return NULL;
}

/* A traced program has hundreds of sweeps that nobody chose, so only those that changed are shown.
 */
static bool is_worth_showing(const Sweep *sweep)
{
    if (!case_is_traced(sweep->rows.items[0]->subject))
        return sweep_last_compared(sweep);
    LIST_EACH (row, &sweep->rows)
        if ((*row)->verdict < VERDICT_SAME)
            return true;
    return false;
}

Sweeps gallery_sweeps(Arena *arena, const Gallery *gallery, const Comparison *comparison)
{
    Sweeps ranked = ranking_sweeps(arena, comparison), shown = {0};
    LIST_EACH (sweep, &ranked)
        if (is_worth_showing(*sweep) || gallery_find(gallery, *sweep))
            LIST_PUSH(arena, &shown, *sweep);
    return shown;
}
