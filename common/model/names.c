#include "common/model/names.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *name_from_axes(Arena *arena, const char *benchmark, const Axes *axes)
{
    Text name = text_new(arena);
    text_add(&name, benchmark);
    LIST_EACH (axis, axes)
        text_printf(&name, "/%s=%s", axis->name, axis->text);
    return name.bytes;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *name_in_any_order(Arena *arena, const char *benchmark, const Axes *axes)
{
    Words parts = {0};
    LIST_PUSH(arena, &parts, benchmark);
    LIST_EACH (axis, axes) {
        double size;
        bool has_prefix = !parse_number(axis->text, &size) && !strpbrk(axis->text, "xX*×") &&
                          parse_size(axis->text, &size); /* "1K" is 1024, but 2x8 is not 4x4 */
        char *part = arena_format(arena, "%s=%s", axis->name,
                                  has_prefix ? format_exact(size).text : axis->text);
        for (char *c = part; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        LIST_PUSH(arena, &parts, part);
    }
    qsort(parts.items + 1, axes->count, sizeof *parts.items, by_text);
    return words_join(arena, &parts, "/");
}

/* The first slash outside brackets. Where they never close, as in "operator</8", the first. */
static const char *part_end(const char *part)
{
    int depth = 0;
    const char *c = part;
    for (; *c && (*c != '/' || depth); c++) {
        if (*c == '<' || *c == '(' || *c == '[')
            depth++;
        else if (depth && (*c == '>' || *c == ')' || *c == ']'))
            depth--;
    }
    return depth ? strchrnul(part, '/') : c;
}

/* The "=" or ":" after a leading word, or NULL. The "::" of a C++ name is neither. */
static char *find_separator(char *part)
{
    char *c = part;
    while (isalnum((unsigned char)*c) || (unsigned char)*c >= 0x80 || (*c && strchr("_-. ()", *c)))
        c++;
    bool separates = *c == '=' || (*c == ':' && c[1] != ':');
    return c > part && separates && !isdigit((unsigned char)*part) ? c : NULL;
}

const char *name_to_axes(Arena *arena, const char *name, Axes *axes)
{
    const char *end = *name ? part_end(name + (*name == '/')) : name;
    const char *benchmark = arena_slice(arena, name, (size_t)(end - name));
    for (size_t unnamed = 0; *end;) {
        const char *start = end + 1;
        end = part_end(start);
        char *part = arena_slice(arena, start, (size_t)(end - start));
        char *separator = find_separator(part);
        const char *key = separator ? arena_slice(arena, part, (size_t)(separator - part)) : NULL;
        if (key && !axes_find(axes, key))
            axes_add(arena, axes, key, separator + 1);
        else
            axes_add(arena, axes, arena_format(arena, "arg%zu", ++unnamed), part);
    }
    return benchmark;
}

Case *run_case_by_name(Run *run, const char *name)
{
    Case *c = run_find_case(run, name);
    if (!c) {
        Axes axes = {0};
        c = run_add_case(run, name, name_to_axes(run->arena, name, &axes));
        c->axes = axes;
    }
    return c;
}

const char *name_numbered(Arena *arena, const char *name, size_t ordinal)
{
    return ordinal > 1 ? arena_format(arena, "%s#%zu", name, ordinal) : name;
}

/* The search goes on from where it last ended, since a file may repeat one name throughout. */
size_t run_claim_ordinal(Run *run, const char *name)
{
    const Case *first = run_find_case(run, name);
    if (!first)
        return 1;
    size_t *repeats = map_get(&run->repeats_by_name, name);
    if (!repeats)
        map_put(run->arena, &run->repeats_by_name, first->name,
                repeats = ARENA_NEW(run->arena, size_t));
    do
        ++*repeats;
    while (run_find_case(run, name_numbered(run->arena, name, 1 + *repeats)));
    return 1 + *repeats;
}
