"""Sides in processes of their own: by --separate, or because one changes a shared setting."""
import subprocess

import pytest

from device_cases import FAULTS, HABITS
from kernels import QUICK, kernel, side_values
from product import note
from stored import query


def measure(product, *variants, flags=("--separate",), code=0):
    done = product.call("bench-run", HABITS, *QUICK, "--variants", ",".join(variants),
                        "--processes", 2, *flags, code=code)
    return product.compare(*variants)["rows"], done.stderr


def turns(product):
    """The label of each process that has samples, in their order. A shared one has two."""
    sql = "SELECT group_concat(DISTINCT label) FROM samples GROUP BY launch ORDER BY launch"
    return [labels for labels, in query(product, sql)]


def test_separate_sides_take_turns_in_alternating_order(product):
    (row,), _ = measure(product, "honest", "also-honest")
    assert turns(product) == ["honest", "also-honest", "also-honest", "honest"]
    assert row["evidence"] == "launches" and "measured_apart" not in row["note_kinds"]


def test_separate_builds_get_five_processes_each(product):
    product.write("a.c", kernel(1))
    product.write("b.c", kernel(2))
    product.call("bench-run", *QUICK, "--separate", "before=a.c", "after=b.c")
    assert side_values(product) == (1, 2)
    assert sorted(turns(product)) == ["after"] * 5 + ["before"] * 5


def test_separate_sides_are_still_held_against_each_other(product):
    product.call("bench-run", FAULTS, *QUICK, "--separate", "--variants", "good,wrong",
                 "--axis", "n=2", "--option", "oracle=none", "--processes", 1, code=1)
    (row,) = product.compare("good", "wrong")["rows"]
    assert "but the first side has" in note(row, "wrong_output")


@pytest.mark.parametrize("oracle", ["reference", "check", "none"])
def test_fresh_inputs_tell_cheats_from_honest_work_across_processes(product, oracle):
    flags = "--separate", "--option", f"oracle={oracle}"
    (row,), _ = measure(product, "honest", "remembered", flags=flags, code=1)
    assert "stay the same when its inputs change" in " ".join(row["notes"])
    for variants in ("honest", "packed"), ("packed", "honest"):
        (row,), _ = measure(product, *variants, flags=flags)
        assert "prepares_input" in row["note_kinds"] and "unchecked" not in row["note_kinds"]


def test_a_side_that_changes_a_setting_parts_the_sides_for_the_rest_of_the_run(product):
    rows, messages = measure(product, "honest", "rounding-up", flags=("--axis", "case=1,2"))
    assert messages.count("rounding-up changes the rounding") == 1
    assert sorted(set(turns(product))) == ["honest", "rounding-up"]
    for row in rows:
        assert row["evidence"] == "launches" and "rounding" in note(row, "measured_apart")
    assert note(rows[0], "changes_setting").startswith("after: ")


def test_a_module_that_flushes_subnormals_as_it_loads_is_not_paired(product):
    """GCC 13 no longer links this in unasked."""
    startup = subprocess.check_output(["cc", "-print-file-name=crtfastmath.o"], text=True).strip()
    product.write("k.c", kernel())
    done = product.call("bench-run", *QUICK, "--processes", 1, "before=k.c", "after=k.c",
                        "--cflags", f"after:{startup}")
    assert "-ffast-math" in done.stderr and turns(product) == ["before", "after"]


def test_a_side_that_forces_another_timer_is_still_judged(product):
    product.write("a.c", kernel(spin_us=100))
    product.write("b.c", kernel(spin_us=3000, prepare="bench_sync(c, BENCH_SYNC_STREAM);"))
    product.call("bench-run", *QUICK, "--separate", "before=a.c", "after=b.c")
    (row,) = product.compare("before", "after")["rows"]
    assert "timers_differ" in row["note_kinds"] and row["ratio"] > 1
