#include "runner/trace/trace_process.h"

#include "common/base/files.h"
#include "runner/home.h"
#include "runner/trace/ring.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"

/* A ring holds some 40 ms of the fastest stream of kernels. */
static const double PAUSE_SECONDS = 0.01;

static void add_record(void *context, pid_t process, const KernelRecord *record)
{
    Tracer *tracer = context;
    const Kernel *kernel = kernel_totals_add(&tracer->totals, record);
    chrome_add(tracer->chrome, process, record, kernel->name);
}

/* Why nothing can be injected, or NULL. */
static const char *find_obstacle(const char *library)
{
    const char *rival = getenv(INJECTION_VARIABLE);
    if (rival && *rival)
        return "another profiler is attached, through " INJECTION_VARIABLE;
    return path_exists(library) ? NULL : "bench-trace was built without CUPTI's headers";
}

/* A bare name unsets the variable. */
static void add_variable(Arena *arena, Words *environment, const char *name, const char *value)
{
    LIST_PUSH(arena, environment, value ? arena_format(arena, "%s=%s", name, value) : name);
}

static Words injection(Arena *arena, const TraceSettings *settings, const char *library,
                       const char *folder)
{
    Words environment = {0};
    add_variable(arena, &environment, INJECTION_VARIABLE, library);
    add_variable(arena, &environment, TRACE_FOLDER_VARIABLE, folder);
    add_variable(arena, &environment, TRACE_NO_THREADS_VARIABLE, settings->no_threads ? "1" : NULL);
    add_variable(arena, &environment, TRACE_CUPTI_VARIABLE, settings->cupti);
    return environment;
}

static void describe_machine(Arena *arena, Properties *environment)
{
    properties_set(arena, environment, ENV_DEVICE, "cuda");
    struct utsname system;
    if (uname(&system) == 0)
        properties_set(arena, environment, ENV_HOST, system.nodename);
    char driver[64];
    FILE *file = fopen("/sys/module/nvidia/version", "re");
    if (file && fgets(driver, sizeof driver, file))
        properties_set(arena, environment, ENV_DRIVER, text_trim(driver));
    if (file)
        fclose(file);
}

static Account gather(Arena *arena, Tracer *tracer, const char *folder)
{
    Collector *collector = collector_new(arena, folder, add_record, tracer);
    while (!child_wait(&tracer->child, collector_poll(collector) ? 0 : PAUSE_SECONDS))
        chrome_flush(tracer->chrome);
    Account account = collector_finish(collector);
    describe_machine(arena, &account.environment);
    return account;
}

bool trace_process(Arena *arena, Tracer *tracer, Account *account, Error *error)
{
    const char *library = home_path(arena, PRIVATE_FOLDER "/trace-inject.so");
    const char *obstacle = find_obstacle(library), *folder = files_temporary_folder(arena, error);
    if (!folder)
        return false;
    Words argv = {0};
    LIST_APPEND(arena, &argv, &tracer->settings->arguments.passed_on);
    LIST_PUSH(arena, &argv, NULL);
    Command command = {.argv = argv.items};
    if (!obstacle)
        command.environment = injection(arena, tracer->settings, library, folder);

    kernel_totals_start_process(&tracer->totals);
    bool has_started = child_start(&tracer->child, command, error);
    if (has_started)
        *account = gather(arena, tracer, folder);
    if (obstacle)
        LIST_PUSH(arena, &account->gaps, obstacle);
    kernel_totals_rank(&tracer->totals);
    files_remove(folder);
    return has_started;
}
