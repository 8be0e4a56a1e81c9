#include "runner/builds/toolchain.h"

#include "common/system/files.h"
#include "common/system/process.h"
#include "runner/builds/gpu_targets.h"
#include "runner/cuda_tools.h"
#include "runner/home.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Language language_of(const char *path)
{
    if (text_ends_with(path, ".cu"))
        return LANGUAGE_CUDA;
    if (text_ends_with(path, ".cpp") || text_ends_with(path, ".cc") || text_ends_with(path, ".cxx"))
        return LANGUAGE_CPP;
    return text_ends_with(path, ".c") ? LANGUAGE_C : NOT_SOURCE;
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static Words find_compiler(const Build *build, Language language)
{
    Arena *arena = build->arena;
    Words words = {0};
    const char *nvcc = language != LANGUAGE_CUDA ? NULL
                       : build->nvcc             ? build->nvcc
                                                 : cuda_tool_find(arena, "nvcc");
    if (nvcc)
        LIST_PUSH(arena, &words, nvcc);
    else if (language != LANGUAGE_CUDA)
        words = words_split(
            arena, language == LANGUAGE_C ? variable_or("CC", "cc") : variable_or("CXX", "c++"),
            ' ');
    if (words.count && strchr(words.items[0], '/')) /* it runs in the build's root, not here */
        words.items[0] = path_from(arena, path_resolve(arena, "."), words.items[0]);
    return words;
}

static void add_all(Arena *arena, Words *words, const char *more)
{
    Words split = words_split(arena, more, ' ');
    LIST_APPEND(arena, words, &split);
}

/* `prefixes` are separated by spaces. */
static bool has_flag(const Build *build, const char *prefixes)
{
    Words wanted = words_split(build->arena, prefixes, ' ');
    LIST_EACH (flag, &build->cflags)
        LIST_EACH (prefix, &wanted)
            if (text_starts_with(*flag, *prefix))
                return true;
    return false;
}

/* As nvcc reads them: in `-Xptxas -O3`, the level is another program's. */
static bool sets_host_optimisation(const Words *cflags)
{
    for (size_t i = 0; i < cflags->count; i++) {
        const char *word = cflags->items[i];
        if (text_starts_with(word, "-X") || text_ends_with(word, "-options"))
            i += !strchr(word, '=');
        else if (text_is_among(word, TEXTS("-O", "--optimize")) ||
                 text_starts_with(word, "--optimize=") ||
                 (text_starts_with(word, "-O") && isdigit((unsigned char)word[2])))
            return true;
    }
    return false;
}

static void add_linker_flag(Arena *arena, Toolchain *toolchain, const char *flag)
{
    LIST_PUSH(arena, &toolchain->link_flags, "-Xlinker");
    LIST_PUSH(arena, &toolchain->link_flags, flag);
}

/* So that a library is found at run time where it was found at link time, with no help. */
static void add_run_path(const Build *build, Toolchain *toolchain, const char *folder)
{
    const char *resolved = path_resolve(build->arena, path_from(build->arena, build->root, folder));
    if (resolved && !text_ends_with(resolved, "/stubs"))
        add_linker_flag(build->arena, toolchain, arena_format(build->arena, "-rpath=%s", resolved));
}

static bool is_library(const char *word)
{
    return text_ends_with(word, ".a") || text_ends_with(word, ".o") ||
           text_ends_with(word, ".so") || strstr(word, ".so.");
}

static bool names_file(const Words *cflags, size_t index)
{
    return *cflags->items[index] != '-' &&
           !(index && text_equal(cflags->items[index - 1], "-include"));
}

Words toolchain_sources(const Build *build, const char *main)
{
    Words sources = {0};
    LIST_PUSH(build->arena, &sources, main);
    for (size_t i = 0; i < build->cflags.count; i++)
        if (names_file(&build->cflags, i) && language_of(build->cflags.items[i]))
            LIST_PUSH(build->arena, &sources, build->cflags.items[i]);
    return sources;
}

/* A Makefile's flags for listing headers would send our own list elsewhere. */
static bool is_dependency_flag(const char *word)
{
    return text_starts_with(word, "-M") || text_starts_with(word, "-Wp,-M");
}

/* Flags that mean something else when a file, or the machine, is another. */
static bool is_indirect(const char *word)
{
    return *word == '@' || text_starts_with(word, "-optf") || strstr(word, "-options-file") ||
           strstr(word, "-fprofile-use") || text_ends_with(word, "native");
}

/* --cflags is what one would give a single compile-and-link command. We run the two apart. */
static void sort_cflags(const Build *build, Toolchain *toolchain)
{
    Arena *arena = build->arena;
    for (size_t i = 0; i < build->cflags.count; i++) {
        const char *word = build->cflags.items[i];
        bool has_next = i + 1 < build->cflags.count;
        if (has_next && (text_equal(word, "-L") || text_equal(word, "-l")))
            word = arena_format(arena, "%s%s", word, build->cflags.items[++i]);
        bool is_file = *word != '-' && names_file(&build->cflags, i);
        toolchain->is_cacheable &= !is_indirect(word);

        if (has_next && (text_equal(word, "-Xlinker") || text_equal(word, "--linker-options"))) {
            add_linker_flag(arena, toolchain, build->cflags.items[++i]);
        } else if (is_dependency_flag(word) || (is_file && language_of(word))) {
            i += text_equal(word, "-MF") || text_equal(word, "-MT") || text_equal(word, "-MQ");
        } else if (is_file && is_library(word)) { /* nvcc itself knows no libfoo.so.1 */
            const char *path =
                path_from(arena, build->root ? build->root : path_resolve(arena, "."), word);
            if (text_ends_with(word, ".o") || text_ends_with(word, ".a"))
                LIST_PUSH(arena, &toolchain->link_flags, path);
            else
                add_linker_flag(arena, toolchain, path);
            add_run_path(build, toolchain, path_folder(arena, word));
        } else if (text_starts_with(word, "-L") || text_starts_with(word, "-Wl,") ||
                   (text_starts_with(word, "-l") && !text_equal(word, "-lineinfo"))) {
            LIST_PUSH(arena, &toolchain->link_flags, word);
            if (word[1] == 'L')
                add_run_path(build, toolchain, word + 2);
        } else {
            LIST_PUSH(arena, &toolchain->flags, word);
        }
    }
}

/* The folder that a file was lent from is searched after all others, so that a header there never
 * hides the revision's. */
static void add_lenders(const Build *build, Language language, Words *flags)
{
    LIST_EACH (folder, &build->lenders)
        LIST_PUSH(
            build->arena, flags,
            arena_format(build->arena,
                         language == LANGUAGE_CUDA ? "-Xcompiler=\"-idirafter%s\"" : "-idirafter%s",
                         *folder));
}

bool toolchain_find(const Build *build, Language language, Toolchain *toolchain, Error *error)
{
    Arena *arena = build->arena;
    *toolchain = (Toolchain){.compiler = find_compiler(build, language),
                             .is_nvcc = language == LANGUAGE_CUDA,
                             .is_cacheable = true};
    if (!toolchain->compiler.count)
        return error_environment(error,
                                 "nvcc is not on PATH, or in $CUDA_HOME or /usr/local/cuda: "
                                 "name it with --nvcc. With no GPU, start from --template host");
    Words argv = toolchain->compiler;
    argv.capacity = argv.count; /* so that pushing makes a copy */
    LIST_PUSH(arena, &argv, "--version");
    LIST_PUSH(arena, &argv, NULL);
    Captured version;
    Error why = {0};
    if (!process_capture(arena, (Command){.argv = argv.items}, "", &version, &why))
        return error_set(error, build->nvcc ? why.code : EXIT_ENVIRONMENT,
                         "%s. Install it, or name another compiler with %s", why.message,
                         language == LANGUAGE_CUDA ? "--nvcc"
                         : language == LANGUAGE_C  ? "$CC"
                                                   : "$CXX");
    toolchain->version = version.output.bytes;

    /* Two builds share a process, and so each must keep its symbols to itself. Hidden ones cannot
     * be merged with the other build's, as GCC's unique symbols otherwise are. */
    bool is_gcc = !strstr(toolchain->version, "clang");
    if (language == LANGUAGE_CUDA) {
        add_all(arena, &toolchain->flags,
                "-lineinfo -Xcompiler -fPIC,-fvisibility=hidden,-fno-gnu-unique");
        if (!sets_host_optimisation(&build->cflags)) /* nvcc does not pass -O0 on, to undo this */
            add_all(arena, &toolchain->flags, "-Xcompiler -O3");
        if (build->is_unloaded) /* so that its cubins can be read without cuobjdump */
            add_all(arena, &toolchain->flags, "-Xfatbin=-compress=false");
        if (!gpu_targets_add(build, toolchain->compiler.items[0], &toolchain->flags, error))
            return false;
        /* Device linking is most of a link's time, and only relocatable code needs it. */
        if (!has_flag(build, "-rdc --relocatable-device-code -dlto -dlink"))
            add_all(arena, &toolchain->link_flags, "--no-device-link");
        else if (build->is_unloaded) /* keeps the kernels that the file never launches */
            add_all(arena, &toolchain->link_flags, "-Xnvlink=--ignore-host-info");
    } else {
        /* Where a loop happens to lie in a cache line can change its time by half. */
        add_all(arena, &toolchain->flags,
                "-O3 -g -fPIC -fvisibility=hidden -falign-functions=64 -falign-loops=64");
        if (is_gcc)
            add_all(arena, &toolchain->flags, "-fno-gnu-unique");
    }
    sort_cflags(build, toolchain);
    add_lenders(build, language, &toolchain->flags);
    LIST_PUSH(arena, &toolchain->flags,
              arena_format(arena, "-I%s", home_path(arena, INCLUDE_FOLDER)));
    add_all(arena, &toolchain->link_flags, "-lm -Xlinker -Bsymbolic -Xlinker --exclude-libs=ALL");
    /* The old kind of run path outranks an inherited LD_LIBRARY_PATH, which could otherwise hand
     * both sides one library. One that is given with --env is meant, and so outranks the new kind.
     */
    bool sets_path = false;
    LIST_EACH (variable, &build->environment)
        sets_path |= text_starts_with(*variable, "LD_LIBRARY_PATH=");
    add_linker_flag(arena, toolchain, sets_path ? "--enable-new-dtags" : "--disable-new-dtags");
    return true;
}
