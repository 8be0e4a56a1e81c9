#include "runner/builds/linkage.h"

#include "common/base/files.h"
#include "common/base/process.h"

#include <fcntl.h>
#include <gelf.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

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

static void read_table(Arena *arena, Elf *elf, Elf_Scn *table, size_t names, Symbols *symbols)
{
    Elf_Data *entries = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(entries, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        int binding = GELF_ST_BIND(symbol.st_info);
        Words *list = binding == STB_LOCAL           ? &symbols->local
                      : symbol.st_shndx == SHN_UNDEF ? &symbols->undefined
                      : binding == STB_GNU_UNIQUE    ? &symbols->unique
                                                     : &symbols->defined;
        if (name)
            LIST_PUSH(arena, list, arena_text(arena, name));
    }
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

static bool read_symbols(Arena *arena, const char *path, unsigned table, Symbols *symbols,
                         Error *error)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_system(error, "%s", path);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    Elf_Scn *section = NULL;
    GElf_Shdr header = {0};
    while ((section = elf_nextscn(elf, section)) &&
           !(gelf_getshdr(section, &header) && header.sh_type == table))
        continue;
    if (section)
        read_table(arena, elf, section, header.sh_link, symbols);
    elf_end(elf);
    close(file);
    return section || error_input(error, "the symbols of %s cannot be read", path);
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
