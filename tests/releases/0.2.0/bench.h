/* bench.h: how a benchmark describes itself to bench-run. For C, and CUDA C++; bench.hpp is a
 * shorter way to write the same in C++17.
 *
 * A module is a shared library that defines BENCH_MODULE. It declares benchmarks; a benchmark's
 * axes multiply into cases; and its variants are the competing ways to do a case's work. For each
 * case the runner calls, in this order:
 *
 *     prepare                        declares the buffers and the work
 *     inputs, reference              optional; on host copies of the buffers
 *     set_up, run, check             for each variant, to see that it is right
 *     run, run, run, ...             the variants in turn, timed
 *     run, check                     for each variant, to see that it is still right, and that it
 *                                    is right on outputs that were not poisoned
 *     inputs, reference, run, check  the same on fresh inputs, with set_up again where it is needed
 *     tear_down
 *
 * The functions here are supplied by bench-run when it loads the module, so there is nothing to
 * link. They copy the text that they are given. Later versions only add to this interface: a module
 * built against this header will keep working. */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BENCH_INTERFACE_VERSION 1

#define BENCH_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#ifdef __cplusplus
#define BENCH_EXPORT extern "C" __attribute__((visibility("default")))
extern "C" {
#else
#define BENCH_EXPORT __attribute__((visibility("default")))
#endif
#pragma GCC visibility push(default)

typedef struct BenchModule BenchModule;
typedef struct Bench Bench;
typedef struct BenchVariant BenchVariant;
typedef struct BenchCase BenchCase;

typedef void BenchStep(BenchCase *c);

/* ---- Declaring: inside BENCH_MODULE ---------------------------------------------------------- */

/* Write `BENCH_MODULE(module) { ... }` once. It also runs for --list, so it must not need a GPU. */
#define BENCH_MODULE(module)                               \
    BENCH_EXPORT int bench_module_version(void);           \
    BENCH_EXPORT void bench_module_declare(BenchModule *); \
    BENCH_EXPORT int bench_module_version(void)            \
    {                                                      \
        return BENCH_INTERFACE_VERSION;                    \
    }                                                      \
    BENCH_EXPORT void bench_module_declare(BenchModule *module)

/* Declares an option, and gives the value that `--option NAME=VALUE` gave it, or NULL. */
const char *bench_option(BenchModule *module, const char *name);
/* Stops bench-run with this message and exit code 2: for a bad option, say. */
void bench_refuse(BenchModule *module, const char *format, ...) BENCH_PRINTF(2);

/* `prepare` may be NULL, if the benchmark declares no buffers and no work. */
Bench *bench_add(BenchModule *module, const char *name, BenchStep *prepare);

typedef enum {
    BENCH_SIZE, /* a whole number above zero */
    BENCH_INT,
    BENCH_REAL,
    BENCH_CHOICE, /* one of the words in `full` */
    BENCH_TEXT,   /* any text, such as a path */
} BenchAxisType;

/* Values are written as for --axis: "char,int", "1K:128M:x8", "128:2048:+128". `full` is the full
 * sweep, and `brief` is the part that runs by default. If one is NULL, the other is used. If both
 * are NULL, a case has the axis only if --axis or bench_list_case gives it a value. */
void bench_axis(Bench *bench, const char *name, BenchAxisType type, const char *brief,
                const char *full);
/* Leaves the axis out of the cases for which `applies` is false. That may only read other axes. */
void bench_axis_when(Bench *bench, const char *name, bool (*applies)(BenchCase *c));

typedef enum {
    BENCH_BRIEF,
    BENCH_FULL,
    /* Only in the full sweep, and only with the `brief` values of the axes that the case does
     * not name. --axis can select the other values. */
    BENCH_FULL_NARROW,
} BenchSweep;

/* Lists a case, for a sweep that is not a product of axes. It takes axis names and their values, as
 * text, and then NULL; the axes that it does not name still multiply it. See bench_listed. */
void bench_list_case(Bench *bench, BenchSweep sweep, const void *data, ...)
    __attribute__((sentinel));
/* The same from two arrays, for a list that is made at run time or in another language. */
void bench_list_case_values(Bench *bench, BenchSweep sweep, const void *data, size_t count,
                            const char *const *names, const char *const *values);

/* Inputs start as seeded random numbers: reals in [-1, 1), integers in [0, 255]. `inputs` may
 * overwrite them. */
void bench_inputs(Bench *bench, BenchStep *inputs);
/* `reference` computes the right outputs on the CPU. Without it or a check, each variant's outputs
 * are compared with the first variant's. */
void bench_reference(Bench *bench, BenchStep *reference);
/* `check` looks at what one call of a variant left, and calls bench_fail if that is wrong. */
void bench_check(Bench *bench, BenchStep *check);

typedef enum { BENCH_HOST, BENCH_CUDA } BenchDevice;

/* `run` does the work once. On BENCH_CUDA it queues the work on bench_stream and returns. The
 * legacy default stream works too, and so do side streams that wait for bench_stream and are joined
 * to it again by events. Work on a stream that is never joined would escape the timer, and fails.
 * On BENCH_HOST it simply does the work. Every call must do all of it, even if the last one left
 * the right result.
 *
 * Declare a name once for each device. Of the names that the device can run, the first two are
 * "before" and "after". */
BenchVariant *bench_variant(Bench *bench, const char *name, BenchDevice device, BenchStep *run);
/* Instead of bench_variant: says why the device cannot run it. If selected, it is skipped. */
void bench_variant_skip(Bench *bench, const char *name, BenchDevice device, const char *reason);
/* Untimed, once for each case; and again for fresh inputs, if `set_up` has prepared the old ones.
 * Either may be NULL. `tear_down` runs even if `set_up` skipped or failed. */
void bench_variant_set_up(BenchVariant *variant, BenchStep *set_up, BenchStep *tear_down);
/* For work in place, such as a sort: `reset` runs untimed before every call. See bench_restore. */
void bench_variant_reset(BenchVariant *variant, BenchStep *reset);

/* What the runner waits for after each call. The wait is timed. */
typedef enum {
    BENCH_SYNC_NONE,
    BENCH_SYNC_STREAM,
    BENCH_SYNC_DEVICE,
    /* `run` waits for the device by itself. Say so: calls are otherwise queued behind a
     * blocking kernel, where a wait stalls until the runner gives up and changes the timer. */
    BENCH_SYNC_SELF,
} BenchSync;

void bench_variant_sync(BenchVariant *variant, BenchSync sync);

/* For steps that are closures: a pointer for all of a benchmark's steps, and one for a variant's.
 * What it points to must last as long as the process. See bench_user_data. */
void bench_set_user_data(Bench *bench, void *user_data);
void bench_variant_set_user_data(BenchVariant *variant, void *user_data);

/* ---- In any step ----------------------------------------------------------------------------- */

/* The case's value on an axis. bench_text works for any type, and is NULL if the case lacks the
 * axis; bench_choice gives the word's position in `full`. */
int64_t bench_int(BenchCase *c, const char *axis);
double bench_real(BenchCase *c, const char *axis);
int bench_choice(BenchCase *c, const char *axis);
const char *bench_text(BenchCase *c, const char *axis);
/* What bench_option gave. */
const char *bench_option_value(BenchCase *c, const char *name);
/* The `data` that was given to bench_list_case, or NULL. */
const void *bench_listed(BenchCase *c);
/* What was set for the benchmark, and for the variant; or NULL. In prepare, inputs and reference,
 * which the variants share, there is no variant. */
void *bench_user_data(BenchCase *c);
void *bench_variant_user_data(BenchCase *c);

BenchDevice bench_device(BenchCase *c);
/* A cudaStream_t; NULL on the host. Get it in every call: it changes from round to round, unless
 * the variant has stored it. */
struct CUstream_st *bench_stream(BenchCase *c);
/* Fresh inputs get another seed, unless a step other than inputs has asked for it. */
uint64_t bench_seed(BenchCase *c);
/* False once fresh inputs have replaced the timed ones. A variant's own steps must not call it. */
bool bench_inputs_are_timed(BenchCase *c);

/* Zeroed memory that lasts until the case ends. The first call allocates, and later ones give the
 * same memory: one block for the case, and one private to each variant. */
void *bench_case_state(BenchCase *c, size_t size);
void *bench_variant_state(BenchCase *c, size_t size);

/* These end the variant whose step calls them; from prepare, inputs or reference, every variant.
 * They return normally, so the step should return right after. */
void bench_skip(BenchCase *c, const char *format, ...) BENCH_PRINTF(2);
void bench_fail(BenchCase *c, const char *format, ...) BENCH_PRINTF(2);

typedef enum { BENCH_NO_DIRECTION, BENCH_LOWER_IS_BETTER, BENCH_HIGHER_IS_BETTER } BenchDirection;

/* A further result. Give `unit` in base units: "count", "B", "s", "B/s". Set in `run`, it is
 * sampled in every round. */
void bench_metric(BenchCase *c, const char *name, const char *unit, BenchDirection direction,
                  double value);
/* Text that is kept with the result, such as the algorithm that was chosen. */
void bench_attribute(BenchCase *c, const char *name, const char *format, ...) BENCH_PRINTF(3);
/* A note on the result's row. */
void bench_note(BenchCase *c, const char *format, ...) BENCH_PRINTF(2);
/* Records the version of a library in use. A comparison warns when the sides' versions differ. */
void bench_library(BenchCase *c, const char *name, const char *format, ...) BENCH_PRINTF(3);

/* ---- In prepare, for all variants; or in set_up, for one ------------------------------------- */

/* The work of one call. Count the bytes read and the bytes written. */
void bench_bytes(BenchCase *c, double bytes);
void bench_flops(BenchCase *c, double flops);
void bench_items(BenchCase *c, double count, const char *plural_name);

/* The first three run on the ordinary cores, and the others on tensor cores. */
typedef enum {
    BENCH_FP64,
    BENCH_FP32,
    BENCH_FP16,
    BENCH_TENSOR_FP64,
    BENCH_TENSOR_TF32,
    BENCH_TENSOR_FP16,
    BENCH_TENSOR_BF16,
    BENCH_TENSOR_FP8,
} BenchArithmetic;

/* What the FLOPs are, so that reports can give them as a share of the GPU's peak. The buffers'
 * types do not show this: floats may run as TF32. It is kept as the attribute "arithmetic". */
void bench_arithmetic(BenchCase *c, BenchArithmetic arithmetic);

/* For this case, in place of bench_variant_sync. */
void bench_sync(BenchCase *c, BenchSync sync);

/* A real output may be off by this fraction of its right value, or of the buffer's mean magnitude
 * if that is larger. The default is 1e-10 for F64, 1e-4 for F32, 5e-3 for F16 and 4e-2 for BF16,
 * and for the F8 types one step. Integers must be exact, and NaN never passes. */
void bench_tolerance(BenchCase *c, double fraction);

/* ---- Buffers --------------------------------------------------------------------------------- */

typedef enum {
    BENCH_U8,
    BENCH_I8,
    BENCH_U16,
    BENCH_I16,
    BENCH_U32,
    BENCH_I32,
    BENCH_U64,
    BENCH_I64,
    BENCH_F16,
    BENCH_BF16,
    BENCH_F32,
    BENCH_F64,
    BENCH_F8_E4M3,
    BENCH_F8_E5M2,
    BENCH_BOOL, /* a byte that is 0 or 1 */
} BenchType;

typedef enum {
    BENCH_INPUT,  /* a variant that alters it fails */
    BENCH_OUTPUT, /* every byte is BENCH_POISON before a checked call */
    BENCH_INOUT,
    BENCH_SCRATCH, /* shared and poisoned: keep lasting data in the variant's own state */
} BenchRole;

enum { BENCH_POISON = 0xff }; /* as a real number, NaN */

/* In prepare only. The runner allocates it, aligned as cudaMalloc would, and all variants share it:
 * on buffers of their own, identical kernels differ by up to 1%. A write just outside it fails. */
void bench_buffer(BenchCase *c, const char *name, BenchType type, size_t count, BenchRole role);

/* `count` numbers side by side in a struct. A complex number is one field of two, with no name. */
typedef struct BenchField {
    const char *name;
    BenchType type;
    size_t offset, count;
} BenchField;

typedef struct BenchStruct {
    size_t size;
    const BenchField *fields;
    size_t field_count;
} BenchStruct;

/* The same for structs. Fields are generated and compared separately, and padding is ignored. */
void bench_buffer_of_structs(BenchCase *c, const char *name, BenchStruct type, size_t count,
                             BenchRole role);

/* In prepare: sets the distribution of a declared input or in-out buffer, or of one of its fields,
 * as in "pairs.key". A uniform number may be `low`, and is never `high`. */
void bench_random_uniform(BenchCase *c, const char *name, double low, double high);
void bench_random_normal(BenchCase *c, const char *name, double mean, double deviation);
/* Any bits; for a real type, any that are a finite number. */
void bench_random_full_range(BenchCase *c, const char *name);
/* Integers from the type's whole range, no two alike. */
void bench_random_unique(BenchCase *c, const char *name);
/* Integers from 0 to `count` - 1. */
void bench_random_indices(BenchCase *c, const char *name, size_t count);

/* In inputs, reference and check, this is a host copy. In a variant's steps it is the device's
 * memory. In prepare there is no memory yet. */
void *bench_data(BenchCase *c, const char *name);

/* In check: part of a buffer, without the cost of a host copy of all of it. Points `values` at the
 * elements from `first` on, and gives their count: at most `most`, and 0 at the end of the buffer.
 * They last until the next call. */
size_t bench_read(BenchCase *c, const char *name, size_t first, size_t most, const void **values);

/* A ready-made reset step: restores the initial contents of every BENCH_INOUT buffer. */
void bench_restore(BenchCase *c);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
/* A launch that CUDA refuses, say for too large a block, is reported only to the copy of the CUDA
 * runtime that is linked into the module. The runner asks through this. */
BENCH_EXPORT __attribute__((weak)) const char *bench_module_error(void)
{
    cudaError_t status = cudaGetLastError();
    return status == cudaSuccess ? NULL : cudaGetErrorString(status);
}

BENCH_EXPORT __attribute__((weak)) int bench_module_cuda_version(void)
{
    return CUDART_VERSION;
}

/* The targets that the module is compiled for, such as sm_90a, to be stored with its results. */
#ifdef BENCH_GPU_TARGETS
#define BENCH_QUOTE(words) #words
#define BENCH_QUOTE_VALUE(macro) BENCH_QUOTE(macro)
BENCH_EXPORT __attribute__((weak)) const char *bench_module_gpu_targets(void)
{
    return BENCH_QUOTE_VALUE(BENCH_GPU_TARGETS);
}
#endif
#endif

#endif
