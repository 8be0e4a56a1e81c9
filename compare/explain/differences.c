#include "compare/explain/differences.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/model/traces.h"
#include "reports/layout/signatures.h"

#include <math.h>
#include <string.h>

enum { MOST_PARTS = 4, LONGEST_NAME = 100 };

bool attribute_is_telling(const char *key)
{
    return !text_equal(key, ATTRIBUTE_BATCH) && !text_starts_with(key, METRIC_TIME "_") &&
           !text_equal(key, ATTRIBUTE_KERNELS) && !text_starts_with(key, ATTRIBUTE_KERNEL ".");
}

/* One of a case's kernels. */
typedef struct {
    const Properties *attributes;
    const char *prefix; /* of the keys of its facts */
    const char *name, *short_name;
    bool is_matched;
} Kernel;
typedef LIST(Kernel) Kernels;

/* A function's own name, without its return type, scopes, template arguments or parameters. */
static const char *own_name(Arena *arena, const char *signature)
{
    const char *name = name_abridge(arena, signature);
    size_t length = strcspn(name, "<");
    return length ? arena_slice(arena, name, length) : name;
}

static Kernels list_kernels(Arena *arena, const Case *c)
{
    for (Kernels kernels = {0};;) {
        const char *key = arena_format(arena, ATTRIBUTE_KERNEL ".%zu", kernels.count + 1);
        const char *name = properties_get(&c->attributes, key);
        if (!name)
            return kernels;
        LIST_PUSH(arena, &kernels,
                  (Kernel){&c->attributes, arena_format(arena, "%s.", key), name,
                           own_name(arena, name), false});
    }
}

static const char *fact(Arena *arena, const Kernel *kernel, const char *name)
{
    return properties_get(kernel->attributes, arena_format(arena, "%s%s", kernel->prefix, name));
}

static bool differ(const char *before, const char *after)
{
    return before && after && !text_equal(before, after);
}

static void add_change(Text *text, const char *name, const char *before, const char *after)
{
    if (differ(before, after)) {
        text_separate(text, ", ");
        text_printf(text, "%s %s → %s", name, before, after);
    }
}

static void add_memory(Text *text, const char *name, const char *before, const char *after)
{
    if (!differ(before, after))
        return;
    text_separate(text, ", ");
    if (text_equal(before, "0"))
        text_printf(text, "%s bytes of %s", after, name);
    else
        text_printf(text, "%s %s → %s bytes", name, before, after);
}

/* "4× fewer blocks", in whole numbers from `whole_from` up. False if the factor is too small. */
static bool add_factor(Text *text, const char *things, double before, double after,
                       double whole_from)
{
    double factor = fmax(before, after) / fmin(before, after);
    if (!isfinite(factor) || factor < 1.5)
        return false;
    factor = factor >= whole_from ? round(factor) : round(10 * factor) / 10;
    text_separate(text, ", ");
    text_printf(text, "%.10g× %s %s", factor, after > before ? "more" : "fewer", things);
    return true;
}

static void add_grid(Text *text, const char *name, const char *before, const char *after)
{
    double old_blocks, new_blocks;
    if (differ(before, after) && parse_size(before, &old_blocks) &&
        parse_size(after, &new_blocks) && !add_factor(text, "blocks", old_blocks, new_blocks, 2))
        add_change(text, name, before, after);
}

static const char *compare_kernels(Arena *arena, const Kernel *before, const Kernel *after)
{
    static const struct {
        const char *key, *name;
        void (*add)(Text *text, const char *name, const char *before, const char *after);
    } facts[] = {
        {KERNEL_LAUNCHES, "launches", add_change},
        {KERNEL_BLOCK, "block", add_change},
        {KERNEL_GRID, "grid", add_grid},
        {KERNEL_REGISTERS, "registers", add_change},
        {KERNEL_OCCUPANCY, "occupancy", add_change},
        {KERNEL_SHARED_BYTES, "shared memory", add_memory},
        {KERNEL_LOCAL_BYTES, "local memory", add_memory},
    };
    Text text = text_new(arena);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        facts[i].add(&text, facts[i].name, fact(arena, before, facts[i].key),
                     fact(arena, after, facts[i].key));
    return text.bytes;
}

/* The weightiest kernel that is still free, and has the model's name if there is a model. */
static Kernel *claim(Kernels *kernels, const Kernel *model, bool by_whole_name)
{
    LIST_EACH (kernel, kernels) {
        if (!kernel->is_matched &&
            (!model || (by_whole_name ? text_equal(kernel->name, model->name)
                                      : text_equal(kernel->short_name, model->short_name)))) {
            kernel->is_matched = true;
            return kernel;
        }
    }
    return NULL;
}

/* Of two instances of one template, the arguments in which they part: "tile<…16…>". */
static const char *telling_part(Arena *arena, const Kernel *kernel, const Kernel *other)
{
    const char *name = kernel->name, *rival = other->name;
    size_t start = 0, end = strlen(name), rival_end = strlen(rival);
    while (name[start] == rival[start])
        start++;
    for (; end > start && rival_end > start && name[end - 1] == rival[rival_end - 1]; end--)
        rival_end--;
    while (start && !strchr("<(,: ", name[start - 1]))
        start--;
    end += strcspn(name + end, "<>(),:");
    const char *part = arena_slice(arena, name + start, end - start);
    return arena_format(arena, "%s<…%s…>", kernel->short_name,
                        name_shorten(arena, part, LONGEST_NAME));
}

static void add_pair(Arena *arena, Words *parts, const Kernel *before, const Kernel *after,
                     bool is_only_pair)
{
    const char *facts = compare_kernels(arena, before, after);
    Text part = text_new(arena);
    if (!text_equal(before->short_name, after->short_name))
        text_printf(&part, "%s → %s", before->short_name, after->short_name);
    else if (!text_equal(before->name, after->name))
        text_printf(&part, "%s → %s", telling_part(arena, before, after),
                    telling_part(arena, after, before));
    else if (*facts && !is_only_pair)
        text_add(&part, after->short_name);
    if (*facts)
        text_separate(&part, ": ");
    text_add(&part, facts);
    if (part.length)
        LIST_PUSH(arena, parts, part.bytes);
}

static void add_unmatched(Arena *arena, Words *parts, const char *verb, const Kernels *kernels)
{
    LIST_EACH (kernel, kernels)
        if (!kernel->is_matched)
            LIST_PUSH(arena, parts, arena_format(arena, "%s %s", verb, kernel->short_name));
}

/* Kernels are matched by name. Of the rest, only each side's weightiest are taken for rivals. */
static void add_kernels(Arena *arena, Words *parts, const Case *before, const Case *after)
{
    Kernels old = list_kernels(arena, before), new = list_kernels(arena, after);
    if (!old.count || !new.count)
        return;
    bool is_only_pair = old.count == 1 && new.count == 1;
    Words namesakes = {0};
    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        LIST_EACH (kernel, &new) {
            const Kernel *namesake = kernel->is_matched ? NULL : claim(&old, kernel, is_exact);
            kernel->is_matched |= namesake != NULL;
            if (namesake)
                add_pair(arena, &namesakes, namesake, kernel, is_only_pair);
        }
    }
    if (!old.items[0].is_matched && !new.items[0].is_matched)
        add_pair(arena, parts, claim(&old, NULL, false), claim(&new, NULL, false), is_only_pair);
    LIST_APPEND(arena, parts, &namesakes);
    add_unmatched(arena, parts, "adds", &new);
    add_unmatched(arena, parts, "drops", &old);
}

static bool differ_in(const char *key, const Case *before, const Case *after)
{
    return differ(properties_get(&before->attributes, key),
                  properties_get(&after->attributes, key));
}

/* A traced case is one kernel, or one kind of copy. */
static const char *compare_traced(Arena *arena, const Case *before, const Case *after)
{
    Text text = text_new(arena);
    text_add(&text, compare_kernels(arena, &(Kernel){&before->attributes, .prefix = ""},
                                    &(Kernel){&after->attributes, .prefix = ""}));
    add_change(&text, "mean size", format_value(before->work.bytes, UNIT_BYTES).text,
               format_value(after->work.bytes, UNIT_BYTES).text);
    if (differ_in(ATTRIBUTE_SHAPE_MIX, before, after)) {
        text_separate(&text, ", ");
        text_add(&text, "another mix of launch shapes");
    }
    if (text_equal(before->name, after->name) && differ_in(ATTRIBUTE_SIGNATURE, before, after)) {
        text_separate(&text, ", ");
        text_add(&text, "another signature");
    }
    return text.length ? text.bytes : NULL;
}

const char *differences_between(Arena *arena, const Case *before, const Case *after)
{
    if (case_is_traced(before) && case_is_traced(after))
        return compare_traced(arena, before, after);
    Text attributes = text_new(arena);
    LIST_EACH (attribute, &before->attributes)
        if (attribute_is_telling(attribute->key))
            add_change(&attributes, attribute->key, attribute->value,
                       properties_get(&after->attributes, attribute->key));
    Words parts = {0};
    if (attributes.length)
        LIST_PUSH(arena, &parts, attributes.bytes);
    add_kernels(arena, &parts, before, after);
    if (parts.count > MOST_PARTS + 1) {
        parts.items[MOST_PARTS] = arena_format(arena, "and %zu more", parts.count - MOST_PARTS);
        parts.count = MOST_PARTS + 1;
    }
    if (parts.count)
        return words_join(arena, &parts, "; ");
    const char *old = properties_get(&before->attributes, ATTRIBUTE_KERNELS);
    const char *new = properties_get(&after->attributes, ATTRIBUTE_KERNELS);
    if (differ(old, new))
        return arena_format(arena, "launches %s → %s", old, new);
    return old && new ? "the kernels have the same names, shapes and registers" : NULL;
}

static double count_calls(Arena *arena, const Case *c)
{
    const Series *calls = case_is_traced(c) ? case_find_series(c, METRIC_CALLS) : NULL;
    return calls ? series_median(arena, calls) : NAN;
}

const char *differences_in_calls(Arena *arena, const Case *before, const Case *after,
                                 double threshold)
{
    double old = count_calls(arena, before), new = count_calls(arena, after);
    if (!(fabs(new - old) > threshold * old))
        return NULL;
    Text text = text_new(arena);
    if (!add_factor(&text, "calls", old, new, 10))
        add_change(&text, "calls", format_exact(old).text, format_exact(new).text);
    return text.bytes;
}
