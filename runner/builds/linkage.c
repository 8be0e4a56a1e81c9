#include "runner/builds/linkage.h"

#include "common/system/files.h"
#include "common/system/process.h"
#include "runner/elf_file.h"

#include <string.h>

bool linkage_libraries(Arena *arena, const char *path, const Words *environment,
                       Properties *libraries, Error *error)
{
    const char *argv[] = {"ldd", path, NULL};
    Captured ldd;
    if (!process_capture(arena, (Command){.argv = argv, .environment = *environment}, "", &ldd,
                         error))
        return false;
    if (ldd.status != 0)
        return error_input(error, "ldd cannot read %s", path);
    /* "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for a library that was linked by its path. */
    Words lines = words_split(arena, ldd.output.bytes, '\n');
    LIST_EACH (line, &lines) {
        const char *arrow = strstr(*line, " => "), *address = strrchr(*line, '(');
        const char *start = arrow ? arrow + strlen(" => ") : *line;
        if (!address || address <= start)
            continue;
        const char *file = arena_slice(arena, start, (size_t)(address - 1 - start));
        const char *resolved = strchr(file, '/') ? path_resolve(arena, file) : NULL;
        if (resolved)
            properties_set(arena, libraries,
                           arrow ? arena_slice(arena, *line, (size_t)(arrow - *line)) : file,
                           resolved);
    }
    return true;
}

static bool read_symbols(Arena *arena, const char *path, uint32_t table, Symbols *symbols,
                         Error *error)
{
    Arena *scratch = arena_new();
    ElfFile file;
    ElfSymbols all = {0};
    if (elf_file_open(scratch, path, &file, error))
        all = elf_file_symbols(scratch, &file, table);
    for (size_t i = 1; i < all.count; i++) {
        const ElfSymbol *symbol = &all.items[i];
        Words *list = symbol->binding == STB_LOCAL        ? &symbols->local
                      : symbol->is_undefined              ? &symbols->undefined
                      : symbol->binding == STB_GNU_UNIQUE ? &symbols->unique
                                                          : &symbols->defined;
        LIST_PUSH(arena, list, arena_text(arena, symbol->name));
        if (symbol->is_undefined && symbol->binding == STB_GLOBAL)
            LIST_PUSH(arena, &symbols->required, list->items[list->count - 1]);
    }
    elf_file_close(&file);
    arena_free(scratch);
    return all.count || error_input(error, "the symbols of %s cannot be read", path);
}

bool linkage_symbols(Arena *arena, const char *path, Symbols *symbols, Error *error)
{
    return read_symbols(arena, path, SHT_DYNSYM, symbols, error);
}

bool linkage_sets_fast_math(Arena *arena, const char *path)
{
    Symbols symbols = {0};
    read_symbols(arena, path, SHT_SYMTAB, &symbols, &(Error){0});
    return words_contain(&symbols.local, "set_fast_math");
}
