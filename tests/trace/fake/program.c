/* A CUDA program that needs no GPU. Its arguments are steps, done in order: see `steps`. */
#include "common/base/memory.h"
#include "tests/trace/fake/cupti.h"

#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const FakeCupti *cupti; /* NULL if nobody has loaded it */
static uint64_t now;           /* on the GPU's clock */
static uint32_t stream = 7;
static int32_t block = 256;
static uint8_t host_memory = CUPTI_ACTIVITY_MEMORY_KIND_PINNED;

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

static void report(FakeRecord record)
{
    if (cupti)
        cupti->report(&record);
}

static void bring(char **words)
{
    if (!dlopen(words[0], RTLD_NOW | RTLD_GLOBAL))
        abort();
}

static void subscribe(UNUSED char **words)
{
    __typeof__(cuptiSubscribe) *call;
    *(void **)&call = dlsym(RTLD_DEFAULT, "cuptiSubscribe");
    call(NULL, NULL, NULL);
}

/* What the driver does as it starts. */
static void start(UNUSED char **words)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialize)(void);
    if (library && (*(void **)&initialize = dlsym(library, "InitializeInjection")) && !initialize())
        abort();
    library = dlopen("libcupti.so.13", RTLD_NOW | RTLD_NOLOAD);
    cupti = library ? dlsym(library, "fake_cupti") : NULL;
    now = ((uint64_t)time(NULL) + 2) * 1000000000; /* in the future, though time() lags by a tick */
    report(
        (FakeRecord){.device = {CUPTI_ACTIVITY_KIND_DEVICE, .name = "Fake", .isCudaVisible = 1}});
    report((FakeRecord){.device = {CUPTI_ACTIVITY_KIND_DEVICE, .name = "Hidden"}});
}

static void report_kernel(const char *name, uint64_t begin, uint64_t end)
{
    report((FakeRecord){.kernel = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .start = begin,
                                   .end = end, .name = name, .streamId = stream, .gridX = 4,
                                   .gridY = 2, .gridZ = 1, .blockX = block, .blockY = 1,
                                   .blockZ = 1, .registersPerThread = 16, .staticSharedMemory = 100,
                                   .dynamicSharedMemory = 28}});
}

static void kernel(char **words)
{
    uint64_t duration = number(words[2]);
    for (uint64_t left = number(words[1]); left--; now += duration)
        report_kernel(words[0], now, now + duration);
}

static void unfinished(UNUSED char **words)
{
    report_kernel("unfinished", now, 0);
}

static void drop(char **words)
{
    cupti->drop(number(words[0]));
}

static void copy(char **words)
{
    uint64_t bytes = number(words[0]), duration = number(words[1]);
    report((FakeRecord){.copy = {CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                 .srcKind = host_memory, .bytes = bytes, .start = now,
                                 .end = now + duration, .streamId = stream}});
    now += duration;
}

static void set(char **words)
{
    report((FakeRecord){.set = {CUPTI_ACTIVITY_KIND_MEMSET, .bytes = number(words[0]), .start = now,
                                .end = now + 2000, .streamId = stream}});
    now += 2000;
}

static void choose_stream(char **words)
{
    stream = (uint32_t)number(words[0]);
}

static void choose_block(char **words)
{
    block = (int32_t)number(words[0]);
}

static void unpin(UNUSED char **words)
{
    host_memory = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
}

static void go_back(char **words)
{
    now -= number(words[0]);
}

static void deliver(UNUSED char **words)
{
    cupti->deliver();
}

/* Rests as a program does while it captures a graph, and prints how often it has been flushed. */
static void capture(UNUSED char **words)
{
    usleep(300000);
    printf("%u\n", cupti->count_flushes());
}

static void take_over(UNUSED char **words)
{
    cupti->take_over();
}

static void await_line(UNUSED char **words)
{
    puts("waiting");
    getchar();
}

static void count_entries(char **words)
{
    int count = 0;
    DIR *folder = opendir(words[0]);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += *entry->d_name != '.';
    if (folder)
        closedir(folder);
    printf("%d\n", count);
}

/* Let `deliver` come first. Until then the worker may still be starting, and hold a lock of
 * AddressSanitizer's, for which the child would wait for ever as it exits. */
static void fork_and_exit(UNUSED char **words)
{
    int status = 0;
    if (fork() == 0)
        exit(0);
    if (wait(&status) < 0 || status)
        abort();
}

static void die(char **words)
{
    raise((int)number(words[0]));
}

static void leave(char **words)
{
    exit((int)number(words[0]));
}

static void vanish(UNUSED char **words)
{
    _exit(0);
}

static const struct {
    const char *name;
    int word_count;
    void (*take)(char **words);
} steps[] = {
    {"bring", 1, bring}, /* a libcupti of its own */
    {"subscribe", 0, subscribe},
    {"start", 0, start},
    {"kernel", 3, kernel}, /* symbol, count, nanoseconds */
    {"unfinished", 0, unfinished},
    {"drop", 1, drop},
    {"copy", 2, copy}, /* bytes, nanoseconds */
    {"memset", 1, set},
    {"stream", 1, choose_stream},
    {"block", 1, choose_block},
    {"pageable", 0, unpin},
    {"back", 1, go_back}, /* nanoseconds */
    {"deliver", 0, deliver},
    {"capture", 0, capture},
    {"take-over", 0, take_over},
    {"line", 0, await_line},
    {"count", 1, count_entries}, /* folder */
    {"fork", 0, fork_and_exit},
    {"raise", 1, die},
    {"exit", 1, leave},
    {"_exit", 0, vanish},
};

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int at = 1; at < argc;) {
        size_t i = 0;
        while (i < COUNT_OF(steps) && strcmp(steps[i].name, argv[at]) != 0)
            i++;
        if (i == COUNT_OF(steps) || at + steps[i].word_count >= argc)
            abort();
        steps[i].take(argv + at + 1);
        at += 1 + steps[i].word_count;
    }
}
