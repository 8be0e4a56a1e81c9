"""bench-trace with the real CUPTI, and `timing`. Needs a GPU, and is skipped without one."""
import importlib.util
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from product import MODULES, ROOT, Product, need_gpu  # noqa: E402
from traces import is_complete, lost, stored, timeline, trace_unattended  # noqa: E402

WORKLOAD = MODULES / "trace-workload"
RESNET = sys.executable, ROOT / "tests/resnet.py"
COPIES = {"copy to device": 1, "copy to host": 1, "copy within device": 1}
needs_torch = unittest.skipUnless(importlib.util.find_spec("torchvision"), "there is no PyTorch")


def setUpModule():
    need_gpu()
    if not WORKLOAD.exists():
        raise unittest.SkipTest("it was built without CUPTI's headers")


class TraceTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.product = Product(folder.name)

    def trace(self, steps, *flags, code=0):
        return self.product.call("bench-trace", *flags, "--", WORKLOAD, *steps.split(), code=code)

    def assert_counted(self, calls):
        self.assertEqual(stored(self.product), {**calls, "total": sum(calls.values())})
        self.assertTrue(is_complete(self.product))

    def test_graphs_threads_and_copies_are_all_counted(self):
        for flags in [], ["--no-threads"]:
            with self.subTest(flags):
                self.trace("copies graph 50 20 threads 8 2000", "--chrome", "trace.json", *flags)
                self.assert_counted({**COPIES, "memset": 21, "in_graph": 1000,
                                     "in_thread<float>": 16000})
                slices = timeline(self.product)
                self.assertEqual(len(slices), 17024)
                self.assertEqual(len({each["track"] for each in slices
                                      if each["name"] == "in_thread<float>"}), 8)

    def test_a_graph_may_be_captured_while_earlier_records_wait(self):
        """Several times, since a flush during a capture kills only some runs."""
        for _ in range(3):
            self.trace("copies graph 1000 20")
            self.assert_counted({**COPIES, "memset": 21, "in_graph": 20000})

    def test_a_graph_may_be_captured_while_full_buffers_wait(self):
        """CUPTI's own periodic flush takes those."""
        for _ in range(3):
            self.trace("copies spin 1 2000 graph 1000 20")
            self.assert_counted({**COPIES, "memset": 21, "spin": 2000, "in_graph": 20000})

    def test_hundreds_of_threads_are_counted(self):
        self.trace("threads 700 10")
        self.assert_counted({"in_thread<float>": 7000})

    def test_a_kernel_takes_the_time_that_it_spins_for(self):
        self.trace("spin 100 200")
        self.assertAlmostEqual(stored(self.product, "duration")["spin"], 100e-6, delta=3e-6)

    def test_the_environment_names_the_gpu(self):
        self.trace("copies")
        environment = self.product.compare("trace", "trace")["after"]["environment"]
        asked = subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version",
                                "--format=csv,noheader"], capture_output=True, text=True).stdout
        self.assertIn(f"{environment['gpu']}, {environment['driver']}", asked.splitlines())

    def test_copies_of_pageable_memory_are_marked(self):
        self.trace("copies")
        rows = self.product.rows("trace", "trace")
        self.assertEqual([rows[name]["after"]["attributes"].get("pageable_share")
                          for name in COPIES], ["1.000", "1.000", None])

    def test_children_are_folded_in_and_a_fork_counts_nothing_twice(self):
        self.product.call("bench-trace", "--", "sh", "-c",
                          '"$0" spin 1 100 fork spin 1 10 & "$0" spin 1 1000; wait', WORKLOAD)
        self.assert_counted({"spin": 1110})

    def test_a_reset_of_the_device_loses_nothing(self):
        self.trace("spin 1 100 reset spin 1 10 reset")
        self.assert_counted({"spin": 110})

    def test_a_crash_keeps_what_was_gathered(self):
        for calls, ending, code in (5000, "abort", -signal.SIGABRT), (40, "_exit", 0):
            with self.subTest(ending):
                self.trace(f"spin 1 {calls} rest {ending}", "--chrome", "trace.json", code=code)
                kept = stored(self.product)["spin"]
                self.assertGreaterEqual(kept, calls * 7 / 8)
                self.assertEqual(len(timeline(self.product)), kept)
                self.assertFalse(is_complete(self.product))

    def test_a_kernel_that_is_left_running_is_accounted_for(self):
        done = self.trace("spin 1 100 stray")
        self.assertEqual(stored(self.product)["spin"] + lost(done.stderr), 101)

    def test_records_that_cannot_be_kept_are_counted(self):
        message = trace_unattended(self.product, WORKLOAD, "copies", "line", "graph", 1000, 600,
                                   "line")
        self.assertGreater(lost(message), 0)
        self.assertEqual(stored(self.product)["total"] + lost(message), 4 + 1001 * 600)

    @needs_torch
    def test_a_model_in_float_and_in_half_can_be_compared(self):
        for precision in "float", "half":
            self.product.call("bench-trace", "--label", precision, "--", *RESNET, precision,
                              stdin="\n")
            self.assertTrue(is_complete(self.product))
        rows = self.product.compare("float", "half")["rows"]
        self.assertEqual(rows[0]["name"], "total")
        self.assertTrue(rows[0]["ratio"])
        self.assertLessEqual(max(len(row["name"]) for row in rows), 96)
        (pooling,) = [row for row in rows if row["name"].startswith("max_pool")]
        self.assertTrue(pooling["ratio"])

    @needs_torch
    def test_a_model_with_its_own_profiler_runs_and_is_traced(self):
        done = self.product.call("bench-trace", "--", *RESNET, "profile", stdin="\n")
        self.assertEqual(len(done.stdout.split()), 2)
        self.assertEqual(stored(self.product)["max_pool_forward_nchw<float, int>"], 5 + 1 + 10)

    def test_a_second_thread_lowers_the_cost_of_timing(self):
        self.product.call("bench-run", "--device", "cuda", "--filter", "^timing", "--axis",
                          "kernel_us=10", "--variants", "inline,threaded,untimed")
        for pair in ("inline", "threaded"), ("inline", "untimed"):
            (row,) = self.product.compare(*pair)["rows"]
            self.assertEqual(row["verdict"], "improved")


if __name__ == "__main__":
    unittest.main()
