// Two sorts, for two types. `bench-run sort.cpp` compares the first two variants;
// `bench-run --git main...HEAD sort.cpp` compares each variant across two commits.
#include <bench.hpp>

#include <algorithm>

BENCH_MODULE(module)
{
    bench::Benchmark b(module, "sort");
    auto n = b.sizes("elements", "1K,16K"); // --axis overrides these
    b.items(n, "keys");
    b.types<int, double>("type", [&](auto zero) {
        // It starts random, and is checked against the first variant's.
        auto keys = b.inout<decltype(zero)>("keys", n).full_range();
        b.host("stable", [=] { std::stable_sort(keys.begin(), keys.end()); }).in_place();
        b.host("quick", [=] { std::sort(keys.begin(), keys.end()); }).in_place();
    });
}
