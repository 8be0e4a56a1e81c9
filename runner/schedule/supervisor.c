#include "runner/schedule/supervisor.h"

#include "common/base/units.h"
#include "common/cli/interrupt.h"
#include "common/system/process.h"
#include "runner/home.h"
#include "runner/schedule/orphans.h"
#include "runner/schedule/worker_output.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 50 };
/* A short --timeout is meant for variants. A cold driver can take many seconds to start or stop. */
static const double LEAST_PATIENCE_SECONDS = 60;

struct Supervisor {
    Arena *arena;
    Pids earlier_children; /* our children from before the worker */
    pid_t pid;             /* 0 once it has been reaped, and for a caller */
    int channel;
    WorkerOutput output;
    Heartbeat *heartbeat;
    const Job *job;
};

typedef enum { HEARD_SOMETHING, HEARD_END, HEARD_NOTHING, HEARD_INTERRUPT } Heard;

static double time_limit(const Supervisor *supervisor, double least_seconds)
{
    const Job *job = supervisor->job;
    return fmax(least_seconds, supervisor->heartbeat->is_compiling ? job->compile_timeout_seconds
                                                                   : job->timeout_seconds);
}

/* Waits until the channel has a message or has closed, for as long as the heartbeat goes on. */
static Heard listen_to(Supervisor *supervisor, double least_seconds, double most_seconds)
{
    uint64_t beats = supervisor->heartbeat->beats;
    for (double waited = 0; waited < fmin(most_seconds, time_limit(supervisor, least_seconds));) {
        if (interrupt_pending(&(Error){0}))
            return HEARD_INTERRUPT;
        bool has_ended = supervisor->pid && process_has_ended(supervisor->pid);
        struct pollfd sources[] = {{supervisor->channel, POLLIN, 0},
                                   {supervisor->output.descriptor, POLLIN, 0}};
        double start = clock_seconds();
        poll(sources, COUNT_OF(sources), WATCH_MILLISECONDS);
        if (sources[1].revents)
            worker_output_relay(&supervisor->output);
        if (sources[0].revents)
            return HEARD_SOMETHING;
        if (has_ended) /* and a fork of it holds the channel open */
            return HEARD_END;
        /* No more than the poll should have taken, so that time spent suspended is no hang. */
        double seconds = fmin(clock_seconds() - start, 1e-3 * WATCH_MILLISECONDS);
        waited = supervisor->heartbeat->beats == beats ? waited + seconds : 0;
        beats = supervisor->heartbeat->beats;
    }
    return HEARD_NOTHING;
}

static int reap(Supervisor *supervisor)
{
    kill(supervisor->pid, SIGKILL); /* which does not alter the status of one already dying */
    int status = process_wait(supervisor->pid);
    supervisor->pid = 0;
    orphans_end(supervisor->arena, &supervisor->earlier_children);
    worker_output_relay(&supervisor->output);
    return status;
}

/* Gives NULL for a message, or else what became of the worker. */
static const char *receive(Supervisor *supervisor, Arena *arena, double least_seconds,
                           WireTransfer *transfer, void *message)
{
    Heard heard = listen_to(supervisor, least_seconds, INFINITY);
    if (heard == HEARD_SOMETHING && wire_receive(supervisor->channel, arena, transfer, message))
        return NULL;
    int status = supervisor->pid ? reap(supervisor) : 0;
    const Heartbeat *heartbeat = supervisor->heartbeat;
    const char *step = arena_format(arena, "%.*s", (int)sizeof heartbeat->step, heartbeat->step);
    if (heard == HEARD_NOTHING)
        return arena_format(arena, "it hung for %g s in %s (see %s)",
                            time_limit(supervisor, least_seconds), step,
                            heartbeat->is_compiling ? "--compile-timeout" : "--timeout");
    if (*heartbeat->fatal_message)
        return arena_format(arena, "%.*s", (int)sizeof heartbeat->fatal_message,
                            heartbeat->fatal_message);
    const char *last_lines = worker_output_last_lines(&supervisor->output, arena);
    return arena_format(arena, "it %s in %s%s%s", process_ending(arena, status), step,
                        last_lines ? ", after printing: " : "", last_lines ? last_lines : "");
}

static bool receive_or_fail(Supervisor *supervisor, Arena *arena, WireTransfer *transfer,
                            void *message, ExitCode code, Error *error)
{
    const char *fate = receive(supervisor, arena, LEAST_PATIENCE_SECONDS, transfer, message);
    return !interrupt_pending(error) &&
           (!fate || error_set(error, code, "the worker failed: %s", fate));
}

/* Moves a descriptor above those that the worker is given, so that no copy overwrites another. */
static int lift(int descriptor)
{
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, HEARTBEAT_DESCRIPTOR + 1);
    close(descriptor);
    return lifted;
}

static bool start_process(Supervisor *supervisor, const WorkerSpec *spec, int channel,
                          int heartbeat, Error *error)
{
    Arena *arena = supervisor->arena;
    int output = worker_output_open(&supervisor->output);
    if (output < 0)
        return error_system(error, "cannot make a pipe for the worker's output");
    output = lift(output);
    const Redirect redirects[] = {
        {CHANNEL_DESCRIPTOR, channel},
        {HEARTBEAT_DESCRIPTOR, heartbeat},
        {STDOUT_FILENO, output}, /* what modules print is no part of the results */
        {STDERR_FILENO, output},
    };
    Words argv = {0};
    LIST_APPEND(arena, &argv, &spec->command);
    if (!argv.count)
        LIST_PUSH(arena, &argv, home_path(arena, WORKER_PROGRAM));
    LIST_PUSH(arena, &argv, NULL);
    supervisor->earlier_children = orphans_adopt(arena);
    bool ok = process_start(
        (Command){.argv = argv.items, .folder = spec->folder, .environment = spec->environment},
        redirects, COUNT_OF(redirects), &supervisor->pid, error);
    close(output);
    return ok;
}

static bool send_to_caller(int caller, int channel, int heartbeat, Error *error)
{
    const int descriptors[] = {channel, heartbeat};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof descriptors)];
    } control = {{CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(control.bytes + CMSG_LEN(0), descriptors, sizeof descriptors);
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    return sendmsg(caller, &message, MSG_NOSIGNAL) == 1 ||
           error_system(error, "cannot reach the caller");
}

static bool connect_worker(Supervisor *supervisor, const WorkerSpec *spec, Error *error)
{
    int ends[2], caller = supervisor->job->caller;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_system(error, "cannot make a channel to the worker");
        return false;
    }
    supervisor->channel = ends[0];
    int channel = lift(ends[1]), memory = lift(memfd_create("heartbeat", MFD_CLOEXEC));
    void *heartbeat = ftruncate(memory, sizeof(Heartbeat)) == 0
                          ? mmap(NULL, sizeof(Heartbeat), PROT_READ, MAP_SHARED, memory, 0)
                          : MAP_FAILED;
    bool ok = false;
    if (heartbeat == MAP_FAILED) {
        error_system(error, "cannot share memory with the worker");
    } else {
        supervisor->heartbeat = heartbeat;
        ok = caller ? send_to_caller(caller, channel, memory, error)
                    : start_process(supervisor, spec, channel, memory, error);
    }
    if (!ok)
        error->code = EXIT_ENVIRONMENT;
    close(channel);
    close(memory);
    return ok;
}

Supervisor *supervisor_start(Arena *arena, const Request *request, const WorkerSpec *spec,
                             const Job *job, Catalog *catalog, Error *error)
{
    Arena *own = arena_new();
    Supervisor *supervisor = ARENA_NEW(own, Supervisor);
    *supervisor = (Supervisor){own, .channel = -1, .output.descriptor = -1, .job = job};
    if (connect_worker(supervisor, spec, error)) {
        wire_send(supervisor->channel, transfer_request, request);
        if (receive_or_fail(supervisor, arena, transfer_catalog, catalog, EXIT_BAD_INPUT, error)) {
            if (!catalog->error.code)
                return supervisor;
            error_set(error, catalog->error.code, "%s", catalog->error.message);
        }
    }
    supervisor_stop(supervisor);
    return NULL;
}

void supervisor_stop(Supervisor *supervisor)
{
    if (!supervisor)
        return;
    if (supervisor->channel >= 0)
        shutdown(supervisor->channel, SHUT_WR);
    if (supervisor->pid) {
        listen_to(supervisor, LEAST_PATIENCE_SECONDS, LEAST_PATIENCE_SECONDS);
        reap(supervisor);
    }
    if (supervisor->heartbeat)
        munmap(supervisor->heartbeat, sizeof(Heartbeat));
    if (supervisor->channel >= 0)
        close(supervisor->channel);
    worker_output_close(&supervisor->output);
    arena_free(supervisor->arena);
}

bool supervisor_open_device(Supervisor *supervisor, Arena *arena, const Request *request,
                            Properties *environment, Error *error)
{
    Ready ready = {0};
    wire_send(supervisor->channel, transfer_request, request);
    if (!receive_or_fail(supervisor, arena, transfer_ready, &ready, EXIT_ENVIRONMENT, error))
        return false;
    *environment = ready.environment;
    return !ready.error.code || error_set(error, ready.error.code, "%s", ready.error.message);
}

void supervisor_send(Supervisor *supervisor, const MeasureRequest *asked)
{
    supervisor->output.length = 0;
    /* A crash is seen in the waiting. */
    wire_send(supervisor->channel, transfer_measure_request, asked);
}

bool supervisor_await_result(Supervisor *supervisor, Arena *arena, MeasureResult *measured,
                             Crash *crash, Error *error)
{
    crash->reason = receive(supervisor, arena, 0, transfer_measure_result, measured);
    crash->suspects = supervisor->heartbeat->suspects;
    crash->attempt = supervisor->heartbeat->attempt;
    /* A signal sent to the whole group may be what killed it, and a caller winds down by failing
     * its steps. Neither is a variant's fault. */
    return !((crash->reason || supervisor->job->caller) && interrupt_pending(error));
}
