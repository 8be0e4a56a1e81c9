/* One library that stands in for the CUDA device, for the probes, and for a module with kernels.
 * Tests link it under all three names, and so try the runner's use of probes without a GPU. */
#include "common/base/macros.h"
#include "runner/devices/device.h"
#include "runner/devices/probe.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { STREAMS = 4 };

static struct {
    double clocks[STREAMS], marks[2];
    KernelRecord seen[256];
    size_t count;
    bool has_probe, is_watched, has_lost;
    size_t stream;
    bool awaits_blocked, has_timed_out; /* since a stream was last blocked */
    bool is_capturing;
    Capture capture;
    double captured;
    double drain_seconds; /* that the next wait for the whole device takes */
    size_t long_calls;
    const BenchCase *last_caller;
} gpu;

static void launch(const char *name, uint64_t nanoseconds, KernelShape shape)
{
    if (gpu.is_capturing) {
        gpu.captured += 1e-9 * (double)nanoseconds;
        return;
    }
    uint64_t start = 1 + (uint64_t)llround(1e9 * gpu.clocks[gpu.stream]);
    gpu.clocks[gpu.stream] +=
        1e-9 * (double)nanoseconds + 1e-6; /* the gap, which only events see */
    if (gpu.is_watched && gpu.count < COUNT_OF(gpu.seen))
        gpu.seen[gpu.count++] =
            (KernelRecord){name,
                           .start = start,
                           .end = start + nanoseconds,
                           .cycles = (double)nanoseconds,
                           .shape = shape,
                           .kind = shape.grid[0] ? RECORD_KERNEL : RECORD_MEMSET};
}

/* ---- The device, for benchmarks that have no buffers ---- */

static void close_device(UNUSED Device *device)
{
}

static size_t free_bytes(UNUSED Device *device)
{
    return 0;
}

static void submit(UNUSED Device *device, BenchStep *step, BenchCase *c)
{
    step(c);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void wait_for(UNUSED Device *device, BenchSync scope)
{
    gpu.has_timed_out |= gpu.awaits_blocked;
    if (scope != BENCH_SYNC_DEVICE)
        return;
    for (double end = now() + gpu.drain_seconds; now() < end;)
        continue;
    gpu.drain_seconds = 0;
}

static void block_stream(UNUSED Device *device, UNUSED double timeout_seconds)
{
    gpu.awaits_blocked = gpu.has_timed_out = false;
}

static bool release_stream(UNUSED Device *device)
{
    return !gpu.has_timed_out;
}

static void mark(UNUSED Device *device, Mark which)
{
    gpu.marks[which] = gpu.clocks[gpu.stream];
}

static double seconds_between_marks(UNUSED Device *device)
{
    return gpu.marks[MARK_STOP] - gpu.marks[MARK_START];
}

static uint64_t take_checksum(UNUSED Device *device)
{
    return 0;
}

static DeviceSettings read_settings(UNUSED Device *device)
{
    return (DeviceSettings){0};
}

static void use_stream(UNUSED Device *device, size_t index)
{
    gpu.stream = index;
}

static void begin_capture(UNUSED Device *device)
{
    gpu.is_capturing = true;
    gpu.captured = 0;
}

static Capture end_capture(UNUSED Device *device)
{
    gpu.is_capturing = false;
    return gpu.capture;
}

static void upload_graph(UNUSED Device *device)
{
}

static void launch_graph(UNUSED Device *device)
{
    gpu.clocks[gpu.stream] += gpu.captured;
}

static size_t find_disturbances(UNUSED Device *device, NoteKind found[DEVICE_MOST_DISTURBANCES])
{
    found[0] = NOTE_THROTTLING_UNSEEN;
    return getenv("PRETEND_UNWATCHED") != NULL;
}

BENCH_EXPORT DeviceEntry device_plugin_open;

Opened device_plugin_open(UNUSED size_t index, UNUSED bool is_profiled)
{
    static const DeviceOperations operations = {.close = close_device,
                                                .free_bytes = free_bytes,
                                                .submit = submit,
                                                .wait = wait_for,
                                                .block_stream = block_stream,
                                                .release_stream = release_stream,
                                                .mark = mark,
                                                .seconds_between_marks = seconds_between_marks,
                                                .take_checksum = take_checksum,
                                                .read_settings = read_settings,
                                                .use_stream = use_stream,
                                                .begin_capture = begin_capture,
                                                .end_capture = end_capture,
                                                .upload_graph = upload_graph,
                                                .launch_graph = launch_graph,
                                                .find_disturbances = find_disturbances};
    static Device device = {.operations = &operations,
                            .name = "cuda",
                            .kind = BENCH_CUDA,
                            .capabilities = {.is_gpu = true,
                                             .has_own_memory = true,
                                             .queues_from_host = true,
                                             .has_other_streams = true,
                                             .has_graphs = true,
                                             .has_probes = true},
                            .streams = STREAMS,
                            .largest_batch = 8};
    return (Opened){OPENED, &device, ""};
}

/* ---- The probes ---- */

static void start(void)
{
    gpu.count = 0;
    gpu.is_watched = true;
    gpu.has_lost = false;
}

static KernelRecords stop(void)
{
    gpu.is_watched = false;
    return (KernelRecords){gpu.seen, gpu.count, gpu.has_lost ? "records were lost" : NULL};
}

BENCH_EXPORT ProbeEntry probe_open_records, probe_open_cycles;
BENCH_EXPORT ExplainerEntry probe_open_explainer;

const Probe *probe_open_records(UNUSED const char **reason)
{
    static const Probe probe = {start, stop};
    gpu.has_probe = true;
    return &probe;
}

const Probe *probe_open_cycles(const char **reason)
{
    *reason = getenv("PRETEND_REFUSAL");
    return *reason ? NULL : probe_open_records(reason);
}

static LaunchDetails describe(const KernelRecord *record)
{
    return record->kind == RECORD_KERNEL ? (LaunchDetails){getenv("PRETEND_CUBIN"), 0.5}
                                         : (LaunchDetails){NULL, NAN};
}

/* A call of a nanosecond has one instruction, and all are issued at the peak rate. */
static const char *count(const Replay *replay, double counters[COUNTER_COUNT])
{
    if (getenv("PRETEND_REFUSAL"))
        return getenv("PRETEND_REFUSAL");
    replay->prepare(replay->context);
    start();
    replay->call(replay->context);
    KernelRecords seen = stop();
    counters[COUNTER_COMPUTE_THROUGHPUT] = 100;
    counters[COUNTER_INSTRUCTIONS] = 0;
    LIST_EACH (record, &seen)
        counters[COUNTER_INSTRUCTIONS] += record->cycles;
    return NULL;
}

const Explainer *probe_open_explainer(UNUSED const char *folder, const char **reason)
{
    static Explainer explainer = {.describe = describe, .count = count};
    explainer.records = probe_open_records(reason);
    return &explainer;
}

/* ---- The module ---- */

static const KernelShape lean = {{64, 1, 1}, {32, 8, 1}, .registers = 32, .occupancy_percent = 100};
static const KernelShape fat = {{64, 1, 1}, {32, 8, 1}, 96, 128, .occupancy_percent = 33};

static void run_lean(BenchCase *c)
{
    bench_metric(c, "probed", "count", BENCH_NO_DIRECTION, gpu.has_probe);
    launch("_Z5scalePf", 10000, lean);
}

static void run_fat(UNUSED BenchCase *c)
{
    launch("_Z5scalePf", 30000, fat);
}

static void run_several(UNUSED BenchCase *c)
{
    launch("memset", 2000, SHAPE_UNKNOWN);
    launch("_Z5scalePf", 5000, fat);
    launch("_Z5scalePf", 10000, lean);
}

static void run_nothing(UNUSED BenchCase *c)
{
}

static void run_lossy(BenchCase *c)
{
    run_fat(c);
    gpu.has_lost = true;
}

static void run_shy(BenchCase *c)
{
    if (gpu.has_probe)
        abort();
    run_fat(c);
}

/* It chooses once, and differently under the probe. */
static void run_fickle(BenchCase *c)
{
    const char **algorithm = bench_variant_state(c, sizeof *algorithm);
    if (!*algorithm)
        *algorithm = gpu.has_probe ? "fft" : "gemm";
    bench_attribute(c, "algorithm", "%s", *algorithm);
    launch(*algorithm, 30000, fat);
    if (gpu.has_probe && **algorithm == 'g' && getenv("PRETEND_LATE_CRASH"))
        abort();
}

/* It holds up every stream, and cannot be captured. */
static void run_on_default_stream(UNUSED BenchCase *c)
{
    if (gpu.is_capturing)
        abort();
    gpu.awaits_blocked = true;
    for (size_t i = 0; i < STREAMS; i++)
        gpu.clocks[i] += 11e-6;
}

static void run_on_home_stream(BenchCase *c)
{
    size_t given = gpu.stream;
    gpu.stream = HOME_STREAM;
    run_fat(c);
    gpu.stream = given;
}

static void run_uncapturable(BenchCase *c)
{
    gpu.capture = (Capture){"it cannot be done", false};
    run_fat(c);
}

static void run_touchy(BenchCase *c)
{
    if (gpu.is_capturing)
        abort();
    run_fat(c);
}

static void run_unjoined(BenchCase *c)
{
    if (gpu.is_capturing)
        gpu.capture = (Capture){"unjoined", true};
    run_fat(c);
}

/* A launch costs it more on some streams than on others. */
static void run_choosy(UNUSED BenchCase *c)
{
    launch("_Z5scalePf", 9700 + 200 * gpu.stream, lean);
}

/* Its calls last long enough, on the host's clock too, to be timed one by one. */
static void launch_long(BenchCase *c, uint64_t nanoseconds)
{
    bench_metric(c, "calls_so_far", "count", BENCH_NO_DIRECTION, (double)++gpu.long_calls);
    nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
    launch("_Z5scalePf", nanoseconds, lean);
    gpu.last_caller = c;
}

static void run_long(BenchCase *c)
{
    launch_long(c, 500000);
}

/* It is slower after a rival, which has pushed its data out of the cache. */
static void run_cached(BenchCase *c)
{
    launch_long(c, gpu.last_caller == c ? 500000 : 600000);
}

/* After so long a call the host is slow to come back to the driver, though nothing is left. */
static void run_very_long(BenchCase *c)
{
    launch_long(c, 10000000);
    gpu.drain_seconds = 50e-6;
}

static void run_with_tail(BenchCase *c)
{
    launch_long(c, 10000000);
    gpu.drain_seconds = 500e-6;
}

BENCH_MODULE(module)
{
    static const struct {
        const char *name;
        BenchStep *run;
    } variants[] = {{"lean", run_lean},
                    {"fat", run_fat},
                    {"several", run_several},
                    {"nothing", run_nothing},
                    {"lossy", run_lossy},
                    {"shy", run_shy},
                    {"fickle", run_fickle},
                    {"default-stream", run_on_default_stream},
                    {"home-stream", run_on_home_stream},
                    {"uncapturable", run_uncapturable},
                    {"touchy", run_touchy},
                    {"unjoined", run_unjoined},
                    {"choosy", run_choosy},
                    {"long", run_long},
                    {"long-too", run_long},
                    {"cached", run_cached},
                    {"very-long", run_very_long},
                    {"tail-astray", run_with_tail}};
    Bench *bench = bench_add(module, "scale", NULL);
    bench_axis(bench, "n", BENCH_SIZE, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        bench_variant(bench, variants[i].name, BENCH_CUDA, variants[i].run);
}
