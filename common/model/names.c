#include "common/model/names.h"

#include "common/base/text.h"
#include "common/base/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A signature may come from a file, and must not overflow the stack. */
enum { DEEPEST_BRACKET = 200 };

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

static void cut(Text *text, size_t length)
{
    text->length = length;
    text->bytes[length] = '\0';
}

/* Where the part of a qualified name that is being written starts, and where its parameters do. */
typedef struct {
    size_t start, parameters; /* 0: it has none so far */
} Part;

/* The part turns out to be a scope. Functions and templates say what a kernel does, and stay.
 * Namespaces go, and so do the lambdas that lie between a function and its innermost one. */
static Part close_scope(Text *name, Part part)
{
    const char *scope = name->bytes + part.start;
    if (!strpbrk(scope, "<(") || strchr("({", *scope) || text_starts_with(scope, "operator()")) {
        cut(name, part.start);
    } else {
        cut(name, part.parameters ? part.parameters : name->length);
        text_add(name, "::");
    }
    return (Part){name->length, 0};
}

/* Abridges up to the bracket that closes this level, and gives its place. */
static const char *abridge(Text *name, const char *c, int depth)
{
    bool is_outermost = depth == 0;
    Part part = {name->length, 0};
    while (*c && (is_outermost || !strchr(">)}", *c))) {
        if (text_starts_with(c, "::") || text_starts_with(c, " const::")) {
            part = close_scope(name, part);
            c = strstr(c, "::") + 2;
        } else if (strchr("<({", *c) && depth < DEEPEST_BRACKET) {
            bool is_first = name->length == part.start;
            if (*c == '(' && !is_first && !part.parameters)
                part.parameters = name->length;
            text_add_slice(name, c, 1);
            c = abridge(name, c + 1, depth + 1);
            if (*c)
                text_add_slice(name, c++, 1);
            if (is_first && (isdigit((unsigned char)*c) || *c == '-')) /* a cast: "(Mode)2" */
                cut(name, part.start);
        } else if (*c == ' ') {
            if (is_outermost) /* that was the return type */
                cut(name, 0);
            else if (c[1] != '>')
                text_add(name, " ");
            part = (Part){name->length, 0};
            c++;
        } else {
            text_add_slice(name, c++, 1);
        }
    }
    if (is_outermost && part.parameters)
        cut(name, part.parameters);
    return c;
}

const char *name_abridge(Arena *arena, const char *signature)
{
    Text name = text_new(arena);
    abridge(&name, signature, 0);
    return name.length ? name.bytes : signature;
}

const char *name_shorten(Arena *arena, const char *name, size_t columns)
{
    size_t length = text_fit(name, columns);
    return name[length] ? arena_format(arena, "%.*s…", (int)length, name) : name;
}
