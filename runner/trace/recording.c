#include "runner/trace/recording.h"

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/system/files.h"
#include "runner/demangle.h"
#include "runner/home.h"
#include "runner/trace/collector.h"
#include "runner/trace/ring.h"

#include <stdlib.h>

#define CUDA_VARIABLE "CUDA_INJECTION64_PATH"
#define NVTX_VARIABLE "NVTX_INJECTION64_PATH"

struct Recording {
    Arena *arena;
    Tracer *tracer;
    const char *folder;
    const char *obstacle; /* why nothing is injected, or NULL */
    Figure started;
    Collector *collector;
    Trace *trace;
    size_t records;
};

KernelTotals recording_new_totals(Arena *arena)
{
    return (KernelTotals){.arena = arena, .demangle = demangle};
}

static void on_work(void *context, pid_t process, const KernelRecord *record)
{
    Recording *recording = context;
    const Kernel *kernel = trace_add_work(recording->trace, process, record);
    chrome_add_work(recording->tracer->chrome, process, record, kernel);
    recording->records++;
}

static void on_event(void *context, pid_t process, const HostEvent *event)
{
    Recording *recording = context;
    const char *range = trace_add_event(recording->trace, process, event);
    chrome_add_event(recording->tracer->chrome, process, event, range);
    recording->records++;
}

/* A bare name unsets the variable. */
static void add_variable(Arena *arena, Words *environment, const char *name, const char *value)
{
    LIST_PUSH(arena, environment, value ? arena_format(arena, "%s=%s", name, value) : name);
}

/* Puts our library first in a loader's list, which for a layer is nearest to the drivers. */
static void prepend_library(Arena *arena, Words *environment, const char *library,
                            const char *variable, const char *copy)
{
    const char *others = getenv(variable);
    const char *list = others && *others ? arena_format(arena, "%s:%s", library, others) : library;
    add_variable(arena, environment, variable, list);
    add_variable(arena, environment, copy, list);
}

/* Returns why the tracer cannot be injected, or NULL. */
static const char *inject(Arena *arena, const Tracer *tracer, const char *folder,
                          Words *environment)
{
    const char *library = home_path(arena, PRIVATE_FOLDER "/trace-inject.so");
    const char *driver = home_path(arena, PRIVATE_FOLDER "/trace-opencl.so");
    const char *other_profiler = getenv(CUDA_VARIABLE);
    if (other_profiler && *other_profiler)
        return "another profiler is attached, through " CUDA_VARIABLE;
    add_variable(arena, environment, TRACE_FOLDER_VARIABLE, folder);
    add_variable(arena, environment, TRACE_NO_THREADS_VARIABLE, tracer->no_threads ? "1" : NULL);
    add_variable(arena, environment, TRACE_CUPTI_VARIABLE, tracer->cupti);
    add_variable(arena, environment, CUDA_VARIABLE, library);
    add_variable(arena, environment, NVTX_VARIABLE, library);
    if (path_exists(driver)) {
        prepend_library(arena, environment, library, OPENCL_LAYERS_VARIABLE, TRACE_LAYERS_VARIABLE);
        prepend_library(arena, environment, driver, OPENCL_DRIVERS_VARIABLE,
                        TRACE_DRIVERS_VARIABLE);
    }
    return NULL;
}

Recording *recording_start(Arena *arena, Tracer *tracer, Words *environment, Error *error)
{
    const char *folder = files_temporary_folder(arena, error);
    if (!folder)
        return NULL;
    Recording *recording = ARENA_NEW(arena, Recording);
    *recording = (Recording){arena,
                             tracer,
                             folder,
                             inject(arena, tracer, folder, environment),
                             format_now(),
                             collector_new(arena, folder, (Listener){on_work, on_event, recording}),
                             .trace = trace_new(&tracer->totals, &tracer->window)};
    return recording;
}

size_t recording_poll(Recording *recording)
{
    recording->records = 0;
    collector_poll(recording->collector);
    chrome_flush(recording->tracer->chrome);
    return recording->records;
}

bool recording_finish(Recording *recording, Run *run, Words *gaps)
{
    Arena *arena = recording->arena;
    CollectorSummary summary = collector_finish(recording->collector);
    files_remove(recording->folder);
    chrome_end_process(recording->tracer->chrome);
    LIST_APPEND(arena, gaps, &summary.gaps);
    if (recording->obstacle)
        LIST_PUSH(arena, gaps, recording->obstacle);
    bool has_work = trace_end(recording->trace, arena, gaps);
    if (has_work) {
        uint32_t index = run_process_index(run, NULL);
        Process *process = &run->processes.items[index];
        process->started = arena_text(run->arena, recording->started.text);
        properties_set_all(run->arena, &process->environment, &summary.environment);
        trace_add_cases(recording->trace, run, index);
    }
    trace_free(recording->trace);
    return has_work;
}
