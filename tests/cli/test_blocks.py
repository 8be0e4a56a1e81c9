"""Graphs and streams, on a pretended GPU with four streams, whose kernels take known times.

`lean` takes 10 µs and `fat` 30. A launch on a stream adds 1 µs, and a graph's node nothing."""
import math

import pytest
from pytest import approx
from scipy import stats

from product import note
from stand_ins import PRETEND_GPU, with_pretend_gpu


@pytest.fixture
def gpu(product):
    return with_pretend_gpu(product)


def measure(gpu, variant, *args, code=0):
    done = gpu.call("bench-run", PRETEND_GPU, "--rounds", 40, "--variants", f"lean,{variant}",
                    *args, code=code)
    (row,) = gpu.compare("lean", variant)["rows"]
    return row, done


def method(row):
    """The timer, the streams and the after side's microseconds."""
    before, after = row["before"], row["after"]
    assert before["timer"] == after["timer"]
    return after["timer"], int(after["attributes"].get("streams", 1)), round(1e6 * after["value"])


def test_short_paired_calls_are_timed_as_graphs_and_the_table_says_so(gpu):
    row, done = measure(gpu, "fat")
    assert method(row) == ("graph", 4, 30) and row["ratio"] == approx(3)
    assert "graph timer" in done.stdout
    (enqueue,) = gpu.compare("--metric", "enqueue", "lean", "fat")["rows"]
    assert enqueue["after"]["samples"] == 40


def test_unless_the_rounds_are_given_only_the_first_time_the_launches_too(gpu):
    gpu.call("bench-run", PRETEND_GPU, "--variants", "lean,fat", "--max-time", 60)
    row, enqueue = gpu.compare("--metric", "time,enqueue", "lean", "fat")["rows"]
    assert method(row) == ("graph", 4, 30) and row["after"]["samples"] >= 16
    assert (enqueue["evidence"], enqueue["after"]["samples"]) == ("paired", 8)


@pytest.mark.parametrize("variant, flags, expected", [
    ("fat", ("--timing", "event"), ("event", 4, 31)),
    ("home-stream", (), ("graph", 4, 30)),
    ("home-stream", ("--timing", "event"), ("event", 1, 31)),
    ("default-stream", (), ("event", 1, 11)),
    ("uncapturable", (), ("event", 4, 31)),
    ("touchy", (), ("event", 4, 31)),
])
def test_each_variant_gets_the_best_method_that_it_can_bear(gpu, variant, flags, expected):
    row, _ = measure(gpu, variant, *flags)
    assert method(row) == expected
    assert "not_captured" not in row["note_kinds"]


@pytest.mark.parametrize("variant, calls_a_round", [("long-too", 2), ("cached", 4)])
def test_the_untimed_call_is_made_only_where_it_matters(gpu, variant, calls_a_round):
    gpu.call("bench-run", PRETEND_GPU, "--rounds", 101, "--variants", f"long,{variant}")
    (row,) = gpu.compare("long", variant)["rows"]
    assert row["after"]["quartiles"] == approx([501e-6] * 2)
    (calls,) = gpu.compare("--metric", "calls_so_far", "long", variant)["rows"]
    low, high = calls["after"]["quartiles"]
    assert (high - low) / 50 == approx(calls_a_round, abs=0.1)


def test_a_crash_in_a_capture_is_told_and_is_no_failure(gpu):
    row, done = measure(gpu, "touchy")
    assert "scale is not timed as a graph" in done.stderr and "signal 6" in done.stderr
    assert (row["verdict"], row["evidence"]) == ("regressed", "paired")


@pytest.mark.parametrize("variant", ["default-stream", "uncapturable"])
def test_a_graph_that_was_asked_for_in_vain_leaves_a_note(gpu, variant):
    row, _ = measure(gpu, variant, "--timing", "graph")
    assert row["after"]["timer"] == "event" and "not_captured" in row["note_kinds"]


def test_a_fork_that_is_never_joined_fails(gpu):
    row, _ = measure(gpu, "unjoined", code=1)
    assert "not on bench_stream" in note(row, "failed")


@pytest.mark.parametrize("timer", ["event", "host-duration"])
def test_a_slow_wait_after_a_long_call_is_not_taken_for_work_on_another_stream(gpu, timer):
    row, _ = measure(gpu, "very-long", "--timing", timer, "--rounds", 4)
    assert row["verdict"] == "regressed"


def test_a_twentieth_of_a_long_call_on_another_stream_fails(gpu):
    row, _ = measure(gpu, "tail-astray", code=1)
    assert "not on bench_stream" in note(row, "failed")


def test_a_run_by_itself_gets_graphs_only_on_request(gpu):
    for label, flags in ("old", ()), ("new", ("--timing", "graph")):
        gpu.call("bench-run", PRETEND_GPU, "--variants", "lean", "--label", label, "--rounds", 8,
                 *flags)
    (row,) = gpu.compare("old", "new")["rows"]
    assert (row["before"]["value"], row["after"]["value"]) == approx((11e-6, 10e-6))
    assert (row["verdict"], row["ratio"]) == ("inconclusive", None)
    assert "(event and graph)" in note(row, "timers_differ")


def test_the_interval_is_taken_over_the_streams_however_many_rounds_there_are(gpu):
    logs = [math.log(microseconds / 11) for microseconds in (10.7, 10.9, 11.1, 11.3)]
    row, _ = measure(gpu, "choosy", "--rounds", 400, "--timing", "event")
    low, high = map(math.log, row["interval"])
    of_streams = stats.sem(logs) * stats.t.isf(0.025, 3)
    assert of_streams < (high - low) / 2 < 1.1 * of_streams  # it allows for processes too
    assert row["verdict"] == "inconclusive"


def test_the_host_has_no_graphs(product):
    message = product.refuses("bench-run", "--device", "host", "--timing", "graph")
    assert "the device is the host" in message
