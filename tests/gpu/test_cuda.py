"""Needs a GPU, and is skipped without one. From the tarball: python3 tests/gpu/test_cuda.py"""
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from device_cases import FAULTS, FEATURES, HABITS, DeviceCases  # noqa: E402
from product import BUILD, need_gpu, note  # noqa: E402


def setUpModule():
    need_gpu()


class CudaTest(DeviceCases, unittest.TestCase):
    device = "cuda"

    def test_a_wild_store_fails_and_a_new_worker_goes_on(self):
        self.assert_fails_alone("wild-store", "CUDA error 700")

    def test_a_trap_fails(self):
        self.assert_fails_alone("trap", "CUDA error 719")

    def test_a_refused_launch_fails(self):
        self.assert_fails_alone("huge-block", "CUDA refused a call")

    def test_work_on_another_stream_fails(self):
        for variant in "all-astray", "partly-astray":
            with self.subTest(variant):
                self.assert_fails_alone(variant, "not on bench_stream")

    def test_a_part_of_the_work_that_is_not_both_forked_and_joined_fails(self):
        self.assert_habits_fail(dict.fromkeys(("unjoined", "unforked", "adrift"),
                                              "not on bench_stream"))

    def test_a_long_call_is_not_taken_for_work_on_another_stream(self):
        for timer in "event", "host-duration":
            with self.subTest(timer):
                self.measure(FEATURES, "--filter", "^spin", "--axis", "us=10000,30000",
                             "--timing", timer, rounds=4)
                rows = self.product.compare("before", "after")["rows"]
                self.assertEqual([round(row["ratio"], 1) for row in rows], [2, 2])

    def method_for(self, variant, *flags):
        """The timer and the streams. The variant does its rival's work, and so takes its time."""
        (row,) = self.try_habit("honest", variant, flags=flags)
        self.assertTrue(0.9 < row["ratio"] < 2.5, (variant, row["ratio"]))
        return row["after"]["timer"], int(row["after"]["attributes"].get("streams", 1))

    def test_short_calls_are_replayed_as_graphs_whatever_they_keep_on_the_host(self):
        variants = "kept-stream", "first-stream", "forked-and-joined", "counting"
        for row in self.try_habit("honest", *variants):
            self.assertEqual((row["after"]["timer"], row["after"]["attributes"]["streams"]),
                             ("graph", "16"))
            self.assertTrue(0.9 < row["ratio"] < 1.5, row)

    def test_calls_that_cannot_be_replayed_are_timed_by_events(self):
        self.assertEqual(self.method_for("default-stream"), ("event", 1))
        self.assertEqual(self.method_for("querying"), ("event", 16))
        self.assertEqual(self.method_for("from-the-stack", "--timing", "graph"), ("event", 16))
        self.assertIn("not_captured", self.row("honest", "from-the-stack")["note_kinds"])

    def test_events_change_streams_only_where_every_variant_follows(self):
        for variant, streams in ("forked-and-joined", 16), ("kept-stream", 1), ("first-stream", 1):
            self.assertEqual(self.method_for(variant, "--timing", "event"), ("event", streams))

    def test_long_calls_and_lone_runs_get_events(self):
        self.measure(FEATURES, "--filter", "^spin", "--axis", "us=5,100")
        rows = self.product.compare("before", "after")["rows"]
        self.assertEqual([row["after"]["timer"] for row in rows], ["graph", "event"])
        self.measure(HABITS, "--variants", "honest", "--label", "lone", "--processes", 1)
        self.assertEqual(self.row("lone", "lone")["after"]["timer"], "event")

    def test_graphs_time_single_calls_on_request(self):
        self.measure(FEATURES, "--filter", "^in-place", "--variants", "reset", "--control",
                     "--timing", "graph")
        after = self.row()["after"]
        self.assertEqual((after["timer"], after["attributes"]["batch"]), ("graph", "1"))

    def test_sides_that_change_a_setting_are_measured_apart(self):
        (row,) = self.try_habit("pool-keeps", "pool-frees", flags=("--processes", 2))
        self.assertIn("release threshold", note(row, "measured_apart"))
        self.assertEqual(row["evidence"], "launches")
        self.assertGreater(row["ratio"], 2)
        (row,) = self.try_habit("honest", "pinning", flags=("--processes", 1))
        self.assertIn("access policy window", note(row, "measured_apart"))

    def test_an_undeclared_sync_moves_that_case_to_the_host_timer(self):
        self.measure(FAULTS, "--variants", "good,secret-sync")
        rows = self.product.compare("good", "secret-sync")["rows"]
        self.assertEqual([row["before"]["timer"] for row in rows],
                         ["graph", "host-duration", "graph"])
        self.assertIn("secret-sync", note(rows[1], "timer_stalled"))
        self.assertEqual(rows[1]["before"]["samples"], 10)

    def test_work_on_the_default_stream_is_still_timed(self):
        self.measure(FEATURES, "--filter", "^spin", "--variants", "default-stream")
        self.assertGreater(self.row("default-stream", "default-stream")["after"]["value"], 99e-6)

    def test_the_enqueue_time_is_kept_beside_a_gated_time(self):
        self.measure(FEATURES, "--filter", "^spin")
        row = self.row("--metric", "enqueue", "before", "after")
        self.assertEqual((row["evidence"], row["after"]["samples"]), ("paired", 10))

    def test_a_cold_cache_is_slower_for_data_that_fits_in_it(self):
        for cache in "hot", "cold":
            self.measure(FEATURES, "--filter", "^sum", "--label", cache, "--cache", cache,
                         "--processes", 1)
        self.assertGreater(self.row("hot", "cold")["ratio"], 1.2)

    def test_the_environment_names_the_gpu(self):
        self.product.call("bench-run", FAULTS, "--control", "--axis", "n=1")
        environment = self.product.compare("before", "after")["after"]["environment"]
        asked = subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version", "-i",
                                environment["gpu_uuid"], "--format=csv,noheader"],
                               capture_output=True, text=True, check=True).stdout.strip()
        self.assertEqual(f"{environment['gpu']}, {environment['driver']}", asked)
        self.assertGreater(float(environment["peak_bandwidth"]), 1e10)
        self.assertGreater(float(environment["peak_flops_fp32"]), 1e11)

    def test_another_process_on_the_gpu_is_noted(self):
        args = "--device", "cuda", FAULTS, "--variants", "good,hang", "--db", "other.db"
        with self.product.start("bench-run", *args) as other:
            try:
                self.assertIn("hanging now\n", other.stderr)
                self.measure(FAULTS, "--control", "--axis", "n=1")
            finally:
                other.terminate()
        self.assertIn("gpu_shared", self.row()["note_kinds"])

    def test_a_gpu_that_is_not_there_is_an_error(self):
        done = self.product.call("bench-run", "--device", "cuda:99", code=3)
        self.assertIn("there is no cuda:99", done.stderr)

    def test_a_hidden_gpu_means_the_host(self):
        self.product.environment["CUDA_VISIBLE_DEVICES"] = ""
        done = self.product.call("bench-run", FAULTS, "--control", "--rounds", 10)
        self.assertIn("the CPU, not a GPU", done.stdout)

    def sanitize(self, tool, *args):
        if not shutil.which("compute-sanitizer"):
            self.skipTest("compute-sanitizer is not installed")
        leaks = ["--leak-check", "full"] if tool == "memcheck" else []
        return subprocess.run(["compute-sanitizer", "--tool", tool, *leaks, "--target-processes",
                               "all", BUILD / "bin/bench-run", "--device", "cuda", "--profile",
                               *args], capture_output=True, text=True, cwd=self.product.folder)

    def test_compute_sanitizer_sees_into_the_worker(self):
        done = self.sanitize("memcheck", FAULTS, "--variants", "wild-store", "--axis", "n=2")
        self.assertIn("Invalid __global__ write", done.stdout)

    def test_compute_sanitizer_finds_nothing_in_the_experiments(self):
        fill = ("--filter", "^fill.*async", "--variants", "loop,memset,vector",
                "--axis", "offset=0,8,121", "--axis", "elements=1,17,100003")
        copy = "--filter", "^copy", "--axis", "batch=3", "--axis", "side=33"
        for tool, args in ("memcheck", fill), ("memcheck", copy), ("initcheck", fill):
            with self.subTest(tool=tool, args=args):
                done = self.sanitize(tool, *args)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertIn("ERROR SUMMARY: 0 errors", done.stdout)


if __name__ == "__main__":
    unittest.main()
