// CUB's radix sort against its merge sort, for three types of key.
#include <bench.hpp>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

struct Less {
    template <class T> __device__ bool operator()(T a, T b) const
    {
        return a < b;
    }
};

// CUB's way: with no storage it only gives the size that it needs.
template <class F> void add(bench::Benchmark b, const char *name, F sort)
{
    auto storage = b.scratch(name, [=] {
        size_t bytes = 0;
        sort(nullptr, bytes, nullptr);
        return bytes;
    });
    b.cuda(name, [=](cudaStream_t stream) {
        size_t bytes = storage.size();
        sort(storage, bytes, stream);
    });
}

BENCH_MODULE(module)
{
    bench::Benchmark b(module, "sort");
    auto n = b.sizes("keys", "64K,4M");
    b.items(n, "keys");
    b.types<uint32_t, uint64_t, float>("type", [&](auto zero) {
        auto in = b.input<decltype(zero)>("in", n).full_range();
        auto out = b.output<decltype(zero)>("out", n);
        add(b, "merge", [=](void *storage, size_t &bytes, cudaStream_t stream) {
            cub::DeviceMergeSort::SortKeysCopy(storage, bytes, in.data(), out.data(), in.size(),
                                               Less(), stream);
        });
        add(b, "radix", [=](void *storage, size_t &bytes, cudaStream_t stream) {
            cub::DeviceRadixSort::SortKeys(storage, bytes, in.data(), out.data(), in.size(), 0,
                                           8 * sizeof zero, stream);
        });
    });
}
