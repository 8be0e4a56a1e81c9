/* nvdisasm takes a third of a second to start, and longer to read a large cubin. So instead of
 * cubins it gets the raw code of many kernels, concatenated, in about one batch per core. */
#include "runner/code/disassembler.h"

#include "common/cli/interrupt.h"
#include "common/system/files.h"
#include "common/system/parallel.h"
#include "common/system/process.h"
#include "runner/code/listing.h"
#include "runner/cuda_tools.h"

#include <string.h>

/* A smaller batch is not worth another process, and a larger one takes too much memory. */
enum { SMALLEST_BATCH_BYTES = 64 << 10, LARGEST_BATCH_BYTES = 2 << 20 };

typedef struct {
    const char *target;
    LIST(const Disassembly *) members;
    size_t bytes;

    /* While it runs: */
    Arena *arena;
    const char *nvdisasm, *path;
    Captured listing;
    Error error;
} Batch;
typedef LIST(Batch) Batches;

static Batches make_batches(Arena *arena, const Disassemblies *wanted, size_t cores)
{
    size_t total = 0;
    LIST_EACH (each, wanted)
        total += each->code.length;
    size_t share = total / cores < SMALLEST_BATCH_BYTES  ? SMALLEST_BATCH_BYTES
                   : total / cores > LARGEST_BATCH_BYTES ? LARGEST_BATCH_BYTES
                                                         : total / cores + 1;
    Batches batches = {0};
    LIST_EACH (each, wanted) {
        size_t i = 0;
        while (i < batches.count && (batches.items[i].bytes >= share ||
                                     !text_equal(batches.items[i].target, each->target)))
            i++;
        if (i == batches.count)
            LIST_PUSH(arena, &batches, (Batch){.target = each->target});
        LIST_PUSH(arena, &batches.items[i].members, each);
        batches.items[i].bytes += each->code.length;
    }
    return batches;
}

static void run_batch(void *batches, size_t index)
{
    Batch *batch = (Batch *)batches + index;
    if (interrupt_pending(&batch->error))
        return;
    Arena *arena = batch->arena;
    Text code = text_new(arena);
    LIST_EACH (member, &batch->members)
        text_add_slice(&code, (*member)->code.bytes, (*member)->code.length);
    const char *gpu = arena_format(arena, "SM%s", batch->target + strlen("sm_"));
    const char *argv[] = {batch->nvdisasm, "--no-dataflow", "--binary", gpu, batch->path, NULL};
    if (!files_write(batch->path, code.bytes, code.length, &batch->error) ||
        !process_capture(arena, (Command){.argv = argv}, "", &batch->listing, &batch->error) ||
        !batch->listing.status)
        return;
    const char *colon = strstr(batch->listing.errors.bytes, " : ");
    const char *reason =
        colon ? colon + strlen(" : ") : process_ending(arena, batch->listing.status);
    error_environment(&batch->error, "nvdisasm failed on code for %s: %.*s", batch->target,
                      (int)strcspn(reason, "\n"), reason);
}

static void finish_batch(Arena *arena, Batch *batch, Error *error)
{
    const char *listing = batch->listing.output.bytes;
    size_t end = 0;
    for (size_t i = 0; i < batch->members.count && !batch->error.code; i++) {
        const Disassembly *member = batch->members.items[i];
        const char *sass = listing_take(arena, &listing, end += member->code.length);
        if (*sass)
            *member->sass = sass;
        else
            error_environment(&batch->error, "nvdisasm listed no instructions");
    }
    if (batch->error.code)
        error_set(error, batch->error.code, "%s", batch->error.message);
    arena_free(batch->arena);
}

bool disassemble(Arena *arena, const Disassemblies *wanted, Error *error)
{
    if (!wanted->count)
        return true;
    const char *nvdisasm = cuda_tool_find(arena, "nvdisasm");
    if (!nvdisasm)
        return error_environment(error, "nvdisasm was not found. Put it on PATH, from the CUDA "
                                        "toolkit or conda-forge's cuda-nvdisasm");
    const char *folder = files_temporary_folder(arena, error);
    if (!folder)
        return false;
    size_t cores = parallel_count_cores();
    Batches batches = make_batches(arena, wanted, cores);
    for (size_t i = 0; i < batches.count; i++) {
        Batch *batch = &batches.items[i];
        batch->arena = arena_new();
        batch->nvdisasm = nvdisasm;
        batch->path = arena_format(batch->arena, "%s/%zu", folder, i);
    }
    parallel_for(batches.count, cores, run_batch, batches.items);
    LIST_EACH (batch, &batches)
        finish_batch(arena, batch, error);
    files_remove(folder);
    return !error->code;
}
