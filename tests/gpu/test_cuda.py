"""Needs a GPU, and is skipped without one. From the tarball: python3 tests/gpu/test_cuda.py"""
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from device_cases import FAULTS, FEATURES, DeviceCases  # noqa: E402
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

    def test_an_undeclared_sync_moves_that_case_to_the_host_timer(self):
        self.measure(FAULTS, "--variants", "good,secret-sync")
        rows = self.product.compare("good", "secret-sync")["rows"]
        self.assertEqual([row["before"]["timer"] for row in rows],
                         ["event", "host-duration", "event"])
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
