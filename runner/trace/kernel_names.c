#include "runner/trace/kernel_names.h"

#include "common/list.h"
#include "common/map.h"
#include "common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* <cxxabi.h> is C++, though the function is not. */
char *demangle(const char *symbol, char *buffer, size_t *size,
               int *status) __asm__("__cxa_demangle");

const char *kernel_signature(Arena *arena, const char *symbol)
{
    /* It reads types too, and would call a kernel named "f" float. */
    char *demangled = text_starts_with(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *signature = arena_text(arena, demangled ? demangled : symbol);
    free(demangled);
    return signature;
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
static const char *abridge(Text *name, const char *c, bool is_outermost)
{
    Part part = {name->length, 0};
    while (*c && (is_outermost || !strchr(">)}", *c))) {
        if (text_starts_with(c, "::") || text_starts_with(c, " const::")) {
            part = close_scope(name, part);
            c = strstr(c, "::") + 2;
        } else if (strchr("<({", *c)) {
            bool is_first = name->length == part.start;
            if (*c == '(' && !is_first && !part.parameters)
                part.parameters = name->length;
            text_add_slice(name, c, 1);
            c = abridge(name, c + 1, false);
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

static const char *abridged(Arena *arena, const char *symbol)
{
    const char *signature = kernel_signature(arena, symbol);
    if (text_equal(signature, symbol))
        return signature;
    Text name = text_new(arena);
    abridge(&name, signature, true);
    return name.length ? name.bytes : signature;
}

/* As much of `name` as fits before a tag that stands for all of `whole`. */
static const char *tagged(Arena *arena, const char *name, const char *whole)
{
    size_t length = text_fit(name, KERNEL_NAME_COLUMNS - text_width("… #12345678"));
    return arena_format(arena, "%.*s%s #%08x", (int)length, name, name[length] ? "…" : "",
                        (unsigned)hash_text(whole));
}

const char *kernel_name(Arena *arena, const char *symbol)
{
    const char *name = abridged(arena, symbol);
    return text_width(name) <= KERNEL_NAME_COLUMNS ? name : tagged(arena, name, name);
}

static bool is_tunable(const char *word)
{
    static const char *const reals[] = {"double", "float",    "__half",
                                        "Half",   "BFloat16", "__nv_bfloat16"};
    return isdigit((unsigned char)*word) ||
           words_contain(&(Words){(const char **)reals, COUNT_OF(reals), 0}, word);
}

const char *kernel_family(Arena *arena, const char *symbol)
{
    static const char MARKS[] = "<>(){}, *&";
    const char *name = abridged(arena, symbol);
    size_t length = strcspn(name, "<");
    Text family = text_new(arena);
    text_add_slice(&family, name, length);
    for (name += length; *name; name += length) {
        length = strchr(MARKS, *name) ? 1 : strcspn(name, MARKS);
        const char *word = arena_slice(arena, name, length);
        text_add(&family, is_tunable(word) ? "_" : word);
    }
    return family.bytes;
}

const char *kernel_distinct_name(Arena *arena, const char *symbol)
{
    const char *signature = kernel_signature(arena, symbol);
    return !text_equal(signature, symbol) && text_width(signature) <= KERNEL_NAME_COLUMNS
               ? signature
               : tagged(arena, abridged(arena, symbol), signature);
}
