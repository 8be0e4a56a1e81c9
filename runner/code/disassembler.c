/* nvdisasm takes a third of a second to start, and longer to read a large cubin. So instead of
 * cubins it gets the raw code of many kernels, concatenated, in about one batch per core. */
#include "runner/code/disassembler.h"

#include "common/cli/interrupt.h"
#include "common/system/files.h"
#include "common/system/parallel.h"
#include "common/system/process.h"
#include "runner/code/listing.h"
#include "runner/cuda_tools.h"

#include <pthread.h>
#include <string.h>

/* A smaller batch is not worth another process, and a larger one takes too much memory. */
enum { SMALLEST_BATCH_BYTES = 64 << 10, LARGEST_BATCH_BYTES = 2 << 20 };

typedef struct {
    const char *target;
    LIST(const Disassembly *) members;
    size_t bytes;
    Error error;
} Batch;
typedef LIST(Batch) Batches;

typedef struct {
    const char *nvdisasm, *folder;
    Batches batches;
    pthread_mutex_t lock; /* of the arena */
    Arena *arena;
} Work;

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

/* What nvdisasm prints for the batch, or NULL. */
static const char *list_batch(Arena *arena, const char *nvdisasm, const char *path, Batch *batch)
{
    Text code = text_new(arena);
    LIST_EACH (member, &batch->members)
        text_add_slice(&code, (*member)->code.bytes, (*member)->code.length);
    const char *gpu = arena_format(arena, "SM%s", batch->target + strlen("sm_"));
    const char *argv[] = {nvdisasm, "--no-dataflow", "--binary", gpu, path, NULL};
    Captured listing;
    if (!files_write(path, code.bytes, code.length, &batch->error) ||
        !process_capture(arena, (Command){.argv = argv}, "", &listing, &batch->error))
        return NULL;
    if (!listing.status)
        return listing.output.bytes;
    const char *colon = strstr(listing.errors.bytes, " : ");
    const char *reason = colon ? colon + strlen(" : ") : process_ending(arena, listing.status);
    error_environment(&batch->error, "nvdisasm failed on code for %s: %.*s", batch->target,
                      (int)strcspn(reason, "\n"), reason);
    return NULL;
}

static void share_out(Arena *arena, const char *listing, Batch *batch)
{
    size_t end = 0;
    for (size_t i = 0; i < batch->members.count && !batch->error.code; i++) {
        const Disassembly *member = batch->members.items[i];
        const char *sass = listing_take(arena, &listing, end += member->code.length);
        if (*sass)
            *member->sass = sass;
        else
            error_environment(&batch->error, "nvdisasm listed no instructions");
    }
}

static void run_batch(void *context, size_t index)
{
    Work *work = context;
    Batch *batch = &work->batches.items[index];
    if (interrupt_pending(&batch->error))
        return;
    Arena *scratch = arena_new();
    const char *path = arena_format(scratch, "%s/%zu", work->folder, index);
    const char *listing = list_batch(scratch, work->nvdisasm, path, batch);
    if (listing) {
        pthread_mutex_lock(&work->lock);
        share_out(work->arena, listing, batch);
        pthread_mutex_unlock(&work->lock);
    }
    arena_free(scratch);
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
    Work work = {nvdisasm, folder, make_batches(arena, wanted, cores), PTHREAD_MUTEX_INITIALIZER,
                 arena};
    parallel_for(work.batches.count, cores, run_batch, &work);
    LIST_EACH (batch, &work.batches)
        if (batch->error.code)
            error_set(error, batch->error.code, "%s", batch->error.message);
    files_remove(folder);
    return !error->code;
}
