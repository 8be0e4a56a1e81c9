#include "runner/builds/compile.h"

#include "common/base/random.h"
#include "common/system/files.h"
#include "common/system/process.h"
#include "runner/builds/cache.h"
#include "runner/builds/toolchain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Build *build;
    Arena *arena;
    Toolchain toolchain;
} Compilation;

/* With its flags and then `rest`. */
static bool call_compiler(const Compilation *work, const Words *rest, Captured *answer,
                          Error *error)
{
    Words argv = {0};
    LIST_APPEND(work->arena, &argv, &work->toolchain.compiler);
    LIST_APPEND(work->arena, &argv, &work->toolchain.flags);
    LIST_APPEND(work->arena, &argv, rest);
    LIST_PUSH(work->arena, &argv, NULL);
    return process_capture(work->arena, (Command){.argv = argv.items, .folder = work->build->root},
                           "", answer, error);
}

/* Keeps its messages, and gives what it printed, or NULL. */
static const char *run_compiler(const Compilation *work, const Words *rest, const char *failure,
                                const char *source, Error *error)
{
    Captured compiler;
    if (!call_compiler(work, rest, &compiler, error))
        return NULL;
    if (!strstr(work->build->messages.bytes, compiler.errors.bytes))
        text_add(&work->build->messages, compiler.errors.bytes);
    if (compiler.status == 0)
        return compiler.output.bytes;
    error_input(error, "%s %s", source, failure);
    return NULL;
}

#define WORDS(...) \
    (&(Words){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0})

/* The prerequisites of a rule in make's syntax, whose target has no colon in it. */
static Words read_prerequisites(Arena *arena, const char *rule)
{
    Words paths = {0};
    Text path = text_new(arena);
    for (const char *c = strchrnul(rule, ':'); *c++;) {
        bool is_escape = (*c == '\\' && c[1] && strchr(" #", c[1])) || (*c == '$' && c[1] == '$');
        bool ends_path = !*c || strchr(" \t\n", *c) || (*c == '\\' && c[1] == '\n');
        c += is_escape;
        if (is_escape || !ends_path) {
            text_add_slice(&path, c, 1);
        } else if (path.length) {
            LIST_PUSH(arena, &paths, path.bytes);
            path = text_new(arena);
        }
    }
    return paths;
}

/* This is most of a cached build's time. nvcc halves it by preprocessing for the GPU and the host
 * at once, but then gives every message twice. */
static const char *ask_for_rule(const Compilation *work, const char *source, Error *error)
{
    Captured quick;
    if (work->toolchain.is_nvcc &&
        call_compiler(work, WORDS("--threads=2", "-M", "-MT", "object", source), &quick,
                      &(Error){0}) &&
        !quick.status && !quick.errors.length)
        return quick.output.bytes;
    return run_compiler(work, WORDS("-M", "-MT", "object", source), "did not compile", source,
                        error);
}

/* The source and every header that it includes. */
static bool find_inputs(const Compilation *work, const char *source, Words *inputs, Error *error)
{
    const char *rule = ask_for_rule(work, source, error);
    if (!rule)
        return false;
    *inputs = read_prerequisites(work->arena, rule);
    if (!inputs->count)
        return error_input(
            error,
            "the compiler did not list the headers of %s: a flag may have sent the list elsewhere",
            source);
    LIST_EACH (path, inputs)
        if (!build_add_input(work->build, "header", *path, error))
            return false;
    return true;
}

/* nvcc takes more flags from these. */
static void digest_variables(Digest *digest)
{
    static const char *const names[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = getenv(names[i]);
        digest_add_text(digest, value ? value : "");
    }
}

/* Everything that decides what the compiler makes of those inputs. */
static Digest make_key(const Compilation *work, const Words *inputs)
{
    Digest key = {0};
    digest_add_text(&key, words_join(work->arena, &work->toolchain.compiler, " "));
    digest_add_text(&key, work->toolchain.version);
    LIST_EACH (flag, &work->toolchain.flags)
        digest_add_text(&key, *flag);
    digest_variables(&key);
    LIST_EACH (path, inputs) {
        digest_add_text(&key, *path);
        if (!digest_add_file(&key, path_from(work->arena, work->build->root, *path)))
            digest_add_text(&key,
                            random_uid(work->arena)); /* what we cannot see, we do not reuse */
    }
    return key;
}

/* What the assembler includes is in no list of headers, and so in no key. */
static bool embeds_files(const Compilation *work, const Words *inputs)
{
    bool found = false;
    char *line = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < inputs->count && !found; i++) {
        FILE *file = fopen(path_from(work->arena, work->build->root, inputs->items[i]), "re");
        while (file && !found && getline(&line, &capacity, file) > 0)
            found = strstr(line, ".incbin");
        if (file)
            fclose(file);
    }
    free(line);
    return found;
}

static const char *new_file(const Compilation *work, const char *source, const char *ending)
{
    return arena_format(work->arena, "%s/%.8s-%s%s", work->build->folder, random_uid(work->arena),
                        basename(source), ending);
}

static const char *make_object(const Compilation *work, const char *source, Error *error)
{
    const char *object = new_file(work, source, ".o");
    Words inputs;
    if (!find_inputs(work, source, &inputs, error))
        return NULL;
    Digest key = make_key(work, &inputs);
    if (work->toolchain.is_cacheable && cache_fetch(work->arena, key, object))
        return object;
    if (!run_compiler(work, WORDS("-c", source, "-o", object), "did not compile", source, error))
        return NULL;
    /* A file that was saved meanwhile would leave its new code under its old key. */
    if (work->toolchain.is_cacheable && digest_equal(key, make_key(work, &inputs)) &&
        !embeds_files(work, &inputs))
        cache_keep(work->arena, key, object);
    return object;
}

/* Some linkers name an archive's member too, as in libm.a(sin.o). */
static const char *without_member(Arena *arena, const char *input)
{
    const char *member = text_ends_with(input, ")") ? strrchr(input, '(') : NULL;
    return member ? arena_slice(arena, input, (size_t)(member - input)) : input;
}

static const char *link_module(const Compilation *work, Words objects, const char *source,
                               Error *error)
{
    const char *module = new_file(work, source, ".so");
    const Words own = objects; /* which need not come out the same twice */
    LIST_APPEND(work->arena, &objects, &work->toolchain.link_flags);
    const Words *rest = WORDS("-shared", "-o", module, "-Xlinker", "--trace");
    LIST_APPEND(work->arena, &objects, rest);
    const char *trace = run_compiler(work, &objects, "did not link", source, error);
    if (!trace)
        return NULL;
    Words inputs = words_split(work->arena, trace, '\n');
    LIST_EACH (input, &inputs)
        if (**input && !words_contain(&own, *input) &&
            !build_add_input(work->build, "library", without_member(work->arena, *input), error))
            return NULL;
    return module;
}

const char *compile_module(Build *build, const char *source, Error *error)
{
    Compilation work = {.build = build, .arena = build->arena};
    if (*source == '-')
        source = path_from(work.arena, ".", source);
    Language language = language_of(source);
    Words sources = toolchain_sources(build, source), objects = {0};
    LIST_EACH (each, &sources) /* the one that links must know the most */
        if (language_of(*each) > language)
            language = language_of(*each);
    if (!toolchain_find(build, language, &work.toolchain, error))
        return NULL;
    if (language == LANGUAGE_CUDA)
        digest_variables(&build->code);
    LIST_EACH (flag, &build->cflags) {
        const char *file =
            **flag == '@' ? path_resolve(work.arena, path_from(work.arena, build->root, *flag + 1))
                          : NULL;
        if (file) /* of more flags */
            words_add_once(work.arena, &build->inputs, file);
    }
    LIST_EACH (each, &sources) {
        Compilation part = work; /* nvcc takes C as C, but c++ would not */
        if (language == LANGUAGE_CPP && language_of(*each) == LANGUAGE_C &&
            !toolchain_find(build, LANGUAGE_C, &part.toolchain, error))
            return NULL;
        LIST_PUSH(work.arena, &objects, make_object(&part, *each, error));
        if (error->code)
            return NULL;
    }
    return link_module(&work, objects, source, error);
}
