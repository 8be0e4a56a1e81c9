#include "runner/worker/measure/probes.h"

#include "common/base/macros.h"
#include "runner/devices/plugin.h"
#include "runner/worker/measure/timers.h"

#include <dlfcn.h>
#include <unistd.h>

static const Probe *open_probe(Arena *arena, const char *entry, Error *error)
{
    const char *path = plugin_path(arena, "probes.so"), *reason = NULL;
    if (access(path, F_OK) != 0) {
        error_environment(error, "bench-run was built without the CUPTI of CUDA 12 or later");
        return NULL;
    }
    void *plugin = dlopen(path, RTLD_NOW);
    ProbeEntry *open;
    if (!plugin || !FIND_FUNCTION(open, plugin, entry)) {
        error_environment(error, "cannot load CUPTI (%s): add its folder to LD_LIBRARY_PATH",
                          dlerror());
        return NULL;
    }
    const Probe *probe = open(&reason);
    if (!probe)
        error_environment(error, "%s", reason);
    return probe;
}

bool probes_attach(Worker *worker, Error *error)
{
    const Request *request = worker->request;
    const Timer *timer = timer_find(request->timer);
    bool explains = request->goal == GOAL_EXPLAIN;
    if (timer->needs_graphs && !worker->device->capabilities.has_graphs)
        return error_set(
            error, request->device.kind == DEVICE_HOST ? EXIT_BAD_INPUT : EXIT_ENVIRONMENT,
            "--timing %s replays CUDA graphs, and the device is the host", timer->name);
    if (!explains && (request->goal != GOAL_MEASURE || !timer->probe))
        return true;
    if (worker->device->capabilities.has_probes)
        worker->probe =
            open_probe(worker->arena, explains ? PROBE_OF_RECORDS : timer->probe, error);
    else
        error_set(error, request->device.kind == DEVICE_HOST ? EXIT_BAD_INPUT : EXIT_ENVIRONMENT,
                  "this looks at a GPU's kernels, and the device is the host");
    return worker->probe || (explains ? error_locate(error, "--explain")
                                      : error_locate(error, "--timing %s", timer->name));
}
