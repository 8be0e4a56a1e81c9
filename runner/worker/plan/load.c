#include "runner/worker/plan/load.h"

#include "common/base/macros.h"

#include <dlfcn.h>
#include <string.h>

static bool declare(BenchModule *module, void *library)
{
    int (*version)(void), (*cuda_version)(void);
    void (*declare_all)(BenchModule *);
    if (!FIND_FUNCTION(version, library, "bench_module_version") ||
        !FIND_FUNCTION(declare_all, library, "bench_module_declare"))
        return error_input(&module->error, "it is not a benchmark module: it has no BENCH_MODULE");
    if (version() != BENCH_INTERFACE_VERSION)
        return error_input(&module->error,
                           "it was built for interface version %d, and this bench-run has version "
                           "%d: build it again with this bench.h",
                           version(), BENCH_INTERFACE_VERSION);
    FIND_FUNCTION(module->take_error, library, "bench_module_error");
    FIND_FUNCTION(module->gpu_targets, library, "bench_module_gpu_targets");
    if (FIND_FUNCTION(cuda_version, library, "bench_module_cuda_version"))
        module->cuda_version = cuda_version();
    declare_all(module);
    return true;
}

static void *open_library(const char *path, Error *error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *reason = library ? NULL : dlerror();
    if (reason)
        error_input(error, "cannot load a module: %s%s", reason,
                    strstr(reason, "undefined symbol: bench_")
                        ? ". It was built with the bench.h of a later bench-run"
                    : strstr(reason, "undefined symbol")
                        ? ". Name its source or library in --cflags, or define it in the benchmark"
                        : "");
    return library;
}

BenchModule *module_load(const ModuleHost *host, size_t build, const char *path, Error *error)
{
    BenchModule *module = ARENA_NEW(host->arena, BenchModule);
    *module = (BenchModule){.arena = host->arena, .host = host, .build = build};
    host->heartbeat->is_compiling = host->loader; /* as an import may */
    if (!host->loader || !host->loader(module, path, host->loader_data)) {
        void *library = open_library(path, error);
        if (!library)
            return module;
        declare(module, library);
    }
    LIST_EACH (bench, &module->benchmarks)
        if (!(*bench)->variants.count)
            error_input(&module->error, "%s has no variant: see bench_variant", (*bench)->name);
    if (!module->error.code)
        return module;
    if (!module->refused)
        error_locate(&module->error, "%s", path);
    error_set(error, module->error.code, "%s", module->error.message);
    return module;
}
