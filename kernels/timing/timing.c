/* timing: what does it cost an application to time each of its kernels, and can a thread hide that?
 *
 * One call is a frame: many kernels, and a wait for the last. A frame ends only when all its times
 * have been recorded, so neither variant can leave work for later.
 *
 *   inline     the launching thread waits for each kernel's events, and records its time
 *   threaded   a second thread does, while the first goes on launching
 *   untimed    no events */
#include "timing.h"

#include <pthread.h>

typedef struct {
    const QueueOperations *operations;
    void *queue;
    double seconds[FRAME_KERNELS];

    bool has_recorder, is_closing;
    pthread_t recorder;
    sem_t launched, recorded; /* a kernel; a frame */
} Application;

static Application *application_of(BenchCase *c)
{
    return bench_variant_state(c, sizeof(Application));
}

static void prepare(BenchCase *c)
{
    bench_buffer(c, "out", BENCH_U32, FRAME_KERNELS, BENCH_OUTPUT);
    bench_items(c, 1, "frames");
    bench_sync(c, BENCH_SYNC_SELF);
}

static void reference(BenchCase *c)
{
    uint32_t *out = bench_data(c, "out");
    for (unsigned i = 0; i < FRAME_KERNELS; i++)
        out[i] = i + 1;
}

static void record(Application *application, unsigned index)
{
    application->seconds[index] = application->operations->await(application->queue, index);
}

/* What the timing was for. It shows, too, whether the variants read the same times. */
static void report_times(BenchCase *c, Application *application)
{
    double sum = 0;
    for (unsigned i = 0; i < FRAME_KERNELS; i++) {
        if (!(application->seconds[i] > 0)) {
            bench_fail(c, "kernel %u of a frame was given no time", i);
            return;
        }
        sum += application->seconds[i];
        application->seconds[i] = 0;
    }
    bench_metric(c, "kernel_time", "s", BENCH_NO_DIRECTION, sum / FRAME_KERNELS);
}

static void run_inline(BenchCase *c)
{
    Application *application = application_of(c);
    for (unsigned i = 0; i < FRAME_KERNELS; i++) {
        application->operations->launch(application->queue, i, true);
        record(application, i);
    }
    report_times(c, application);
}

static void *record_frames(void *argument)
{
    Application *application = argument;
    for (unsigned i = 0;; i = (i + 1) % FRAME_KERNELS) {
        semaphore_take(&application->launched);
        if (application->is_closing) /* set before the post, which orders it */
            return NULL;
        record(application, i);
        if (i == FRAME_KERNELS - 1)
            sem_post(&application->recorded);
    }
}

static void run_threaded(BenchCase *c)
{
    Application *application = application_of(c);
    for (unsigned i = 0; i < FRAME_KERNELS; i++) {
        application->operations->launch(application->queue, i, true);
        sem_post(&application->launched);
    }
    semaphore_take(&application->recorded);
    report_times(c, application);
}

static void run_untimed(BenchCase *c)
{
    Application *application = application_of(c);
    for (unsigned i = 0; i < FRAME_KERNELS; i++)
        application->operations->launch(application->queue, i, false);
    application->operations->drain(application->queue);
}

static void set_up(BenchCase *c)
{
    Application *application = application_of(c);
    application->operations = &host_queue;
#ifdef WITH_CUDA
    if (bench_device(c) == BENCH_CUDA)
        application->operations = &cuda_queue;
#endif
    application->queue = application->operations->open(c);
    if (!application->queue)
        bench_fail(c, "cannot make a queue");
}

static void set_up_threaded(BenchCase *c)
{
    Application *application = application_of(c);
    set_up(c);
    if (!application->queue)
        return;
    sem_init(&application->launched, 0, 0);
    sem_init(&application->recorded, 0, 0);
    application->has_recorder =
        pthread_create(&application->recorder, NULL, record_frames, application) == 0;
    if (!application->has_recorder)
        bench_fail(c, "cannot start a thread");
}

static void tear_down(BenchCase *c)
{
    Application *application = application_of(c);
    if (application->has_recorder) {
        application->is_closing = true;
        sem_post(&application->launched);
        pthread_join(application->recorder, NULL);
    }
    if (application->queue)
        application->operations->close(application->queue);
}

static void add_variants(Bench *timing, BenchDevice device)
{
    bench_variant_set_up(bench_variant(timing, "inline", device, run_inline), set_up, tear_down);
    bench_variant_set_up(bench_variant(timing, "threaded", device, run_threaded), set_up_threaded,
                         tear_down);
    bench_variant_set_up(bench_variant(timing, "untimed", device, run_untimed), set_up, tear_down);
}

BENCH_MODULE(module)
{
    Bench *timing = bench_add(module, "timing", prepare);
    bench_axis(timing, "kernel_us", BENCH_SIZE, "10,50", "1,2,5,10,20,50,100,200,500");
    bench_reference(timing, reference);
    add_variants(timing, BENCH_HOST);
#ifdef WITH_CUDA
    add_variants(timing, BENCH_CUDA);
#endif
}
