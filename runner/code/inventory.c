#include "runner/code/inventory.h"

#include "common/cli/interrupt.h"
#include "runner/code/cubin.h"
#include "runner/code/fatbin.h"
#include "runner/demangle.h"

#include <stdlib.h>
#include <string.h>

#define HOW_TO_GET_IT "Put it on PATH, from the CUDA toolkit or conda-forge's cuda-cuobjdump"

/* `facts` comes first, so that inventory_request can cast a pointer to it back to the entry. */
typedef struct {
    KernelFacts facts;
    CodeRequest request;
} Entry;

typedef struct {
    Arena *arena;
    Pattern *filter;
    BuildKernels *kernels;
    Map seen;
    size_t unread;
    bool has_ptx;
} Inventory;

CodeRequest inventory_request(const KernelFacts *kernel)
{
    return ((const Entry *)kernel)->request;
}

/* With -rdc, a static kernel's symbol has a prefix: "__nv_static_N_", then N characters that are
 * unique to the build, then "_". */
static const char *name_of(Arena *arena, const char *symbol)
{
    static const char prefix[] = "__nv_static_";
    if (text_starts_with(symbol, prefix)) {
        char *rest;
        size_t length = strtoul(symbol + strlen(prefix), &rest, 10);
        symbol = length < strlen(rest) && length + 2 < strlen(rest) ? rest + length + 2 : symbol;
    }
    return demangle(arena, symbol);
}

/* Targets are sorted from the oldest GPU to the newest. */
static TargetKernels *find_or_add_target(Arena *arena, BuildKernels *kernels, const char *target)
{
    size_t place = 0;
    LIST_EACH (known, &kernels->targets) {
        if (text_equal(known->target, target))
            return known;
        place += strverscmp(known->target, target) < 0;
    }
    LIST_PUSH(arena, &kernels->targets, (TargetKernels){0});
    TargetKernels *added = &kernels->targets.items[place];
    memmove(added + 1, added, (kernels->targets.count - 1 - place) * sizeof *added);
    *added = (TargetKernels){.target = arena_text(arena, target)};
    return added;
}

/* A template's instance may lie in several cubins, and counts once. */
static void add_kernel(Inventory *inventory, const char *path, const Cubin *cubin,
                       const CubinKernel *kernel)
{
    Arena *arena = inventory->arena;
    TargetKernels *target = find_or_add_target(arena, inventory->kernels, cubin->target);
    const char *name = name_of(arena, kernel->symbol);
    if (!pattern_matches(inventory->filter, name))
        return;
    const char *hash = cubin_hash(arena, cubin, kernel);
    const char *key = arena_format(arena, "%s %s %s", cubin->target, hash, name);
    if (map_get(&inventory->seen, key))
        return;
    Entry *entry = ARENA_NEW(arena, Entry);
    entry->facts = (KernelFacts){name, FACT_UNKNOWN, SHAPE_UNKNOWN, {.hash = hash}, FACT_UNKNOWN};
    entry->facts.shape.registers = kernel->registers;
    entry->facts.shape.local_bytes = kernel->local_bytes;
    entry->facts.shape.shared_bytes = kernel->shared_bytes;
    entry->request = (CodeRequest){path, arena_text(arena, kernel->symbol), &entry->facts.code};
    map_put(arena, &inventory->seen, key, entry);
    LIST_PUSH(arena, &target->kernels, &entry->facts);
}

static bool add_file(Inventory *inventory, const char *path, const char *folder, Error *error)
{
    Extraction extraction;
    if (!fatbin_extract(inventory->arena, path, folder, &extraction, error))
        return false;
    inventory->unread += extraction.unread;
    inventory->has_ptx |= extraction.has_ptx || text_ends_with(path, ".ptx");
    LIST_EACH (each, &extraction.cubins) {
        Cubin cubin;
        if (interrupt_pending(error) || !cubin_open(*each, &cubin, error))
            return false;
        LIST_EACH (kernel, &cubin.kernels)
            add_kernel(inventory, *each, &cubin, kernel);
        cubin_close(&cubin);
    }
    return true;
}

static bool report_no_code(const Inventory *inventory, const char *source, Error *error)
{
    if (inventory->unread)
        return error_environment(
            error, "the GPU code in %s is compressed, and needs cuobjdump. " HOW_TO_GET_IT, source);
    if (inventory->has_ptx)
        return error_input(error,
                           "%s has PTX but no machine code. Build it for a specific GPU, for "
                           "example with -arch=sm_90",
                           source);
    return error_input(error,
                       "%s has no GPU code. If its kernels are in a library, pass that instead. If "
                       "it is a header, pass a .cu file that includes it",
                       source);
}

bool inventory_take(Arena *arena, const Build *build, Pattern *filter, BuildKernels *kernels,
                    Error *error)
{
    *kernels = (BuildKernels){.label = build->label};
    LIST_APPEND(arena, &kernels->warnings, &build->warnings);
    Inventory inventory = {.arena = arena, .filter = filter, .kernels = kernels};
    for (size_t i = 0; i < build->modules.count; i++)
        if (!add_file(&inventory, build->modules.items[i],
                      arena_format(arena, "%s/cubins-%zu", build->folder, i), error))
            return error_locate(error, "%s", build->source);
    if (inventory.unread)
        LIST_PUSH(arena, &kernels->warnings,
                  arena_format(arena,
                               "%s has %zu compressed cubin%s, whose kernels are left out because "
                               "cuobjdump was not found. " HOW_TO_GET_IT,
                               build->label, inventory.unread, plural(inventory.unread)));
    return kernels->targets.count || report_no_code(&inventory, build->source, error);
}
