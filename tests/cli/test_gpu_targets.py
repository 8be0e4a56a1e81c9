"""What nvcc is asked to compile for, with stand-ins for the driver, NVML and nvcc."""
import shutil
import subprocess

import pytest

DRIVER = """#include <stdlib.h>
#include <string.h>
/* $GPUS has three digits for each GPU. */
static int capability_of(int gpu) { return atoi(strndup(getenv("GPUS") + 3 * gpu, 3)); }
int nvmlInit_v2(void) { return getenv("NO_NVML") ? 9 : 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = strlen(getenv("GPUS")) / 3; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *gpu) { *gpu = index; return 0; }
int nvmlDeviceGetCudaComputeCapability(long gpu, int *major, int *minor) {
    *major = capability_of(gpu) / 10;
    *minor = capability_of(gpu) % 10;
    return 0;
}
int cuInit(unsigned flags) { return getenv("NO_DRIVER") ? 100 : 0; }
int cuDeviceGet(int *gpu, int index) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (index >= (visible ? (strlen(visible) + 1) / 2 : strlen(getenv("GPUS")) / 3))
        return 101;
    *gpu = visible ? visible[2 * index] - '0' : index;
    return 0;
}
int cuDeviceGetAttribute(int *value, int which, int gpu) {
    *value = which == 75 ? capability_of(gpu) / 10 : capability_of(gpu) % 10;
    return 0;
}"""
NVCC = """#!/bin/sh
case $1 in
    --version) ;;
    --list-gpu-code) printf 'sm_%s\\n' $KNOWN ;;
    *) echo "$@" >&2; exit 1 ;;
esac"""
CUDA_12_4, CUDA_13 = "50 52 60 70 75 80 86 89 90", "75 80 86 89 90 100 110 103 120"


@pytest.fixture
def machine(product, tmp_path):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", tmp_path / "libcuda.so.1", "-xc", "-"],
                   input=DRIVER, text=True, check=True)
    (tmp_path / "libnvidia-ml.so.1").symlink_to("libcuda.so.1")
    product.environment["LD_LIBRARY_PATH"] = str(tmp_path)
    product.environment["ASAN_OPTIONS"] += ":detect_leaks=0"
    product.environment.pop("CUDA_VISIBLE_DEVICES", None)
    return product


@pytest.mark.parametrize("gpus, known, flags, expected", [
    ("090090", CUDA_13, [], "compute_90a,code=sm_90a sm_90a"),
    ("086120", CUDA_13, [], "compute_86,code=sm_86 compute_120a,code=sm_120a sm_86+sm_120a"),
    ("086090", CUDA_13, ["--env", "CUDA_VISIBLE_DEVICES=0"], "compute_86,code=sm_86 sm_86"),
    ("061080", CUDA_13, [], "compute_80,code=sm_80 sm_80"),
    ("100", CUDA_12_4, [], "compute_90,code=compute_90 compute_90"),
    ("", CUDA_12_4, [], "compute_90a,code=sm_90a sm_90a"),
    ("080080", CUDA_13, ["--env", "NO_DRIVER=1"], "compute_80,code=sm_80 sm_80"),
    ("080", CUDA_13, ["--env", "NO_NVML=1"], "compute_80,code=sm_80 sm_80"),
    ("090", CUDA_13, ["--cflags", "-arch sm_80"], "sm_80"),
], ids=["Hopper", "two kinds", "one is hidden", "one is too old", "too new", "none",
        "alike, by NVML alone", "without NVML", "chosen"])
def test_each_visible_gpu_gets_the_best_code(machine, gpus, known, flags, expected):
    machine.environment.update(GPUS=gpus, KNOWN=known)
    machine.write("nvcc", NVCC).chmod(0o755)
    done = machine.call("bench-run", "--list", machine.write("k.cu", ""), "--nvcc", "./nvcc",
                        *flags, code=2)
    assert " ".join(word.removeprefix(start) for word in done.stderr.split()
                    for start in ("-gencode=arch=", "-DBENCH_GPU_TARGETS=")
                    if word.startswith(start)) == expected


def test_a_gpu_that_the_toolkit_has_dropped_is_named(machine):
    machine.environment.update(GPUS="061", KNOWN=CUDA_13)
    machine.write("nvcc", NVCC).chmod(0o755)
    done = machine.call("bench-run", machine.write("k.cu", ""), "--nvcc", "./nvcc", code=3)
    assert "no longer compiles for this GPU (sm_61)" in done.stderr


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_hoppers_own_instructions_compile(machine):
    machine.environment["GPUS"] = "090"
    source = machine.write("k.cu", """#include <bench.h>
        __global__ void hopper() { asm volatile("wgmma.fence.sync.aligned;"); }
        static void run(BenchCase *c) { hopper<<<1, 128>>>(); }
        BENCH_MODULE(module) {
            Bench *bench = bench_add(module, bench_module_gpu_targets(), NULL);
            bench_variant(bench, "v", BENCH_CUDA, run);
        }""")
    assert machine.call("bench-run", "--list", source).stdout == "sm_90a\n"
