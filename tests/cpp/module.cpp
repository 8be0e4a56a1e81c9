// Benchmarks for the tests of bench.hpp. In each, the variant `good` is right.
#include <bench.hpp>

#include <array>
#include <complex>
#include <cstdio>
#include <set>

// As CUDA's headers have them, but with their bits in the open.
struct __nv_fp8_e4m3 {
    uint8_t bits;
};

enum class Charge : int8_t { negative = -1, positive = 1 };

struct Point {
    float x, y;
};
BENCH_FIELDS(Point, y, x);

struct Particle {
    bool is_alive; // and then padding
    double mass;
    Point path[2];
    std::array<float, 3> colour;
    std::pair<int, Charge> tag;
};
BENCH_FIELDS(Particle, is_alive, mass, path, colour, tag);

// Variants that copy `in` to `out`, and then change one element.
template <class T> struct Copies {
    bench::Benchmark b;
    bench::Buffer<T> in, out;

    Copies(BenchModule *module, const char *name, size_t count = 100)
        : b(module, name), in(b.input<T>("in", count)), out(b.output<T>("out", count))
    {
        add("good", [](T &) {});
    }

    template <class F> void add(const char *name, F change) const
    {
        b.host(name, [*this, change] {
            std::copy(in.begin(), in.end(), out.begin());
            change(out[out.size() - 3]);
        });
    }
};

static void add_structs(BenchModule *module)
{
    Copies<Particle> copies(module, "structs", 100000); // more than the runner reads at once
    copies.in.field("tag.first").unique().field("path[1]").uniform(1000, 2000);
    copies.add("padding", [](Particle &p) { reinterpret_cast<char *>(&p)[1] = 7; });
    copies.add("rounding", [](Particle &p) { p.path[1].x *= 1.00001F; });
    copies.add("mass", [](Particle &p) { p.mass += 1e-6; });
    copies.add("path", [](Particle &p) { p.path[0].y += 0.01F; });
    copies.add("colour", [](Particle &p) { p.colour[2] = 5; });
    copies.add("alive", [](Particle &p) { p.is_alive = !p.is_alive; });
    copies.add("tag", [](Particle &p) { p.tag.first++; });
}

static void add_numbers(BenchModule *module)
{
    Copies<std::complex<float>> complex(module, "complex");
    complex.add("rounding", [](auto &z) { z *= 1.00001F; });
    complex.add("conjugate", [](auto &z) { z = {z.real(), 9}; });

    Copies<__nv_fp8_e4m3> fp8(module, "fp8");
    fp8.in.uniform(1, 1.1);
    fp8.add("one-step", [](auto &x) { x.bits++; });
    fp8.add("double", [](auto &x) { x.bits += 8; });
}

static void add_distributions(BenchModule *module)
{
    bench::Benchmark b(module, "distributions");
    auto n = b.sizes("n", "1000");
    auto kind = b.choices("kind", "few,unique");
    auto pairs = b.input<std::pair<int, float>>("pairs", n).field("second").uniform(5, 6);
    auto flags = b.input<bool>("flags", n);
    b.prepare(
        [=] { kind == "few" ? pairs.field("first").indices(10) : pairs.field("first").unique(); });
    b.check([=] {
        std::set<int> keys;
        for (auto [key, value] : pairs)
            if (keys.insert(key); value < 5 || value >= 6)
                return false;
        auto count = [&](unsigned char byte) {
            auto *bytes = reinterpret_cast<const unsigned char *>(flags.data());
            return size_t(std::count(bytes, bytes + n, byte));
        };
        return keys.size() == (kind == "few" ? 10 : n.get()) && count(0) + count(1) == n &&
               count(1) > 400;
    });
    b.host("good", [] {});
}

static void add_types(BenchModule *module)
{
    bench::Benchmark b(module, "types");
    auto n = b.sizes("n", "8");
    b.types<uint8_t, double>("from", [&](auto from) {
        b.types<int64_t, std::complex<float>>("to", [&](auto to) {
            auto in = b.input<decltype(from)>("in", n);
            auto out = b.output<decltype(to)>("out", [=] { return 2 * n; });
            auto fill = [=] { std::fill(out.begin(), out.end(), decltype(to)(in[0] > 0)); };
            b.traffic(in, out);
            b.reference(fill);
            b.host("good", fill);
            if constexpr (sizeof from == 1)
                b.host("bytes-only", fill);
        });
    });
}

struct Loud {
    const char *name;
    int sum = 0;

    explicit Loud(const char *given) : name(given)
    {
        std::printf("made %s\n", name);
    }
    Loud(const Loud &) = delete;
    ~Loud()
    {
        std::printf("destroyed %s\n", name);
    }
};

static void add_objects(BenchModule *module)
{
    bench::Benchmark b(module, "objects");
    auto in = b.input<int>("in", 1).indices(1000000);
    auto out = b.output<int>("out", 1);
    b.reference([=] { out[0] = in[0]; });
    auto first = b.object([] { return Loud("first"); });
    auto second = b.object([] { return Loud("second"); });
    b.host("good", [=] { out[0] = second->sum += in[0]; }).reset([=] { second->sum = 0; });
    b.host("prepared", [=] { out[0] = first->sum; }).set_up([=] { first->sum = in[0]; });
    b.host("throws", [] { throw std::length_error("100% full"); });
    b.host("skips", [] { throw bench::Skip("not today"); });
    b.host("owns", [=, one = std::make_unique<int>(1)]() mutable { out[0] = *one * in[0]; });
}

// Only one of its types has a check, and that passes only if both resets have run.
static void add_work_in_place(BenchModule *module)
{
    bench::Benchmark b(module, "in_place");
    b.types<int, float>("type", [&](auto zero) {
        auto x = b.inout<decltype(zero)>("x", 2).uniform(5, 6);
        auto add = [=] {
            if (x[0] >= 6 || x[1] != 0)
                throw std::logic_error("it was not reset");
            x[0] += 1;
        };
        b.host("good", add).in_place().reset([=] { x[1] = 0; });
        if (std::is_integral_v<decltype(zero)>)
            b.check([=] { return x[0] == 6; });
    });
}

BENCH_MODULE(module)
{
    add_structs(module);
    add_numbers(module);
    add_distributions(module);
    add_types(module);
    add_objects(module);
    add_work_in_place(module);
    if (bench_option(module, "twice")) {
        bench::Benchmark b(module, "twice");
        b.types<int, double>("type",
                             [&](auto zero) { b.sizes("n", sizeof zero == 4 ? "4" : "8"); });
    }
    if (bench_option(module, "early")) {
        bench::Benchmark b(module, "early");
        b.input<float>("x", 2 * b.sizes("rows", "4"));
    }
}
