"""The checks that follow the timing, where they do not depend on the device."""
import pytest

from device_cases import HABITS
from kernels import QUICK
from product import note


def measure(product, variant, *options, code=0):
    flags = [word for option in options for word in ("--option", option)]
    done = product.call("bench-run", HABITS, *QUICK, "--variants", f"honest,{variant}", *flags,
                        code=code)
    (row,) = product.compare("honest", variant)["rows"]
    return row, done.stderr


def test_a_result_that_is_kept_until_the_input_changes_fails(product):
    row, _ = measure(product, "memoised", code=1)
    assert "on new inputs" in note(row, "failed")


def test_the_inputs_step_finds_the_case_state_as_prepare_left_it(product):
    row, messages = measure(product, "remembered", "inputs=counted", code=1)
    assert "stay the same when its inputs change" in " ".join(row["notes"])
    assert "one set of inputs" not in messages


def test_inputs_that_never_vary_fail_nobody(product):
    row, _ = measure(product, "packed", "inputs=fixed")
    assert row["evidence"] == "paired" and "prepares_input" not in row["note_kinds"]


def test_an_inputs_step_that_cannot_run_twice_keeps_working_with_a_note(product):
    row, messages = measure(product, "also-honest", "inputs=once")
    assert row["evidence"] == "paired" and "no_fresh_inputs" in row["note_kinds"]
    assert "is checked on one set of inputs only" in messages


def test_a_larger_error_is_warned_of_and_kept_through_export(product):
    measure(product, "inexact")
    for label in "honest", "inexact":
        product.write(f"{label}.csv", product.call("bench-db", "export", label).stdout)
    for sides in ("honest", "inexact"), ("honest.csv", "inexact.csv"):
        comparison = product.compare(*sides)
        assert comparison["rows"][0]["after"]["error"]["max_rel"] == pytest.approx(0.03, abs=1e-6)
        assert any("off by up to 3%" in warning for warning in comparison["warnings"])
    comment = product.call("bench-compare", "honest", "inexact", "--format", "markdown").stdout
    assert "off by up to 3%" in comment
    assert not any("off by" in each for each in product.compare("inexact", "honest")["warnings"])
