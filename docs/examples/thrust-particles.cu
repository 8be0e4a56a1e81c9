// One Thrust algorithm on structs, with and without its wait for the stream.
#include <bench.hpp>

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

struct Particle {
    float position[3], velocity[3];
    int id;
};
BENCH_FIELDS(Particle, position, velocity, id);

struct Advance {
    __host__ __device__ Particle operator()(Particle p) const
    {
        for (int i = 0; i < 3; i++)
            p.position[i] += 0.01F * p.velocity[i];
        return p;
    }
};

BENCH_MODULE(module)
{
    bench::Benchmark b(module, "advance");
    auto n = b.sizes("particles", "16K,1M");
    auto in = b.input<Particle>("in", n).field("velocity").normal(0, 5).field("id").unique();
    auto out = b.output<Particle>("out", n);
    b.traffic(in, out);
    b.reference([=] { std::transform(in.begin(), in.end(), out.begin(), Advance()); });

    auto advance = [=](auto policy) {
        thrust::transform(policy, in.begin(), in.end(), out.begin(), Advance());
    };
    auto waits = [=](cudaStream_t stream) { advance(thrust::cuda::par.on(stream)); };
    b.cuda("par", waits).sync(BENCH_SYNC_SELF);
    b.cuda("par_nosync",
           [=](cudaStream_t stream) { advance(thrust::cuda::par_nosync.on(stream)); });
}
