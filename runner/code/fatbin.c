#include "runner/code/fatbin.h"

#include "common/system/files.h"
#include "common/system/process.h"
#include "runner/cuda_tools.h"
#include "runner/elf_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A fat binary, and each image in it, starts with a header that gives the size of what follows. */
static const char FATBIN_START[] = {0x50, (char)0xed, 0x55, (char)0xba, 1, 0, 16, 0};
typedef struct {
    char start[sizeof FATBIN_START];
    uint64_t size;
} FatbinHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
} ImageHeader;
enum { IMAGE_CUBIN = 2 };

typedef struct {
    const char *start;
    size_t size;
} Bytes;
typedef LIST(Bytes) Images;

static bool is_elf(Bytes bytes)
{
    return bytes.size >= SELFMAG && memcmp(bytes.start, ELFMAG, SELFMAG) == 0;
}

static void read_fatbin(Arena *arena, Bytes rest, Images *plain, Extraction *extraction)
{
    ImageHeader header;
    while (rest.size >= sizeof header) {
        memcpy(&header, rest.start, sizeof header);
        if (header.header_size < sizeof header || header.header_size > rest.size ||
            header.size > rest.size - header.header_size)
            return;
        Bytes image = {rest.start + header.header_size, header.size};
        if (header.kind != IMAGE_CUBIN)
            extraction->has_ptx = true;
        else if (is_elf(image))
            LIST_PUSH(arena, plain, image);
        else
            extraction->unread++;
        rest = (Bytes){image.start + image.size, rest.size - header.header_size - image.size};
    }
}

static Images find_images(Arena *arena, Bytes bytes, Extraction *extraction)
{
    Images plain = {0};
    FatbinHeader header;
    const char *at = bytes.start, *end = bytes.start + bytes.size;
    while ((at = memmem(at, (size_t)(end - at), FATBIN_START, sizeof FATBIN_START)) &&
           (size_t)(end - at) >= sizeof header) {
        memcpy(&header, at, sizeof header);
        at += sizeof header;
        if (header.size > (size_t)(end - at))
            continue;
        read_fatbin(arena, (Bytes){at, header.size}, &plain, extraction);
        at += header.size;
    }
    return plain;
}

/* It prints "Extracting ELF file 1: NAME" for each file that it writes. */
static bool ask_cuobjdump(Arena *arena, const char *cuobjdump, const char *path, const char *folder,
                          Extraction *extraction, Error *error)
{
    const char *argv[] = {path_resolve(arena, cuobjdump), "--extract-elf", "all", path, NULL};
    Captured printed;
    if (!process_capture(arena, (Command){.argv = argv, .folder = folder}, "", &printed, error))
        return false;
    if (printed.status)
        return error_environment(error, "cuobjdump %s: %s", process_ending(arena, printed.status),
                                 text_trim(printed.errors.bytes));
    Words lines = words_split(arena, printed.output.bytes, '\n');
    LIST_EACH (line, &lines)
        if (text_starts_with(*line, "Extracting") && strstr(*line, ": "))
            LIST_PUSH(arena, &extraction->cubins,
                      path_from(arena, folder, strstr(*line, ": ") + 2));
    extraction->unread = 0;
    return true;
}

static bool extract(Arena *arena, const char *path, Bytes bytes, const char *folder,
                    Extraction *extraction, Error *error)
{
    Images plain = find_images(arena, bytes, extraction);
    const char *cuobjdump = extraction->unread ? cuda_tool_find(arena, "cuobjdump") : NULL;
    if (!files_make_folder(folder, error))
        return false;
    if (cuobjdump)
        return ask_cuobjdump(arena, cuobjdump, path, folder, extraction, error);
    LIST_EACH (image, &plain) {
        const char *cubin = arena_format(arena, "%s/%zu.cubin", folder, extraction->cubins.count);
        if (!files_write(cubin, image->start, image->size, error))
            return false;
        LIST_PUSH(arena, &extraction->cubins, cubin);
    }
    return true;
}

/* A file linked with -rdc also keeps its objects' code in another section, which never runs. */
static Bytes runnable_part(const ElfFile *file, Bytes all)
{
    LIST_EACH (section, &file->sections)
        if (file->type != ET_REL && section->bytes && text_equal(section->name, ".nv_fatbin"))
            return (Bytes){section->bytes, section->size};
    return all;
}

/* Maps nothing if the file is empty or is not a regular file. */
static bool map_file(const char *path, void **start, size_t *size, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return error_system(error, "cannot read it");
    struct stat status;
    *size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    *start = *size ? mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    bool ok = *start != MAP_FAILED || error_system(error, "cannot read it");
    close(file);
    return ok;
}

bool fatbin_extract(Arena *arena, const char *path, const char *folder, Extraction *extraction,
                    Error *error)
{
    *extraction = (Extraction){0};
    void *start = NULL;
    size_t size = 0;
    if (!map_file(path, &start, &size, error) || !start)
        return !error->code;
    Bytes all = {start, size};
    ElfFile file = {0};
    bool ok = !is_elf(all) || elf_file_open(arena, path, &file, error);
    if (file.machine == EM_CUDA)
        LIST_PUSH(arena, &extraction->cubins, path);
    else if (ok)
        ok = extract(arena, path, runnable_part(&file, all), folder, extraction, error);
    elf_file_close(&file);
    munmap(start, size);
    return ok;
}
