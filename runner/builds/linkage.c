#include "runner/builds/linkage.h"

#include "common/base/files.h"
#include "common/base/process.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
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

/* `count` bytes of the file, and a NUL; or NULL if the file does not hold them. */
static void *read_part(Arena *arena, int file, uint64_t offset, uint64_t count)
{
    struct stat status;
    if (fstat(file, &status) != 0 || count > (uint64_t)status.st_size ||
        offset > (uint64_t)status.st_size)
        return NULL;
    void *bytes = arena_array(arena, count + 1, 1);
    return pread(file, bytes, count, (off_t)offset) == (ssize_t)count ? bytes : NULL;
}

static bool read_table(Arena *arena, int file, const Elf64_Shdr *table, const Elf64_Shdr *strings,
                       Symbols *symbols)
{
    const Elf64_Sym *entries = read_part(arena, file, table->sh_offset, table->sh_size);
    const char *names = read_part(arena, file, strings->sh_offset, strings->sh_size);
    for (size_t i = 1; entries && names && i < table->sh_size / sizeof *entries; i++) {
        int binding = ELF64_ST_BIND(entries[i].st_info);
        if (binding == STB_LOCAL || entries[i].st_name >= strings->sh_size)
            continue;
        Words *list = entries[i].st_shndx == SHN_UNDEF ? &symbols->undefined
                      : binding == STB_GNU_UNIQUE      ? &symbols->unique
                                                       : &symbols->defined;
        LIST_PUSH(arena, list, names + entries[i].st_name);
    }
    return entries && names;
}

static bool read_symbols(Arena *arena, int file, Symbols *symbols)
{
    const Elf64_Ehdr *header = read_part(arena, file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    const Elf64_Shdr *sections =
        read_part(arena, file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_DYNSYM && sections[i].sh_link < header->e_shnum)
            return read_table(arena, file, &sections[i], &sections[sections[i].sh_link], symbols);
    return false;
}

bool linkage_symbols(Arena *arena, const char *path, Symbols *symbols, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_system(error, "%s", path);
    bool ok = read_symbols(arena, file, symbols);
    close(file);
    return ok || error_input(error, "the symbols of %s cannot be read", path);
}
