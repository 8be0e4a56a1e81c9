#include "habits.h"

#include <stdlib.h>

namespace
{

enum { THREADS = 256, STEPS = 4000, BYTES = ELEMENTS * sizeof(float) };

/* The steps change nothing, but take some ten microseconds. */
__global__ void multiply(Product p, float one)
{
    int i = p.first + int(blockIdx.x * THREADS + threadIdx.x);
    if (i >= p.end)
        return;
    float value = p.in[i] * p.weights[i];
    if ((p.condition == IF_POISONED && !isnan(p.out[i])) ||
        (p.condition == IF_WRONG && p.out[i] == value))
        return;
    for (int step = 0; step < STEPS; step++)
        value *= one;
    p.out[i] = value * p.factor;
}

/* As the macro of many a project does. */
void require(cudaError_t status)
{
    if (status != cudaSuccess)
        abort();
}

void launch(Product p, cudaStream_t stream)
{
    multiply<<<unsigned(p.end - p.first + THREADS - 1) / THREADS, THREADS, 0, stream>>>(p, 1);
    require(cudaGetLastError());
}

void multiply_on_cuda(BenchCase *c, Product p)
{
    launch(p, bench_stream(c));
}

void copy_on_cuda(BenchCase *c, float *to, const float *from)
{
    require(cudaMemcpyAsync(to, from, BYTES, cudaMemcpyDeviceToDevice, bench_stream(c)));
}

float *allocate_on_cuda()
{
    float *memory;
    require(cudaMalloc(&memory, BYTES));
    return memory;
}

void release_on_cuda(float *memory)
{
    cudaFree(memory);
}

struct State {
    cudaStream_t stream;
    cudaEvent_t event;
    unsigned *counter, calls;
};

State &state_of(BenchCase *c)
{
    return *static_cast<State *>(bench_variant_state(c, sizeof(State)));
}

void keep_stream(BenchCase *c)
{
    state_of(c).stream = bench_stream(c);
}

void on_kept_stream(BenchCase *c)
{
    if (!state_of(c).stream)
        keep_stream(c);
    launch(product_of(c), state_of(c).stream);
}

void on_default_stream(BenchCase *c)
{
    launch(product_of(c), nullptr);
}

void open_state(BenchCase *c)
{
    State &state = state_of(c);
    require(cudaStreamCreateWithFlags(&state.stream, cudaStreamNonBlocking));
    require(cudaEventCreateWithFlags(&state.event, cudaEventDisableTiming));
    require(cudaMalloc(&state.counter, sizeof *state.counter));
    require(cudaMemset(state.counter, 0, sizeof *state.counter));
}

void close_state(BenchCase *c)
{
    cudaStreamDestroy(state_of(c).stream);
    cudaEventDestroy(state_of(c).event);
    cudaFree(state_of(c).counter);
}

void make_wait(const State &state, cudaStream_t waiter, cudaStream_t awaited)
{
    require(cudaEventRecord(state.event, awaited));
    require(cudaStreamWaitEvent(waiter, state.event));
}

/* A quarter of the work is on a stream of its own. */
template <bool forks, bool joins> void split(BenchCase *c)
{
    State &state = state_of(c);
    Product quarter = product_of(c), rest = quarter;
    quarter.end = rest.first = ELEMENTS / 4;
    if (forks)
        make_wait(state, state.stream, bench_stream(c));
    launch(quarter, state.stream);
    launch(rest, bench_stream(c));
    if (joins)
        make_wait(state, bench_stream(c), state.stream);
}

__global__ void count(unsigned *counter, unsigned calls_so_far)
{
    if ((*counter)++ != calls_so_far)
        __trap();
}

/* The host and the GPU each count the calls, and must agree. */
void counting(BenchCase *c)
{
    count<<<1, 1, 0, bench_stream(c)>>>(state_of(c).counter, state_of(c).calls++);
    multiply_on_cuda(c, product_of(c));
}

void from_the_stack(BenchCase *c)
{
    unsigned zero = 0;
    require(cudaMemcpyAsync(state_of(c).counter, &zero, sizeof zero, cudaMemcpyHostToDevice,
                            bench_stream(c)));
    multiply_on_cuda(c, product_of(c));
}

/* CUDA refuses this of a stream that is being captured. */
void querying(BenchCase *c)
{
    cudaError_t status = cudaStreamQuery(bench_stream(c));
    require(status == cudaErrorNotReady ? cudaSuccess : status);
    multiply_on_cuda(c, product_of(c));
}

template <bool keeps_memory> void pooled(BenchCase *c)
{
    cudaMemPool_t pool;
    uint64_t all = UINT64_MAX;
    if (keeps_memory && !state_of(c).calls++) {
        require(cudaDeviceGetDefaultMemPool(&pool, 0));
        require(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all));
    }
    Product p = product_of(c);
    float *out = p.out;
    require(cudaMallocAsync(&p.out, BYTES, bench_stream(c)));
    multiply_on_cuda(c, p);
    copy_on_cuda(c, out, p.out);
    require(cudaFreeAsync(p.out, bench_stream(c)));
    require(cudaStreamSynchronize(bench_stream(c)));
}

void pinning(BenchCase *c)
{
    cudaStreamAttrValue value = {};
    value.accessPolicyWindow = {bench_data(c, "in"), BYTES, 1, cudaAccessPropertyPersisting,
                                cudaAccessPropertyStreaming};
    require(cudaStreamSetAttribute(bench_stream(c), cudaStreamAttributeAccessPolicyWindow, &value));
}

void plain(BenchCase *c)
{
    multiply_on_cuda(c, product_of(c));
}

} // namespace

const Machine cuda_machine = {multiply_on_cuda, copy_on_cuda, allocate_on_cuda, release_on_cuda};

void habits_add_cuda_variants(Bench *bench)
{
    static const struct {
        const char *name;
        BenchStep *run, *set_up, *tear_down;
    } variants[] = {
        {"kept-stream", on_kept_stream, keep_stream, nullptr},
        {"first-stream", on_kept_stream, nullptr, nullptr},
        {"default-stream", on_default_stream, nullptr, nullptr},
        {"forked-and-joined", split<true, true>, open_state, close_state},
        {"unjoined", split<true, false>, open_state, close_state},
        {"unforked", split<false, true>, open_state, close_state},
        {"adrift", split<false, false>, open_state, close_state},
        {"counting", counting, open_state, close_state},
        {"from-the-stack", from_the_stack, open_state, close_state},
        {"querying", querying, nullptr, nullptr},
        {"pinning", plain, pinning, nullptr},
    };
    for (const auto &variant : variants)
        bench_variant_set_up(bench_variant(bench, variant.name, BENCH_CUDA, variant.run),
                             variant.set_up, variant.tear_down);
    bench_variant_sync(bench_variant(bench, "pool-keeps", BENCH_CUDA, pooled<true>),
                       BENCH_SYNC_SELF);
    bench_variant_sync(bench_variant(bench, "pool-frees", BENCH_CUDA, pooled<false>),
                       BENCH_SYNC_SELF);
}
