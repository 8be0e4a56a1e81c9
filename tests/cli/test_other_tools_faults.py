"""Wrong answers that other comparison tools give, and that this one must not."""
import math
import re

import pytest
from pytest import approx

from product import CHANGED
from result_files import FIXTURES, fixture, gbench, repetitions

STEADY = repetitions("steady", 100)


def compare(product, before, after, *flags):
    return product.compare(gbench(product, "a.json", *before), gbench(product, "b.json", *after),
                           *flags)


def verdicts(comparison):
    return {row["name"]: row["verdict"] for row in comparison["rows"] if row["name"] != "steady"}


def test_a_row_whose_unit_changed_is_kept(product):
    (row,) = compare(product, [repetitions("k", 2e5, "ns")], [repetitions("k", 0.5, "ms")])["rows"]
    assert (row["ratio"], row["verdict"]) == (approx(2.5), "regressed")


@pytest.mark.parametrize("fields, verdict", [
    ({"error_occurred": True, "error_message": "no memory"}, "failed"),
    ({"skipped": True, "skip_message": "no memory"}, "skipped")])
def test_a_failed_or_skipped_case_is_not_faster(product, fields, verdict):
    (row,) = compare(product, [repetitions("k", 5)], [repetitions("k", 0, **fields)])["rows"]
    assert (row["verdict"], row["ratio"]) == (verdict, None) and "no memory" in row["notes"][0]
    product.call("bench-compare", "--gate", "a.json", "b.json", code=1)


def test_added_and_removed_rows_leave_the_geomean_alone(product):
    comparison = compare(product, [STEADY, repetitions("k", 1), repetitions("gone", 9000)],
                         [repetitions("new", 0.01), repetitions("k", 4), STEADY])
    assert comparison["geomean"] == approx(2)
    assert verdicts(comparison) == {"k": "regressed", "gone": "removed", "new": "added"}


@pytest.mark.parametrize("baseline", [0, math.nan, math.inf])
def test_a_baseline_that_is_no_measurement_gives_no_ratio(product, baseline):
    comparison = compare(product, [repetitions("k", baseline), STEADY], [repetitions("k", 5),
                                                                         STEADY])
    assert comparison["rows"][0]["ratio"] is None and comparison["geomean"] == 1
    assert verdicts(comparison)["k"] not in CHANGED


@pytest.mark.parametrize("suffix", ["/manual_time", "/real_time", "/repeats:9/process_time"])
def test_a_timers_suffix_on_one_side_still_matches(product, suffix):
    comparison = compare(product, [repetitions("k/8/threads:2", 50)],
                         [repetitions(f"k/8{suffix}/threads:2", 100)])
    assert [row["ratio"] for row in comparison["rows"]] == [approx(2)]
    assert ("timing method" in str(comparison["warnings"])) == (suffix == "/manual_time")


@pytest.mark.parametrize("marked", [True, False])
def test_aggregates_on_one_side_meet_repetitions_on_the_other(product, marked):
    aggregates = [{"name": f"k_{name}", "iterations": 9, "real_time": time, "time_unit": "us",
                   **({"run_name": "k", "run_type": "aggregate", "aggregate_name": name,
                       "repetitions": 9} if marked else {})}
                  for name, time in {"mean": 151, "median": 150, "stddev": 1, "cv": 0.007}.items()]
    (row,) = compare(product, [repetitions("k", 100)], [aggregates])["rows"]
    assert (row["ratio"], row["evidence"], row["verdict"]) == (approx(1.5), "summary", "regressed")


def test_two_families_with_one_name_stay_apart_in_any_order(product):
    small, large = repetitions("k/8", 1, family_index=0), repetitions("k/8", 500, family_index=3)
    rows = compare(product, [small, large], [large[:4], small, large[4:]])["rows"]
    assert {row["name"]: (row["before"]["value"], row["ratio"]) for row in rows} == \
        {"k/8": approx((1e-6, 1)), "k#2/8": approx((500e-6, 1))}


def test_a_subset_is_compared_with_the_same_cases_of_a_full_sweep(product):
    sweep = [repetitions(f"k/{size}", size, family_index=4) for size in (1, 2, 4)]
    comparison = compare(product, sweep, [repetitions("k/4", 8, family_index=0)])
    assert verdicts(comparison) == {"k/1": "removed", "k/2": "removed", "k/4": "regressed"}
    assert comparison["geomean"] == approx(2)


def test_another_gpu_index_on_one_side_still_matches(product):
    moved = product.write("b.csv", fixture("nvbench.csv").replace("copy,0,", "copy,3,"))
    rows = product.compare(FIXTURES / "nvbench.json", moved)["rows"]
    assert [row["ratio"] for row in rows] == [approx(1), approx(1), None]


@pytest.mark.parametrize("unit", ["GB/s", "TFLOPS", "images/s", "tokens per second"])
def test_more_throughput_is_an_improvement(product, unit):
    path = product.write("t.csv", f"name,before ({unit}),after ({unit})\nk,100,200\n")
    assert product.rows(path)["k"]["verdict"] == "improved"


def test_a_small_time_keeps_its_digits(product):
    files = [gbench(product, f"{time}.json", repetitions("k", time, "ms")) for time in (0.31, 0.44)]
    assert re.search(r"310 µs +440 µs", product.call("bench-compare", *files).stdout)
