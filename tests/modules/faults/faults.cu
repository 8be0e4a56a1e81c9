#include "faults.h"

#include <stdio.h>

namespace
{

enum class Fault { NONE, WRONG, NOT_A_NUMBER, LAZY, VANDAL, WILD_STORE, TRAP, HANG };

__global__ void add_one(float *in, float *out, Fault fault)
{
    unsigned i = threadIdx.x;
    if (fault == Fault::LAZY && i == ELEMENTS - 1)
        return;
    out[i] = in[i] + 1;
    if (i != BAD_ELEMENT)
        return;
    if (fault == Fault::WRONG)
        out[i] += 0.01F;
    if (fault == Fault::NOT_A_NUMBER)
        out[i] = __int_as_float(0x7fc00000);
    if (fault == Fault::VANDAL)
        in[i] = 5;
    if (fault == Fault::WILD_STORE)
        *reinterpret_cast<volatile float *>(16) = 0;
    if (fault == Fault::TRAP)
        __trap();
    /* For a minute or so: long past any test's patience, yet it cannot wedge a shared GPU. */
    for (long long start = clock64(); fault == Fault::HANG && clock64() - start < 100000000000;)
        continue;
}

void launch(BenchCase *c, Fault fault, unsigned threads, cudaStream_t stream)
{
    add_one<<<1, threads, 0, stream>>>(static_cast<float *>(bench_data(c, "in")),
                                       static_cast<float *>(bench_data(c, "out")), fault);
}

bool is_bad_case(BenchCase *c)
{
    return bench_int(c, "n") == BAD_CASE;
}

template <Fault fault> void run(BenchCase *c)
{
    if (fault == Fault::HANG && is_bad_case(c))
        puts("hanging now");
    launch(c, is_bad_case(c) ? fault : Fault::NONE, ELEMENTS, bench_stream(c));
}

void huge_block(BenchCase *c)
{
    launch(c, Fault::NONE, is_bad_case(c) ? 4096 : ELEMENTS, bench_stream(c));
}

void secret_sync(BenchCase *c)
{
    run<Fault::NONE>(c);
    if (is_bad_case(c))
        cudaStreamSynchronize(bench_stream(c));
}

cudaStream_t &own_stream(BenchCase *c)
{
    return *static_cast<cudaStream_t *>(bench_variant_state(c, sizeof(cudaStream_t)));
}

void open_stream(BenchCase *c)
{
    cudaStreamCreateWithFlags(&own_stream(c), cudaStreamNonBlocking);
}

void close_stream(BenchCase *c)
{
    cudaStreamDestroy(own_stream(c));
}

__global__ void dawdle()
{
    for (long long start = clock64(); clock64() - start < 400000;)
        continue;
}

void all_astray(BenchCase *c)
{
    launch(c, Fault::NONE, ELEMENTS, is_bad_case(c) ? own_stream(c) : bench_stream(c));
}

void partly_astray(BenchCase *c)
{
    run<Fault::NONE>(c);
    if (is_bad_case(c))
        dawdle<<<1, 1, 0, own_stream(c)>>>();
}

} // namespace

void faults_add_cuda_variants(Bench *bench)
{
    bench_variant(bench, "good", BENCH_CUDA, run<Fault::NONE>);
    bench_variant(bench, "wrong", BENCH_CUDA, run<Fault::WRONG>);
    bench_variant(bench, "nan", BENCH_CUDA, run<Fault::NOT_A_NUMBER>);
    bench_variant(bench, "lazy", BENCH_CUDA, run<Fault::LAZY>);
    bench_variant(bench, "vandal", BENCH_CUDA, run<Fault::VANDAL>);
    bench_variant(bench, "wild-store", BENCH_CUDA, run<Fault::WILD_STORE>);
    bench_variant(bench, "trap", BENCH_CUDA, run<Fault::TRAP>);
    bench_variant(bench, "hang", BENCH_CUDA, run<Fault::HANG>);
    bench_variant(bench, "huge-block", BENCH_CUDA, huge_block);
    bench_variant(bench, "secret-sync", BENCH_CUDA, secret_sync);
    bench_variant_set_up(bench_variant(bench, "all-astray", BENCH_CUDA, all_astray), open_stream,
                         close_stream);
    bench_variant_set_up(bench_variant(bench, "partly-astray", BENCH_CUDA, partly_astray),
                         open_stream, close_stream);
}
