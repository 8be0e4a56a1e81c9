"""bench.hpp, on the benchmarks of tests/cpp/module.cpp, built with the CMake package."""
import re
import shutil
import subprocess

import pytest

from product import BUILD, ROOT, note

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")


def build_with_cmake(folder, language, source):
    (folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.18)
        project(theirs {language})
        find_package(bench-compare REQUIRED)
        bench_add_module(theirs "{source}")
        target_link_libraries(theirs m)""")
    for arguments in ["-B.", f"-DCMAKE_PREFIX_PATH={BUILD}"], ["--build", "."]:
        subprocess.run(["cmake", *arguments], cwd=folder, check=True)
    return folder / "theirs.so"


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return build_with_cmake(tmp_path_factory.mktemp("cmake"), "CXX", ROOT / "tests/cpp/module.cpp")


def measure(product, module, benchmark, variant, *flags, code=0):
    done = product.call("bench-run", module, "--filter", f"^{benchmark}", "--rounds", 3,
                        "--processes", 1, "--variants", f"good,{variant}", *flags, code=code)
    return product.compare("good", variant)["rows"], done


@pytest.mark.parametrize("benchmark, variant", [
    ("structs", "padding"), ("structs", "rounding"), ("complex", "rounding"), ("fp8", "one-step"),
    ("objects", "owns")])
def test_outputs_may_differ_in_padding_and_by_rounding(product, module, benchmark, variant):
    (row,), _ = measure(product, module, benchmark, variant)
    assert row["status"] == {"before": "ok", "after": "ok"} and "unchecked" not in row["note_kinds"]


@pytest.mark.parametrize("flags", [[], ["--separate"]])
@pytest.mark.parametrize("benchmark, variant, message", [
    ("structs", "mass", r"out\[99997\].mass is"),
    ("structs", "path", r"out\[99997\].path\[0\].y is"),
    ("structs", "colour", r"out\[99997\].colour\[2\] is 5,"),
    ("structs", "alive", r"out\[99997\].is_alive is [01], but .* has [01]$"),
    ("structs", "tag", r"out\[99997\].tag.first is"),
    ("complex", "conjugate", r"out\[97\]\[1\] is 9,"),
    ("fp8", "double", r"out\[97\] is 2, but .* has 1$"),
    ("objects", "throws", "100% full$")])
def test_a_failure_names_the_field_or_cause(product, module, benchmark, variant, message, flags):
    (row,), _ = measure(product, module, benchmark, variant, *flags, code=1)
    assert row["verdict"] == "failed" and re.search(message, row["notes"][0]), row["notes"]


def test_each_field_has_the_distribution_that_an_axis_chooses(product, module):
    done = product.call("bench-run", module, "--filter", "^distributions", "--profile", "--control")
    assert done.stdout.count(": ok") == 4


def test_axes_of_types_multiply_and_a_variant_may_lack_some(product, module):
    rows, _ = measure(product, module, "types", "bytes-only")
    assert {(row["axes"]["from"], row["axes"]["to"]):
            (row["before"]["bytes"], row["status"]["after"]) for row in rows} == {
        ("uint8", "int64"): (8 + 128, "ok"), ("uint8", "complex<float>"): (8 + 128, "ok"),
        ("double", "int64"): (64 + 128, "skipped"),
        ("double", "complex<float>"): (64 + 128, "skipped")}


def test_each_variant_has_objects_of_its_own_which_end_in_reverse(product, module):
    (row,), done = measure(product, module, "objects", "skips")
    assert "not today" in row["notes"][0] and row["status"]["after"] == "skipped"
    assert re.findall("^(?:made|destroyed) .*", done.stderr, re.M) == [
        "made first", "made second"] * 2 + ["destroyed second", "destroyed first"] * 2


def test_what_set_up_has_made_of_the_inputs_is_made_again_for_new_ones(product, module):
    (row,), _ = measure(product, module, "objects", "prepared")
    assert row["status"]["after"] == "ok" and " in" in note(row, "prepares_input")


def test_an_axis_that_is_read_outside_a_lambda_is_refused(product, module):
    assert "'rows' has a value only inside a lambda" in product.refuses(
        "bench-run", module, "--list", "--option", "early=1")


def test_an_axis_cannot_have_other_values_for_another_type(product, module):
    assert "'n' is declared again with other values" in product.refuses(
        "bench-run", module, "--list", "--option", "twice=1")


def test_resets_add_up_and_a_type_without_the_check_does_not_pass(product, module):
    product.call("bench-run", module, "--filter", "^in_place", "--control", "--rounds", 3, code=1)
    checked, unchecked = product.compare("before", "after")["rows"]
    assert checked["status"]["after"] == "ok" and unchecked["verdict"] == "failed"
    assert "declared for every type" in unchecked["notes"][0]


@needs_nvcc
def test_cudas_types_compile_as_cpp_20_and_are_named_without_their_namespaces(product):
    source = product.write("k.cu", """#include <bench.hpp>
        #include <cuda/std/array>
        #include <thrust/complex.h>
        BENCH_MODULE(module) {
            bench::Benchmark b(module, "k");
            auto n = b.ints("n", "0");
            b.types<float4, uchar3, thrust::complex<float>, cuda::std::array<int, 2>>(
                "type", [&](auto zero) { b.input<decltype(zero)>("x", 1); });
            b.cuda("v", [=] { return n == 0; });
        }""")
    done = product.call("bench-run", "--list", source, "--cflags", "-std=c++20")
    assert re.findall("type=(.*)", done.stdout) == [
        "float4", "uchar3", "complex<float>", "array<int 2ul>"]


def test_a_struct_whose_fields_are_not_named_does_not_compile(product):
    source = product.write("k.cpp", """#include <bench.hpp>
        struct Key { int a; };
        BENCH_MODULE(module) { bench::Benchmark(module, "k").input<Key>("keys", 1); }""")
    done = product.call("bench-run", "--list", source, code=2)
    assert "name the members of a buffer's struct with BENCH_FIELDS" in done.stderr


def test_the_template_is_short_and_pairs_two_builds(product):
    text = product.call("bench-run", "--template", "host-cpp").stdout
    product.call("bench-run", f"before={product.write('a.cpp', text)}", "--rounds", 3,
                 f"after={product.write('b.cpp', text)}", "--processes", 1, "--filter", "1024")
    rows = product.compare("before", "after")["rows"]
    assert len(text.splitlines()) <= 25 and [row["evidence"] for row in rows] == ["paired"] * 4


@needs_nvcc
def test_cmake_builds_the_cuda_template(product, tmp_path):
    text = product.call("bench-run", "--template", "cuda-cpp").stdout
    module = build_with_cmake(tmp_path, "CUDA", tmp_path / product.write("k.cu", text))
    assert len(text.splitlines()) <= 25
    assert product.call("bench-run", "--list", module).stdout.startswith("saxpy/elements=4096\n")


@pytest.mark.parametrize("ending, message", [
    ('throw std::runtime_error("capacity must be a prime")', "what.*capacity must be a prime$"),
    (r'for (int i = 0; i < 30000; i++) std::printf("é %d\n\n", i); std::exit(1)',
     "exited with .*1 in run, after printing: é 29997 / é 29998 / é 29999$"),
    ("std::exit(1)", "in run$")])
def test_a_plain_modules_last_words_are_kept(product, ending, message):
    source = product.write("k.cpp", """#include <bench.h>
        #include <cstdio>
        #include <cstdlib>
        #include <stdexcept>
        BENCH_MODULE(module) {
            std::puts("loading");
            Bench *bench = bench_add(module, "k", nullptr);
            bench_variant(bench, "old", BENCH_HOST, [](BenchCase *) {});
            bench_variant(bench, "new", BENCH_HOST, [](BenchCase *) { %s; });
        }""" % ending)
    done = product.call("bench-run", source, "--rounds", 3, "--processes", 1, code=1)
    (row,) = product.compare("before", "after")["rows"]
    assert re.search(message, row["notes"][0]) and "loading\n" in done.stderr


def test_a_variant_that_prints_for_ever_has_hung(product):
    source = product.write("k.c", """#include <bench.h>
        #include <stdio.h>
        #include <unistd.h>
        static void run(BenchCase *c) { for (;;) puts("waiting"), usleep(1000); }
        BENCH_MODULE(m) { bench_variant(bench_add(m, "k", NULL), "v", BENCH_HOST, run); }""")
    done = product.call("bench-run", source, "--profile", "--timeout", 0.3, code=1)
    assert "it hung for 0.3 s" in done.stdout
