"""The Python package with PyTorch, Triton, CuPy and JAX. Needs a GPU, and those four."""
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from product import BUILD, ROOT, Product, need_gpu  # noqa: E402

FRAMEWORKS = "torch", "triton", "cupy", "jax"
if not all(map(importlib.util.find_spec, FRAMEWORKS)):
    raise unittest.SkipTest(f"it needs {', '.join(FRAMEWORKS)}")
need_gpu()
sys.path.insert(0, str(BUILD / "python"))
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy  # noqa: E402
import jax  # noqa: E402
import torch  # noqa: E402
import triton  # noqa: E402
import triton.language as tl  # noqa: E402

import bench_compare as bc  # noqa: E402

SHORT, LONG = 1600, 160000  # steps: some 5 and 330 µs on Hopper


@triton.jit
def chain_kernel(x, y, steps):
    place = tl.program_id(0) * 256 + tl.arange(0, 256)
    start = tl.load(x + place)
    value = start
    for _ in range(steps):
        value = value * 0.5 + start
    tl.store(y + place, value)


def chain_into(x, steps, y, blocks=None):
    chain_kernel[(blocks or len(x) // 256,)](x, y, steps)


def chain(x, steps):
    y = torch.empty_like(x)
    chain_into(x, steps, y)
    return y


def chain_inputs(steps):
    return torch.rand(32768, device="cuda"), steps


def compare(before, after, inputs=None, **keywords):
    (row,) = bc.compare({"old": before, "new": after}, inputs, **keywords).rows
    return row


def against_chain(after, steps=LONG, **keywords):
    return compare(chain, after, lambda: chain_inputs(steps), **keywords)


class Case(unittest.TestCase):
    def assert_timed(self, row, timer, least=0.8, most=1.25):
        self.assertTrue(row["ratio"] and least < row["ratio"] < most, row)
        self.assertEqual(row["after"]["timer"], timer, row)

    def assert_fails(self, row, reason):
        self.assertTrue(row["before"] and row["verdict"] == "failed", row)
        self.assertIn(reason, row["notes"][0])


class TimingTest(Case):
    def test_short_calls_are_graphs_and_show_their_wall_time(self):
        result = bc.compare({"old": chain, "new": lambda x, steps: chain(x, 2 * steps)},
                            lambda: chain_inputs(SHORT))
        (row,) = result.rows
        self.assert_timed(row, "graph", 1.3, 2.1)
        self.assertGreater(row["wall_time"]["before"], 1.25 * row["before"]["value"])
        self.assertIn("wall time", str(result))
        self.assertEqual(torch.cuda.current_stream(), torch.cuda.default_stream())

    def test_long_calls_are_timed_by_events(self):
        row = against_chain(lambda x, steps: chain(x, 2 * steps))
        self.assert_timed(row, "event", 1.9, 2.1)
        self.assertNotIn("wall_time", row)

    def test_a_call_that_waits_is_timed_by_the_host(self):
        def waits(x, steps):
            y = chain(x, steps)
            y[0].item()
            return y

        self.assert_timed(against_chain(waits), "host-duration", 1, 1.5)

    def test_work_on_a_side_stream_is_all_counted(self):
        side = torch.cuda.Stream()

        def on_side(forks, joins):
            def call(x, steps):
                if forks:
                    side.wait_stream(torch.cuda.current_stream())
                with torch.cuda.stream(side):
                    y = chain(x, steps)
                if joins:
                    torch.cuda.current_stream().wait_stream(side)
                return y
            return call

        for steps, forks, joins, timer in (
                (LONG, True, True, "event"), (SHORT, True, True, "graph"),
                (LONG, False, True, "host-duration"), (SHORT, False, True, "host-duration"),
                (LONG, True, False, "host-duration"), (SHORT, True, False, "host-duration"),
                (LONG, False, False, "host-duration"), (SHORT, False, False, "host-duration")):
            with self.subTest(steps=steps, forks=forks, joins=joins):
                self.assert_timed(against_chain(on_side(forks, joins), steps), timer, 0.9, 10)
        x = torch.rand(32768, device="cuda")
        row = compare(lambda: chain(x, LONG), lambda: on_side(False, True)(x, LONG))
        self.assert_timed(row, "host-duration", 0.9, 1.5)

    def test_a_short_fork_beside_other_work_is_counted(self):
        side = torch.cuda.Stream()

        def forks(x, steps):
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                y = chain(x, steps)
            return chain(x, steps), y

        row = compare(lambda x, steps: (chain(x, steps), chain(x, steps)), forks,
                      lambda: chain_inputs(SHORT))
        self.assert_timed(row, "host-duration", 0.9, 10)

    def test_many_launches_against_one_stay_on_the_gpus_clock(self):
        def many(x):
            for _ in range(100):
                x = x + 1
            return x

        row = compare(many, lambda x: x + 100, lambda: torch.rand(1000, device="cuda"))
        self.assert_timed(row, "event", 0, 0.05)

    def test_a_call_that_queues_nothing_is_not_free(self):
        row = compare(lambda x: x + 0, lambda x: time.sleep(1e-3) or x,
                      lambda: torch.rand(1000, device="cuda"))
        self.assert_timed(row, "host-duration", 10, 1e3)

    def test_what_cannot_be_captured_leaves_the_process_sound(self):
        side, pinned = torch.cuda.Stream(), torch.ones(1000).pin_memory()

        def recorded(x):
            y = x + 1
            y.record_stream(side)
            return y

        def refuses(x):
            assert not torch.cuda.is_current_stream_capturing()
            return x + 1

        def spoils(x):
            event = torch.cuda.Event()
            event.record()
            event.query()
            return x + 1

        for function in (recorded, refuses, spoils, lambda x: x + torch.rand_like(x),
                         lambda x: x + pinned.to("cuda", non_blocking=True),
                         torch.compile(lambda x: x + 1, mode="reduce-overhead")):
            with self.subTest(function=function):
                row = compare(function, function, lambda: torch.rand(1000, device="cuda"))
                self.assert_timed(row, "event")
                self.assertTrue(torch.randn(9, device="cuda").isfinite().all())
        self.assert_timed(against_chain(chain, SHORT), "graph")

    def test_the_other_timers_and_a_cold_cache(self):
        self.assert_timed(against_chain(chain, cache="cold"), "event")
        self.assert_timed(against_chain(chain, timing="host-duration"), "host-duration")
        self.assert_timed(against_chain(chain, timing="graph"), "graph")


class CheckingTest(Case):
    def test_shortcuts_fail(self):
        kept = {}

        def by_address(x, steps):
            if x.data_ptr() not in kept:
                kept[x.data_ptr()] = chain(x, steps)
            return kept[x.data_ptr()]

        def half(x, steps):
            y = torch.empty_like(x)
            chain_into(x, steps, y, len(x) // 512)
            return y

        def in_place(x, steps):
            chain_into(x, steps, x)
            return x

        class Lazy(torch.Tensor):
            pass

        for function, reason in (
                (lambda x, steps: torch.empty_like(x), "out[0] was never written"),
                (half, "out[16384] was never written"),
                (by_address, "its outputs stay the same when its inputs change"),
                (in_place, "it altered the input arg0[0]"),
                (lambda x, steps: chain(x, steps).as_subclass(Lazy), "an instance of Lazy"),
                (lambda x, steps: chain(x, steps).half(), "it returns float16[32768]"),
                (lambda x, steps: x @ torch.ones(3, device="cuda"), "it raised RuntimeError")):
            with self.subTest(reason=reason):
                self.assert_fails(against_chain(function), reason)

    def test_values_are_compared_in_every_type(self):
        for dtype in torch.float16, torch.bfloat16, torch.float64, torch.complex64, torch.int32:
            def inputs():
                return torch.ones(99999, device="cuda", dtype=dtype)

            def off(x):
                return x + (torch.arange(len(x), device="cuda") >= 77777).to(dtype)

            index = 77777 * (1 + dtype.is_complex)
            self.assert_fails(compare(torch.clone, off, inputs), f"out[{index}] is 2, but old")
        row = compare(torch.clone, lambda x: x + 2 ** -13, lambda: torch.full((9,), 4.0).cuda())
        self.assertEqual(row["after"]["error"], {"max_abs": 2 ** -13, "max_rel": 2 ** -15})

    def test_a_masks_fill_hides_no_error_and_padding_is_none(self):
        def padded():
            return torch.randn(32, 256, device="cuda"), torch.empty(32, 264, device="cuda")[:, :256]

        self.assert_fails(compare(lambda x, _: x.masked_fill(x > 0, -1e9),
                                  lambda x, _: (0 * x).masked_fill(x > 0, -1e9), padded), "old has")
        self.assert_timed(compare(*[lambda x, out: out.copy_(x)] * 2, padded), "graph")

    def test_a_store_without_its_mask_fails(self):
        def unmasked(x):
            y = torch.empty_like(x)
            chain_into(x, 0, y, triton.cdiv(len(x), 256))
            return y

        row = compare(torch.clone, unmasked, lambda: torch.rand(1000, device="cuda"))
        self.assert_fails(row, "it wrote past the end of a float32[1000] that it allocated")

    def test_arguments_that_are_written(self):
        def with_out():
            return *chain_inputs(SHORT), torch.empty(32768, device="cuda")

        self.assert_timed(compare(chain_into, chain_into, with_out), "graph")
        row = compare(lambda x: x.mul_(2), lambda x: x.add_(x),
                      lambda: torch.rand(1 << 20, device="cuda"))
        self.assert_timed(row, "event", 0.5, 2)
        self.assertEqual(row["after"]["attributes"]["batch"], "1")

    def test_a_setting_stays_with_the_variant_that_made_it(self):
        def tf32(a):
            torch.backends.cuda.matmul.allow_tf32 = True
            return a @ a

        row = compare(lambda a: a @ a, tf32, lambda: torch.randn(2048, 2048, device="cuda"),
                      reference=lambda a: a.double() @ a.double(), tolerance=0.01)
        self.assert_timed(row, "event", 0, 0.7)
        self.assertGreater(row["after"]["error"]["max_rel"], 20 * row["before"]["error"]["max_rel"])
        self.assertFalse(torch.backends.cuda.matmul.allow_tf32)

    def test_backward_checks_the_gradients_and_leaves_the_parameters(self):
        layer = torch.nn.Linear(32, 32, device="cuda")

        def inputs():
            return torch.randn(8, 32, device="cuda")

        def good(x):
            return layer(x).relu()

        self.assert_timed(compare(good, good, inputs, backward=True), "graph")
        row = compare(good, lambda x: good(x.detach() + 2 * (x - x.detach())), inputs,
                      backward=True)
        self.assert_fails(row, "grad.arg0[")
        self.assertIsNone(layer.weight.grad)

    def test_backward_allows_work_in_place(self):
        def inputs():
            return torch.randn(999, device="cuda")

        def doubled_gradient(x):
            return x.mul_(2).sub_(x.detach() / 2).relu_()

        self.assertTrue(compare(torch.relu_, torch.relu_, inputs, backward=True)["ratio"])
        self.assert_fails(compare(torch.relu_, doubled_gradient, inputs, backward=True),
                          "grad.arg0[")

    def test_a_backward_pass_may_overwrite_its_inputs_and_gradients(self):
        def square(factor, scratch):
            class Square(torch.autograd.Function):
                @staticmethod
                def forward(context, x):
                    context.save_for_backward(x)
                    return x * x

                @staticmethod
                def backward(context, gradient):
                    x, gradient = context.saved_tensors[0].data, gradient.data
                    out = x if scratch == "arg0" else gradient
                    return torch.mul(x, gradient, out=out).mul_(factor)

            return Square.apply

        def inputs():
            return torch.randn(999, device="cuda")

        for scratch in "arg0", "the output gradients":
            for sides in (torch.square, square(2, scratch)), (square(2, scratch), torch.square):
                row = compare(*sides, inputs, backward=True)
                self.assert_timed(row, "event", 0.2, 5)
                self.assertIn(f"overwrites {scratch}", " ".join(row["notes"]))
            self.assert_fails(compare(torch.square, square(3, scratch), inputs, backward=True),
                              "grad.arg0[")

        def with_average(momentum):
            def function(x, average):
                average.detach().lerp_(x.detach(), momentum)
                return square(2, "the output gradients")(x)

            return function

        def two_inputs():
            return inputs(), inputs()

        self.assertTrue(compare(with_average(0.1), with_average(0.1), two_inputs,
                                backward=True)["ratio"])
        self.assert_fails(compare(with_average(0.1), with_average(0.5), two_inputs, backward=True),
                          "arg1[")

    def test_running_out_of_memory_skips_the_variant(self):
        for function in (lambda: torch.empty(1 << 48, device="cuda"), lambda: torch.empty(1 << 48),
                         lambda: cupy.empty(1 << 48)):
            row = compare(lambda x: x + 1, lambda x: function(), lambda: torch.rand(9).cuda())
            self.assertEqual(row["status"]["after"], "skipped", row)

    def test_the_tuned_configuration_and_the_peak_memory_are_recorded(self):
        tuned = triton.autotune([triton.Config({}, num_warps=warps) for warps in (2, 8)],
                                key=["steps"])(chain_kernel)

        def call(x, steps):
            y, scratch = torch.empty_like(x), torch.empty_like(x)
            tuned[(len(x) // 256,)](x, scratch, steps)
            return y.copy_(scratch)

        result = bc.compare([chain, call], lambda: chain_inputs(SHORT))
        self.assertIn(f"num_warps={tuned.best_config.num_warps}",
                      result.rows[0]["after"]["attributes"]["chain_kernel config"])
        printed = result.report("--metric=peak_memory", "--format=json")
        (row,) = json.loads(printed)["comparisons"][0]["rows"]
        self.assertEqual((row["before"]["value"], row["after"]["value"]), (4 * 32768, 8 * 32768))


class OtherFrameworksTest(Case):
    def test_cupy(self):
        def large():
            return cupy.random.rand(16_000_001)

        def on_own_stream(x):
            with own:
                return cupy.sin(x)

        def overruns(x):
            y = cupy.sin(x)
            poke((1,), (1,), (y,))
            return y

        own = cupy.cuda.Stream(non_blocking=True)
        poke = cupy.RawKernel('extern "C" __global__ void k(double *y) { y[16000001] = 0; }', "k")
        self.assert_timed(compare(cupy.sin, lambda x: cupy.sin(x) + 0, large), "event", 1.3, 3)
        self.assert_timed(compare(cupy.sin, cupy.sin, lambda: cupy.random.rand(999)), "graph")
        self.assert_timed(compare(cupy.sin, on_own_stream, large), "host-duration", 0.8, 1.5)
        self.assert_fails(compare(cupy.sin, cupy.empty_like, large), "never written")
        self.assert_fails(compare(cupy.sin, overruns, large), "it wrote past the end")

    def test_jax(self):
        def inputs():
            return jax.random.normal(jax.random.key(int(torch.randint(999, ()))), (4096, 4096))

        once, twice = jax.jit(lambda a: a @ a), jax.jit(lambda a: (a + 1) @ a - (a * 0 + 1) @ a)
        row = compare(once, twice, inputs, tolerance=0.01)
        self.assert_timed(row, "host-duration", 1.2, 3)
        self.assertGreater(row["before"]["value"], 2 * 4096 ** 3 / 2e15)
        self.assert_fails(compare(once, jax.numpy.sin, inputs), "but old has")
        self.assert_fails(compare(jax.numpy.sin, lambda a: jax.numpy.sin(jax.lax.stop_gradient(a)),
                                  inputs, backward=True), "grad.arg0[")

    def test_jax_with_packed_elements_or_too_little_memory(self):
        def inputs():
            return jax.random.randint(jax.random.key(int(torch.randint(999, ()))), (2000,), 0, 7)

        def narrow(x):
            return x.astype(jax.numpy.int4)

        self.assertTrue(compare(narrow, narrow, inputs)["ratio"])
        self.assert_fails(compare(narrow, lambda x: narrow(x.at[1500].add(1)), inputs), "out[1500]")
        row = compare(narrow, lambda x: jax.numpy.zeros((1 << 20, 1 << 20)), inputs)
        self.assertEqual(row["status"]["after"], "skipped", row)

    def test_numpy_stays_on_the_host(self):
        import numpy
        row = compare(numpy.sin, numpy.sin, lambda: numpy.random.rand(9999), threshold=0.2)
        self.assertNotIn("enqueue", str(row))
        self.assert_timed(row, "event")


class FilesTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)
        self.product.environment["BENCH_PYTHON"] = sys.executable

    def test_the_template_is_explained(self):
        self.product.write("k.py", self.product.call("bench-run", "--template=python").stdout)
        self.product.call("bench-run", "k.py", "--explain", "--axis=columns=1000")
        rows = self.product.rows("before", "after").values()
        self.assertEqual([row["after"]["attributes"]["kernel.1"] for row in rows],
                         ["softmax_kernel"] * 2)

    def test_one_process_can_count_cycles_twice(self):
        """It has its own process, because CUPTI slows every later launch."""
        script = self.product.write("twice.py", """if True:
            import torch, bench_compare as bc
            for _ in range(2):
                assert bc.compare([torch.sin, torch.cos], lambda: torch.rand(999, device="cuda"),
                                  check=False, timing="kernel-cycles").rows[0]["ratio"]""")
        done = subprocess.run([sys.executable, script], capture_output=True, text=True,
                              env={**os.environ, "PYTHONPATH": str(BUILD / "python")})
        if re.search("takes a privilege|built without the CUPTI", done.stderr):
            self.skipTest(done.stderr)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_two_files_are_paired_and_a_fault_fails_one(self):
        text = (ROOT / "docs/examples/rmsnorm.py").read_text()
        self.product.write("old.py", text)
        self.product.write("new.py", text.replace("tl.store(y + place", "tl.store(y + (1 << 40)"
                                                  " * (n == 256).to(tl.int64) + place"))
        self.product.call("bench-run", "before=old.py", "after=new.py", "--variants=triton",
                          "--axis=n=256,1024", code=1)
        faulted, sound = self.product.rows("before", "after").values()
        self.assertTrue(faulted["before"] and "illegal" in faulted["notes"][0], faulted)
        self.assertEqual(sound["evidence"], "paired")


if __name__ == "__main__":
    unittest.main()
