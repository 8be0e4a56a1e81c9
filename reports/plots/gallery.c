#include "reports/plots/gallery.h"

#include "reports/plots/gnuplot.h"
#include "reports/plots/plots.h"

#include <ctype.h>

/* gnuplot takes about a tenth of a second for each plot, and nobody reads a hundred. The
 * comparisons share the allowance, and sweeps get what the other kinds leave. */
enum { MOST_PLOTS = 32, MOST_OVERVIEWS = 3, MOST_MULTIPLES = 5, LONGEST_NAME = 80 };

typedef struct {
    Arena *arena;
    Folder *folder;
    Gallery *gallery;
    Error *error;
    const Comparison *comparison;
    const char *prefix; /* of the comparison's files, where there are several comparisons */
    size_t allowance;
} Studio;

static bool can_draw(const Studio *studio)
{
    return studio->allowance && !studio->gallery->trouble.code && !studio->error->code;
}

/* Only ASCII letters and digits come through, so a name can neither leave the folder nor need
 * quoting; and only in lower case, since some disks cannot tell the cases apart. */
static const char *file_stem(Arena *arena, const char *words)
{
    Text stem = text_new(arena);
    for (const char *c = words; *c && stem.length < LONGEST_NAME; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (c > words && !isalnum((unsigned char)c[-1]))
            text_separate(&stem, "-");
        text_printf(&stem, "%c", tolower((unsigned char)*c));
    }
    return stem.length ? stem.bytes : "plot";
}

static const char *free_path(const Studio *studio, const char *name)
{
    Arena *arena = studio->arena;
    const char *stem = file_stem(arena, arena_format(arena, "%s %s", studio->prefix, name));
    const char *path = arena_format(arena, FOLDER_PLOTS "%s", stem);
    for (size_t number = 2; !folder_is_free(studio->folder, arena_format(arena, "%s.svg", path)) ||
                            !folder_is_free(studio->folder, arena_format(arena, "%s.png", path));
         number++)
        path = arena_format(arena, FOLDER_PLOTS "%s-%zu", stem, number);
    return path;
}

static void save(const Studio *studio, const char *path, const char *ending, const Text *image)
{
    Draft draft;
    if (folder_draft(studio->folder, arena_format(studio->arena, "%s.%s", path, ending), &draft,
                     studio->error))
        fwrite(image->bytes, 1, image->length, draft.stream);
}

/* `name` is NULL to name the files after the title. Gives whether a plot was added. */
static bool add_plot(Studio *studio, Plot plot, const char *name, const Drawing *drawing)
{
    Error *trouble = &studio->gallery->trouble;
    Text png;
    if (!drawing || !can_draw(studio) ||
        !gnuplot_render(studio->arena, drawing, IMAGE_SVG, &plot.svg, trouble) ||
        !gnuplot_render(studio->arena, drawing, IMAGE_PNG, &png, trouble))
        return false;
    plot.comparison = studio->comparison;
    plot.title = drawing->title;
    plot.path = free_path(studio, name ? name : drawing->title);
    plot.width = (int)drawing->width;
    plot.height = (int)drawing->height;
    save(studio, plot.path, "svg", &plot.svg);
    save(studio, plot.path, "png", &png);
    LIST_PUSH(studio->arena, &studio->gallery->plots, plot);
    studio->allowance--;
    return true;
}

static void add_overviews(Studio *studio, const Rows *ranked)
{
    Arena *arena = studio->arena;
    Groups metrics = {0};
    LIST_EACH (row, ranked)
        groups_add(arena, &metrics, (*row)->metric, *row);
    for (size_t i = 0, drawn = 0; i < metrics.lists.count && drawn < MOST_OVERVIEWS; i++) {
        const Rows *rows = metrics.lists.items[i];
        const char *metric = metrics.lists.count > 1 ? rows->items[0]->metric : "";
        drawn += add_plot(studio, (Plot){.kind = PLOT_OVERVIEW},
                          arena_format(arena, "overview %s", metric),
                          plot_overview(arena, studio->comparison, rows));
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

static void add_multiples(Studio *studio, const Sweeps *ranked)
{
    Families families = find_families(studio->arena, ranked);
    size_t left = studio->allowance / 4 < MOST_MULTIPLES ? studio->allowance / 4 : MOST_MULTIPLES;
    LIST_EACH (family, &families)
        if (left && can_draw(studio))
            left -=
                add_plot(studio, (Plot){.kind = PLOT_MULTIPLES},
                         arena_format(studio->arena, "%s sweeps", (*family)->items[0]->benchmark),
                         plot_multiples(studio->arena, studio->comparison, *family));
}

static void add_comparison(Studio *studio)
{
    Arena *arena = studio->arena;
    const Comparison *comparison = studio->comparison;
    Rows rows = ranking_rows(arena, &comparison->rows);
    Sweeps sweeps = ranking_sweeps(arena, comparison);
    add_overviews(studio, &rows);
    add_plot(studio, (Plot){.kind = PLOT_SAMPLES}, "samples",
             plot_samples(arena, comparison, &rows));
    add_multiples(studio, &sweeps);
    LIST_EACH (sweep, &sweeps)
        if (can_draw(studio))
            add_plot(studio, (Plot){.kind = PLOT_SWEEP, .sweep = *sweep}, NULL,
                     plot_sweep(arena, comparison, *sweep));
}

bool gallery_draw(Arena *arena, const Findings *findings, Folder *folder, Gallery *gallery,
                  Error *error)
{
    Studio studio = {.arena = arena, .folder = folder, .gallery = gallery, .error = error};
    size_t count = findings->comparisons.count;
    for (size_t i = 0; i < count; i++) {
        studio.comparison = findings->comparisons.items[i];
        studio.prefix = count > 1 ? studio.comparison->after.label : "";
        studio.allowance = (MOST_PLOTS - gallery->plots.count + count - i - 1) / (count - i);
        add_comparison(&studio);
    }
    return !error->code;
}

const Plot *gallery_find(const Gallery *gallery, const Sweep *sweep)
{
    LIST_EACH (plot, &gallery->plots)
        if (plot->sweep == sweep)
            return plot;
    return NULL;
}
