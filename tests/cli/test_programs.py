"""Existing Google Benchmark and NVBench programs, launched in turn."""
import subprocess
from pathlib import Path

import pytest

from product import ROOT, note

SOURCE = """
#include <benchmark/benchmark.h>
static void BM_fixed(benchmark::State &state)
{
    for (auto _ : state)
        state.SetIterationTime(SECONDS * state.range(0));
}
BENCHMARK(BM_fixed)->Arg(1)->Arg(2)->UseManualTime()->Iterations(3);
BENCHMARK_MAIN();
"""


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name, seconds in ("old", 1e-3), ("new", 2e-3):
        subprocess.run(["g++", f"-DSECONDS={seconds}", "-x", "c++", "-", "-lbenchmark", "-pthread",
                        "-o", folder / name], input=SOURCE, text=True, check=True)
    return f"before={folder}/old", f"after={folder}/new"


def script(product, name, body):
    product.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return f"./{name}"


def test_google_benchmark_programs_give_launches(product, sides):
    product.call("bench-run", *sides, "--gate", "--", "--benchmark_filter=/2/", code=1)
    (row,) = product.compare("before", "after")["rows"]
    assert (row["evidence"], row["after"]["launches"]) == ("launches", 5)
    assert (row["before"]["value"], row["ratio"]) == pytest.approx((2e-3, 2))
    assert not list(product.temporary.iterdir())


def test_nvbench_programs_take_turns(product):
    results = ROOT / "tests/fixtures/nvbench.json"
    for name in "a", "b":
        script(product, name, f"""[ "$1" = --help ] && exec echo "--json <file>, --jsonbin <file>"
            [ "$1 $3" = "--jsonbin --devices" ] && printf {name} >> order &&
            cp '{results}' "$2" """)
    product.call("bench-run", "before=./a", "after=./b", "--processes", 3, "--", "--devices", 0)
    assert (product.folder / "order").read_text() == "abbaab"
    assert product.compare("before", "after")["rows"][0]["before"]["launches"] == 3


def test_a_programs_complaint_is_shown(product, sides):
    assert "--bogus" in product.refuses("bench-run", *sides, "--", "--bogus")
    assert "away" in product.refuses("bench-run", *sides, "--", "--benchmark_out=x")
    assert "no results" in product.refuses("bench-run", *sides, "--", "--benchmark_filter=none")


def test_what_does_not_apply_to_a_program_is_refused(product, sides):
    assert "flags after --" in product.refuses("bench-run", *sides, "--axis", "n=1")
    other = script(product, "other", "echo hello")
    assert "not a Google Benchmark" in product.refuses("bench-run", sides[0], f"after={other}")


@pytest.mark.parametrize("fault, words", [("kill -SEGV $$", "signal 11"),
                                          ("sleep 600 & echo $! > grandchild; wait", "--timeout")])
def test_a_program_that_dies_or_hangs_fails_its_cases(product, sides, fault, words):
    bad = script(product, "bad", f"""[ "$1" = --help ] && exec echo "--benchmark_out=FILE"
        {fault}""")
    product.call("bench-run", sides[0], f"after={bad}", "--timeout", 3, code=1)
    rows = product.compare("before", "after")["rows"]
    assert [(row["verdict"], row["before"]["launches"]) for row in rows] == [("failed", 5)] * 2
    assert words in note(rows[0], "failed")
    for noted in product.folder.glob("grandchild"):
        status = Path("/proc", noted.read_text().strip(), "status")
        assert not status.exists() or "zombie" in status.read_text()
