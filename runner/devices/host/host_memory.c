#include "runner/devices/host/host_memory.h"

#include "common/base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The number after `key` on the first line that starts with it, or `otherwise`. */
static size_t read_figure(const char *path, const char *key, size_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (text_starts_with(line, key)) {
            const char *figure = text_trim(line + strlen(key));
            otherwise = isdigit((unsigned char)*figure) ? strtoull(figure, NULL, 10) : otherwise;
            break;
        }
    }
    fclose(file);
    return otherwise;
}

size_t host_memory_available(void)
{
    size_t machine = 1024 * read_figure("/proc/meminfo", "MemAvailable:", SIZE_MAX / 1024);
    size_t limit = read_figure("/sys/fs/cgroup/memory.max", "", SIZE_MAX);
    size_t used = read_figure("/sys/fs/cgroup/memory.stat", "anon ", 0);
    size_t container = limit > used ? limit - used : 0;
    return machine < container ? machine : container;
}

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t whole_pages(size_t bytes)
{
    return (bytes + page_bytes() - 1) / page_bytes() * page_bytes();
}

void *host_memory_new(size_t bytes)
{
    size_t usable = whole_pages(bytes);
    char *memory = mmap(NULL, usable + page_bytes(), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    mprotect(memory + usable, page_bytes(), PROT_NONE);
    madvise(memory, usable, MADV_HUGEPAGE); /* far fewer faults when it is first touched */
    return memory;
}

void host_memory_free(void *memory, size_t bytes)
{
    if (memory)
        munmap(memory, whole_pages(bytes) + page_bytes());
}
