#include "compare/differences.h"

#include "common/text.h"
#include "common/units.h"

enum { MOST_PARTS = 4, LONGEST_NAME = 60 };

/* One of a case's kernels. */
typedef struct {
    const Properties *attributes;
    const char *key, *name;
    bool is_matched;
} Kernel;
typedef LIST(Kernel) Kernels;

static Kernels list_kernels(Arena *arena, const Case *c)
{
    for (Kernels kernels = {0};;) {
        const char *key = arena_format(arena, ATTRIBUTE_KERNEL ".%zu", kernels.count + 1);
        const char *name = properties_get(&c->attributes, key);
        if (!name)
            return kernels;
        LIST_PUSH(arena, &kernels, (Kernel){&c->attributes, key, name, false});
    }
}

static const char *fact(Arena *arena, const Kernel *kernel, const char *name)
{
    return properties_get(kernel->attributes, arena_format(arena, "%s.%s", kernel->key, name));
}

/* The function's own name, without its return type, scopes, template arguments or parameters. */
static const char *short_name(Arena *arena, const Kernel *kernel)
{
    static const char hidden[] = "(anonymous namespace)";
    const char *start = kernel->name, *end = start;
    for (; *end && *end != '<' && (*end != '(' || text_starts_with(end, hidden)); end++)
        if (*end == ' ' || *end == ':')
            start = end + 1;
    const char *name =
        end > start ? arena_slice(arena, start, (size_t)(end - start)) : kernel->name;
    size_t length = text_fit(name, LONGEST_NAME);
    return name[length] ? arena_format(arena, "%.*s…", (int)length, name) : name;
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

static void add_grid(Text *text, const char *name, const char *before, const char *after)
{
    double old_blocks, new_blocks;
    if (!differ(before, after) || !parse_size(before, &old_blocks) ||
        !parse_size(after, &new_blocks))
        return;
    double factor = new_blocks > old_blocks ? new_blocks / old_blocks : old_blocks / new_blocks;
    if (factor < 1.5) {
        add_change(text, name, before, after);
        return;
    }
    text_separate(text, ", ");
    text_printf(text, "%.*f× %s blocks",
                factor<1.95, factor, new_blocks> old_blocks ? "more" : "fewer");
}

static const char *compare_kernels(Arena *arena, const Kernel *before, const Kernel *after)
{
    static const struct {
        const char *key, *name;
        void (*add)(Text *text, const char *name, const char *before, const char *after);
    } facts[] = {
        {"launches", "launches", add_change},
        {"block", "block", add_change},
        {"grid", "grid", add_grid},
        {"registers", "registers", add_change},
        {"occupancy", "occupancy", add_change},
        {"shared_bytes", "shared memory", add_memory},
        {"local_bytes", "local memory", add_memory},
    };
    Text text = text_new(arena);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        facts[i].add(&text, facts[i].name, fact(arena, before, facts[i].key),
                     fact(arena, after, facts[i].key));
    return text.bytes;
}

/* The weightiest kernel that is still free, of this name or else of any. */
static Kernel *claim(Kernels *kernels, const char *name)
{
    LIST_EACH (kernel, kernels) {
        if (!kernel->is_matched && (!name || text_equal(kernel->name, name))) {
            kernel->is_matched = true;
            return kernel;
        }
    }
    return NULL;
}

static void add_pair(Arena *arena, Words *parts, const Kernel *before, const Kernel *after,
                     bool is_only_pair)
{
    const char *old_name = short_name(arena, before), *new_name = short_name(arena, after);
    const char *facts = compare_kernels(arena, before, after), *colon = *facts ? ": " : "";
    if (!text_equal(old_name, new_name))
        LIST_PUSH(arena, parts,
                  arena_format(arena, "%s → %s%s%s", old_name, new_name, colon, facts));
    else if (*facts)
        LIST_PUSH(arena, parts,
                  is_only_pair ? facts : arena_format(arena, "%s: %s", new_name, facts));
}

static void add_unmatched(Arena *arena, Words *parts, const char *verb, const Kernels *kernels)
{
    LIST_EACH (kernel, kernels)
        if (!kernel->is_matched)
            LIST_PUSH(arena, parts, arena_format(arena, "%s %s", verb, short_name(arena, kernel)));
}

/* Kernels are matched by name. Of the rest, only each side's weightiest are taken for rivals. */
static void add_kernels(Arena *arena, Words *parts, const Case *before, const Case *after)
{
    Kernels old = list_kernels(arena, before), new = list_kernels(arena, after);
    if (!old.count || !new.count)
        return;
    bool is_only_pair = old.count == 1 && new.count == 1;
    Words namesakes = {0};
    LIST_EACH (kernel, &new) {
        const Kernel *namesake = claim(&old, kernel->name);
        kernel->is_matched = namesake;
        if (namesake)
            add_pair(arena, &namesakes, namesake, kernel, is_only_pair);
    }
    if (!old.items[0].is_matched && !new.items[0].is_matched)
        add_pair(arena, parts, claim(&old, NULL), claim(&new, NULL), is_only_pair);
    LIST_EACH (part, &namesakes)
        LIST_PUSH(arena, parts, *part);
    add_unmatched(arena, parts, "adds", &new);
    add_unmatched(arena, parts, "drops", &old);
}

/* Those that say how a time was taken or shown explain nothing of the code. */
static bool is_telling(const char *key)
{
    return !text_equal(key, ATTRIBUTE_BATCH) && !text_equal(key, ATTRIBUTE_TIME_UNIT) &&
           !text_equal(key, ATTRIBUTE_KERNELS) && !text_starts_with(key, ATTRIBUTE_KERNEL ".");
}

const char *differences_between(Arena *arena, const Case *before, const Case *after)
{
    Text attributes = text_new(arena);
    LIST_EACH (attribute, &before->attributes)
        if (is_telling(attribute->key))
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
    bool both_explained = properties_get(&before->attributes, ATTRIBUTE_KERNELS) &&
                          properties_get(&after->attributes, ATTRIBUTE_KERNELS);
    return both_explained ? "the kernels are alike in shape, registers and memory" : NULL;
}
