"""Each format is read to the right values, however it was saved, or is refused with the cause."""
import gzip
import json
import lzma
import math
import os
import random
import re
import struct

import pytest
from pytest import approx

from product import note
from result_files import (FIXTURES, MICROSECONDS_2_AND_8, fixture, gbench, metrics, repetitions,
                          times, values)

GBENCH = ["gbench.json", "gbench.csv", "gbench.txt"]
NVBENCH = ["nvbench.json", "nvbench-keyed.json", "nvbench-earliest.json", "nvbench.csv"]
EVERY_FORMAT = [*GBENCH, *NVBENCH, "go.txt", "hyperfine.json", "pytest.json", "long.csv",
                "table.md", "aligned.txt", "nsys.txt"]
WAYS_TO_SAVE = {
    "plain": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE, unmarked": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "empty lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "after a log": lambda text: ("$ make bench\n" + "compiling\n" * 30 + text).encode(),
}


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_a_format_is_told_from_its_content_however_it_was_saved(product, name):
    for way, save in WAYS_TO_SAVE.items():
        assert times(product, product.write("x", save(fixture(name)))) == MICROSECONDS_2_AND_8, way


def test_nothing_of_one_json_result_is_left_in_the_next(product):
    """Each has the last one's counters with one change: a key twice, say, or 12 for 123."""
    chance, rows = random.Random(1), []
    keys = ["a", "ab", "b" * 200, *(f"c{i}" for i in range(50))]
    for number in range(600):
        if number % 6 == 0:
            counters = [(key, 12) for key in chance.sample(keys, chance.choice([1, 3, 5, 30, 33]))]
        place = chance.randint(0, len(counters))
        key = chance.choice([key for key, _ in counters[place:place + 2]] * 20 + keys)
        counters[place:place + chance.choice([0, 1, 1, 1, 99])] = [
            (key, chance.choice([1, 12, 123]))] * chance.choice([0, 1, 1, 1])
        members = "".join(f', "{key}": {value}' for key, value in counters)
        rows.append(f'{{"name": "k{number}", "real_time": 1{members}}}')
    path = product.write("x.json", f'{{"benchmarks": [{", ".join(rows)}]}}')
    read = product.compare("--metric", "all", path, path)["rows"]
    assert {(row["name"], row["metric"]): row["before"]["value"] for row in read
            if row["metric"] != "time"} == {
        (row["name"], key): value for row in map(json.loads, rows) for key, value in row.items()
        if key in keys}


def test_json_may_have_comments_and_trailing_commas(product):
    assert times(product, product.write("x.json", """{"benchmarks": [
        {"name": "a", /* first */ "real_time": 2000, /* no more */ } // a's
        , {"name": "b", "real_time": 8000} /* b's * end */, ]}""")) == MICROSECONDS_2_AND_8


def test_a_boxed_table_is_read(product):
    assert times(product, FIXTURES / "boxed.txt") == MICROSECONDS_2_AND_8


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_characters_survive_the_edges_of_buffers(product, encoding):
    names = [f"{'µ𝛼' * 20}{i}" for i in range(2000)]
    text = "name,time_us\r\n" + "".join(f"{name},5\r\n" for name in names)
    assert list(values(product, product.write("x", text.encode(encoding)))) == names


@pytest.mark.parametrize("name", GBENCH)
def test_google_benchmarks_formats_agree(product, name):
    comparison = product.compare(FIXTURES / "gbench.json", FIXTURES / name)
    rows = {row["name"]: row for row in comparison["rows"]}
    assert list(rows) == ["copy/1024", "copy/4096", "broken"]
    assert (rows["copy/4096"]["ratio"], rows["copy/4096"]["after"]["samples"]) == (approx(1), 3)
    assert note(rows["broken"], "failed").endswith("out of memory")
    assert comparison["after"]["environment"]["num_cpus"] == "8"
    assert comparison["after"]["created"] == "2026-03-01T14:05:09+00:00"
    assert metrics(product, FIXTURES / name) == {
        "time": ("s", "lower", approx(2e-6)), "cpu_time": ("s", "lower", approx(1e-6)),
        "bytes_per_second": ("B/s", "higher", approx(512e6)), "misses": ("", None, 3)}


@pytest.mark.parametrize("prefix", ["", "    ", "2026-03-01T14:05:09.1234567Z ", "12: ", "> "])
def test_console_text_is_read_from_a_coloured_log(product, prefix):
    text = re.sub(r"(?m)^(copy\S+) ", "\033[0;32m\\1 \033[m", fixture("gbench.txt"))
    log = "".join(f"{prefix}{line}\n" for line in text.splitlines())
    log = "compiling a file\n" * 20000 + log + "Done in 3 s\n"
    assert values(product, product.write("log", log)) == approx({"copy/1024": 2e-6,
                                                                 "copy/4096": 8e-6})


@pytest.mark.parametrize("name", ["gbench.txt", "go.txt"])
@pytest.mark.parametrize("prefix", ["[2026-03-01 14:05:{:02}] ", "#12 3.{} ",
                                    "bench\tRun it\t2026-03-01T14:05:{:02}.1234567Z "])
def test_a_logs_prefix_may_differ_from_line_to_line(product, name, prefix):
    log = "".join(f"{prefix.format(i)}{line}\n"
                  for i, line in enumerate(fixture(name).splitlines()))
    assert values(product, product.write("log", log)) == values(product, FIXTURES / name)


def test_console_text_may_be_copied_from_a_web_page(product):
    path = product.write("x", fixture("gbench.txt").replace("  ", "\u00a0 "))
    assert values(product, path) == approx({"copy/1024": 2e-6, "copy/4096": 8e-6})


@pytest.mark.parametrize("more, warning", [
    ("After:\nBenchmark Time CPU Iterations\nk 6 ns 6 ns 100\n", "line 5 starts a second run"),
    ("j 6 ns 6 ns\n", "line 3 was not read"),
])
def test_console_rows_are_not_pooled_or_lost_in_silence(product, more, warning):
    path = product.write("x", "Benchmark Time CPU Iterations\nk 9 ns 9 ns 100\n" + more)
    assert warning in product.compare(path, path)["warnings"][0]


@pytest.mark.parametrize("text", ["k 1,234 ns 1,234 ns 100\n", "BenchmarkK 100 1,234 ns/op\n"])
def test_a_comma_in_console_text_is_not_guessed_at(product, text):
    path = product.write("x", text)
    assert "--decimal" in product.refuses("bench-compare", path, path)
    assert times(product, path, "--decimal", "point") == approx([1234e-9])


def test_google_benchmarks_csv_survives_a_spreadsheet(product):
    text = fixture("gbench.csv").replace("real_time", "Real Time").replace(",", ";")
    path = product.write("x", text.replace(".", ",") + "Total;1;2;3;us;;;;;;\n")
    assert values(product, path) == approx({"copy/1024": 2e-6, "copy/4096": 8e-6})


def test_console_counters_in_columns_keep_headings_with_spaces(product):
    path = product.write("x", "Benchmark          Time      CPU Iterations L2 misses  BW (GB/s)\n"
                              "f<a, b>/8       1.50 ms  1.50 ms        100     1.25k    241.7/s\n")
    assert list(values(product, path)) == ["f<a, b>/8"]
    found = metrics(product, path)
    assert found["L2 misses"] == ("", None, 1250)
    assert found["BW (GB/s)"] == ("B/s", "higher", approx(241.7e9))


def test_benchmarks_that_only_end_like_aggregates_stay_cases(product):
    path = product.write("x", "row_mean    5 us   5 us   1400\nrow_median  9 us   9 us    700\n"
                              "sum_mean    3 us   3 us      5\nsum_stddev  1 us   1 us      5\n"
                              "sum_max     4 us   4 us      5\n")
    assert values(product, path) == approx({"row_mean": 5e-6, "row_median": 9e-6, "sum": 3e-6})


@pytest.mark.parametrize("name", NVBENCH)
def test_nvbenchs_layouts_agree(product, name):
    comparison = product.compare(FIXTURES / "nvbench.json", FIXTURES / name)
    first, _, skipped = comparison["rows"]
    itself = product.compare(FIXTURES / "nvbench.json", FIXTURES / "nvbench.json")["rows"][0]
    assert (first["name"], first["evidence"]) == ("copy/Device=0/N=1024", "summary")
    assert first["interval"] == approx(itself["interval"])  # and so the noise agrees
    assert skipped["verdict"] == "skipped"
    assert comparison["after"]["environment"]["gpu"] == "Example GPU"
    assert {metric: found[2] for metric, found in metrics(product, FIXTURES / name).items()} == \
        approx({"time": 2e-6, "batch_time": 1e-6, "cpu_time": 7e-6})


def nvbench_interval(product, headings, cells):
    path = product.write("x", f"Benchmark,Device,Skipped,{headings}\nk,0,No,{cells}\n")
    return product.rows(path, path, "--noise", "0")["k/Device=0"]["interval"]


@pytest.mark.parametrize("headings, cells", [
    ("Samples,Batch GPU,Samples,CPU Time,Noise,GPU Time,Noise", "2,1,4,3,0.5,2,0.1"),
    ("Samples,CPU Time,Noise,GPU Time,Noise.1,Samples.1,Batch GPU", "4,3,0.5,2,0.1,900,1"),
    ("Batch GPU,Samples,Noise,GPU Time,Noise,CPU Time,Samples", "1,900,0.1,2,0.01,3,4"),
])
def test_nvbenchs_csv_gives_its_time_the_right_count_and_noise_in_any_order(product, headings,
                                                                            cells):
    factor = math.exp(2.446912 * math.hypot(0.05, 0.05))  # t with 6 degrees of freedom
    assert nvbench_interval(product, headings, cells) == approx([1 / factor, factor])


def nvbench_with_samples(product, name, recorded):
    document = json.loads(fixture("nvbench.json"))
    document["benchmarks"][0]["states"][0]["summaries"].append(
        {"tag": "nv/json/bin:nv/cold/sample_times",
         "data": [{"name": "filename", "value": recorded}]})
    return product.write(name, json.dumps(document))


SAMPLES = struct.pack("<3f", 1.5e-6, 1.75e-6, 2.75e-6)  # whose mean is the summary's 2 µs


@pytest.mark.parametrize("folder", ["run/a.json-bin", "run/first-name.json-bin"])
def test_nvbenchs_samples_are_found_beside_the_json(product, folder):
    product.write(f"{folder}/0.bin", SAMPLES)
    path = nvbench_with_samples(product, "run/a.json", "/gone/first-name.json-bin/0.bin")
    assert times(product, path)[0] == approx(1.75e-6)


def test_nvbenchs_samples_are_never_read_outside_its_folder(product):
    outside = product.write("0.bin", SAMPLES)
    for recorded in ("../0.bin", str(outside)):
        assert times(product, nvbench_with_samples(product, "run/a.json", recorded))[0] == 2e-6
    os.symlink(outside.parent, product.folder / "run/a.json-bin")
    assert times(product, product.folder / "run/a.json")[0] == 2e-6


@pytest.mark.parametrize("samples", [SAMPLES[:8], struct.pack("<3f", 5e-6, 5e-6, 5e-6)])
def test_nvbenchs_samples_that_are_cut_off_or_a_later_runs_are_not_used(product, samples):
    product.write("out.json-bin/0.bin", samples)
    path = nvbench_with_samples(product, "renamed.json", "out.json-bin/0.bin")
    comparison = product.compare(path, path)
    assert comparison["rows"][0]["before"]["value"] == 2e-6
    assert "summaries were used" in comparison["warnings"][0]


def test_go_keeps_its_metrics_context_and_failures(product):
    path = FIXTURES / "go.txt"
    assert metrics(product, path) == {
        "time": ("s", "lower", approx(2e-6)), "bytes_per_second": ("B/s", "higher", 512e6),
        "B/op": ("B", "lower", 64), "allocs/op": ("count", "lower", 2)}
    comparison = product.compare(path, path)
    assert comparison["before"]["environment"]["cpu"] == "Example 3000"
    assert comparison["rows"][0]["axes"] == {"size": 1024}
    assert comparison["rows"][-1]["verdict"] == "failed"


def test_go_matches_across_machines_but_not_across_a_sweep_of_processors(product):
    other = product.write("other", fixture("go.txt").replace("-8", "-64"))
    assert product.compare(FIXTURES / "go.txt", other)["geomean"] == 1
    sweep = product.write("a", "BenchmarkX-2 1 8 ns/op\nBenchmarkX-4 1 4 ns/op\n")
    wider = product.write("b", "BenchmarkX-2 1 8 ns/op\nBenchmarkX-8 1 2 ns/op\n")
    assert product.rows(sweep, wider)["BenchmarkX-4"]["verdict"] == "removed"


def test_go_keeps_one_name_in_two_packages_apart(product):
    path = product.write("x", "pkg: a\nBenchmarkX 1 5 ns/op\npkg: b\nBenchmarkX 1 9 ns/op\n")
    assert values(product, path) == approx({"a.BenchmarkX": 5e-9, "b.BenchmarkX": 9e-9})


def test_go_results_that_a_benchmarks_output_broke_are_joined(product):
    path = product.write("x", "goos: linux\nBenchmarkX-8 \tconnecting\nready\n  100\t 7 ns/op\n")
    assert values(product, path) == approx({"BenchmarkX-8": 7e-9})


def test_gos_own_time_is_not_pooled_with_a_custom_one(product):
    found = metrics(product, product.write("x", "BenchmarkX 1 12 ns/op 3 ms/op\n"))
    assert (found["time"][2], found["ms/op"][2]) == approx((12e-9, 3e-3))


@pytest.mark.parametrize("ending", ["BenchmarkY \tpanic: boom\n", "panic: boom\n"])
def test_a_go_run_that_panicked_does_not_pass_the_gate(product, ending):
    whole = "BenchmarkX 1 5 ns/op\nBenchmarkY 1 5 ns/op\n"
    product.write("runs/1", whole)
    product.write("runs/2", "BenchmarkX 1 5 ns/op\n" + ending)
    assert "incomplete" in product.call("bench-compare", "--gate", "runs/1", "runs", code=1).stderr


def test_a_hyperfine_command_that_failed_has_no_time(product):
    broken = re.sub(r'"exit_codes": \[\s*0', '"exit_codes": [2', fixture("hyperfine.json"),
                    count=1)
    row = product.rows(FIXTURES / "hyperfine.json", product.write("x", broken))["./copy 1024"]
    assert (row["verdict"], row["benchmark"]) == ("failed", "./copy {size}")


def test_shortened_pytest_data_gives_way_to_its_summary(product):
    document = json.loads(fixture("pytest.json"))
    document["benchmarks"][0]["stats"]["data"] = [1.9e-6, 1.8e-6, "and so on"]
    document["benchmarks"][1]["stats"]["data"] = [7.5e-6]
    path = product.write("x", json.dumps(document, sort_keys=True))
    assert times(product, path) == MICROSECONDS_2_AND_8
    assert product.compare(path, path)["before"]["commit"] == "4f2a9c1"


BAD_FILES = {
    "empty": ("", "empty"),
    "prose": ("Nothing was measured today.\nWe had 3 meetings, and lunch.\n", "no results"),
    "other JSON": ('{"hello": 1}', "no results"),
    "no times": ('{"benchmarks": [{"name": "k", "seconds": 1}]}', 'k has no number as its'),
    "spreadsheet": (b"PK\3\4" + bytes(50), "save the sheet as CSV"),
    "compressed": (lzma.compress(b"name,time_us\nk,1\n"), "xzcat"),
    "cut gzip": (gzip.compress(b"name,time_us\nk,1\n")[:-9], "gzipped, but damaged or cut off"),
    "damaged gzip": (gzip.compress(b"name,time_us\nk,1\n")[:-8] + bytes(8), "gzipped, but dam"),
    "binary": (b"name,time_us\nk,1\n\0\1\2", "line 3: this is binary"),
    "broken JSON": (fixture("gbench.json").replace('": 5000', '" 5000', 1), "line 4: .*not valid"),
    "cut JSON": (fixture("gbench.json")[:400], "line 5: .*cut off"),
    "JSON cut after a row": (fixture("gbench.json").rpartition("]")[0], "cut off"),
    "cut NVBench": (fixture("nvbench.json")[:600], "cut off"),
    "cut CSV": (fixture("gbench.csv").partition(",0.95")[0], "line 6: .*cut off"),
    "cut console": (fixture("gbench.txt").partition("1.00 us")[0], "line 8: .*cut off"),
    "cut Go": (fixture("go.txt").partition("2000 ns")[0] + "20", "line 6: .*cut off"),
    "cut table": ("name,size,time_us\nk,1,2\nk,2", "line 3: .*cut off"),
    "cut UTF-16": (fixture("long.csv").encode("utf-16")[:-1], "cut off"),
    "open quote": ('name,time_us\nk,1\n"k,2\nk,3\n', "line 3: a quote"),
    "two documents": (fixture("gbench.json") * 2, "second JSON document"),
    "unknown time unit": (fixture("gbench.json").replace('"us"', '"weeks"'), "'weeks'"),
    "deep": ('{"benchmarks": [' + "[" * 100000, "limit of 64 levels"),
    "long line": ("goos: linux\n" + "x" * 2**21, "line 2: .*limit of 1 MiB"),
    "long name": (f"name,time_us\n{'k' * 20000},1\n", "limit of 16384 bytes"),
    "many metrics": ("BenchmarkX 1" + "".join(f" 1 m{i}/op" for i in range(1001)) + "\n",
                     "more metrics than the limit"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(product, kind):
    content, cause = BAD_FILES[kind]
    good = gbench(product, "good.json", repetitions("k", 1))
    message = product.refuses("bench-compare", good, product.write("bad.dat", content))
    assert re.search(f"bad.dat: .*{cause}", message), message
