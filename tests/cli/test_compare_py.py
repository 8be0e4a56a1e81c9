"""The command lines of Google Benchmark's compare.py, and its dump."""
import json

import pytest
from pytest import approx
from scipy.stats import mannwhitneyu

from result_files import FIXTURES, fixture, gbench, repetitions


def write_program(product, name, *cases):
    """A stand-in for a benchmark, which records its arguments."""
    results = gbench(product, f"{name}.results", *cases)
    product.write(name, f'#!/bin/sh\necho "$@" >> {name}.calls\necho chatter\nfor word; do\n'
                        f'case $word in --benchmark_out=*) cat {results} > "${{word#*=}}";; esac\n'
                        'done\n').chmod(0o755)


def calls(product, name):
    lines = (product.folder / f"{name}.calls").read_text().splitlines()
    return [[word for word in line.split() if "_out=" not in word] for line in lines]


def read_dump(product):
    entries = json.loads((product.folder / "dump.json").read_text())
    return {entry["name"]: entry for entry in entries}


def test_benchmarks_takes_every_flag(product):
    files = gbench(product, "a", repetitions("k", 10)), gbench(product, "b", repetitions("k", 20))
    comparison = product.compare("-a", "--no-color", "--no-utest", "--alpha", "0.01", "benchmarks",
                                 *files, "--benchmark_repetitions=9", "--threshold", "5%")
    assert (comparison["geomean"], comparison["threshold"]) == (approx(2), 0.05)
    assert "--alpha" in str(comparison["warnings"])
    assert "--benchmark_repetitions=9" in str(comparison["warnings"])


def test_filters_match_names_without_what_the_filters_matched(product):
    both = gbench(product, "a", repetitions("BM_loop/8", 100), repetitions("BM_other/8", 1),
                  repetitions("BM_simd/8/manual_time", 25))
    for words in (["filters", both, "BM_l..p", "BM_simd"],
                  ["benchmarksfiltered", both, "BM_l..p", both, "BM_simd"]):
        assert {name: row["ratio"] for name, row in product.rows(*words).items()} == \
            approx({"[BM_l..p vs. BM_simd]/8": 0.25})
    assert "'avx' matches no case" in product.refuses("bench-compare", "filters", both, "loop",
                                                      "avx")
    assert "filters A FILTER_A FILTER_B" in product.refuses("bench-compare", "filters", both, "a")


def test_filters_never_pair_the_rounds_of_different_cases(product):
    table = "name,round,ms\n" + "".join(f"{name},{i},{i}\n" for name in "ab" for i in (1, 2, 3))
    text = product.call("bench-compare", "--format", "json", "filters", "-", "a", "b", stdin=table)
    assert json.loads(text.stdout)["comparisons"][0]["rows"][0]["evidence"] == "samples"


def test_programs_are_run_with_the_options_and_their_filters(product):
    write_program(product, "old", repetitions("loop/8", 10), repetitions("simd/8", 5))
    write_program(product, "new", repetitions("loop/8", 30), repetitions("simd/8", 15))
    assert product.compare("-a", "benchmarks", "old", "./new", "--gate",
                           "x")["geomean"] == approx(3)
    assert calls(product, "new") == [["--gate", "x", "--benchmark_display_aggregates_only=true"]]
    assert product.compare("filters", "old", "loop", "simd")["geomean"] == approx(0.5)
    assert calls(product, "old")[1:] == [["--benchmark_filter=loop"], ["--benchmark_filter=simd"]]


def test_a_programs_results_are_kept_where_the_user_asks(product):
    write_program(product, "bm", repetitions("k", 10))
    gbench(product, "a.json", repetitions("k", 5)).chmod(0o755)
    assert product.compare("benchmarks", "a.json", "bm", "--benchmark_out=kept")["geomean"] == \
        approx(2)
    assert product.compare("a.json", "kept")["geomean"] == approx(2)


def test_a_program_that_fails_or_reports_nothing_is_named(product):
    for script, cause in (("exit 7", "bm exited with code 7"), ("true", "bm: it is empty")):
        product.write("bm", f"#!/bin/sh\n{script}\n").chmod(0o755)
        assert cause in product.refuses("bench-compare", "benchmarks", "bm", "bm")


def test_a_folder_may_be_called_benchmarks(product):
    product.write("benchmarks/1.json", fixture("gbench.json"))
    assert product.compare("benchmarks", FIXTURES / "gbench.json")["geomean"] == 1


def test_the_dump_has_compare_pys_shape(product):
    before, after = [1.0, 2.0, 4.0], [3.0, 5.0, 6.0]
    for name, times, unit, scale in (("a", before, "ms", 1), ("b", after, "us", 1000)):
        gbench(product, name, *(repetitions("k", time * scale, unit, 1, label="fp16",
                                            cpu_time=scale)
                                for time in times), repetitions(f"only in {name}", 999))
    product.call("bench-compare", "-d", "dump.json", "benchmarks", "a", "b")
    entry, geomean = read_dump(product).values()
    assert entry == {
        "name": "k", "label": "fp16", "time_unit": "ms", "run_type": "iteration",
        "aggregate_name": "",
        "measurements": [approx({"real_time": x, "real_time_other": y, "time": y / x - 1,
                                 "cpu_time": 1, "cpu_time_other": 1, "cpu": 0})
                         for x, y in zip(before, after)],
        "utest": {"have_optimal_repetitions": False, "cpu_pvalue": 1, "nr_of_repetitions": 3,
                  "time_pvalue": approx(mannwhitneyu(before, after).pvalue),
                  "nr_of_repetitions_other": 3}}
    assert (geomean["name"], geomean["measurements"][0]["time"]) == ("OVERALL_GEOMEAN", approx(1.5))


def test_the_dump_keeps_aggregates_and_leaves_out_failures(product):
    path = FIXTURES / "gbench.json"
    product.call("bench-compare", "--no-utest", "--dump_to_json=dump.json", "benchmarks", path,
                 path)
    dump = read_dump(product)
    assert "broken" not in dump and dump["copy/4096"]["utest"] == {}
    assert dump["copy/4096_median"]["aggregate_name"] == "median"
    assert dump["copy/4096_median"]["measurements"][0]["real_time"] == 8
    assert "absent/dump" in product.refuses("bench-compare", "-d", "absent/dump", path, path)


@pytest.mark.parametrize("flags", ["--dump dump.json --display --no-u", "--no-u -addump.json",
                                   "--du=dump.json --di --no-c --al .05 --no-ut",
                                   "-ad dump.json --no-utest", "-a -ddump.json --no-utest"])
def test_flags_may_be_shortened_as_argparse_allows(product, flags):
    write_program(product, "bm", repetitions("k", 10))
    product.call("bench-compare", *flags.split(), "benchmarks", "bm", "bm")
    assert read_dump(product)["k"]["utest"] == {}
    assert calls(product, "bm")[0] == ["--benchmark_display_aggregates_only=true"]


def test_a_flag_is_not_guessed_if_it_is_ambiguous_or_there_is_no_mode(product):
    path = FIXTURES / "gbench.json"
    assert "'--no'" in product.refuses("bench-compare", "--no", "benchmarks", path, path)
    assert "'-db'" in product.refuses("bench-compare", "-db", path, path)
