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


def test_one_quick_call_on_a_busy_machine_is_not_skipped_work(product):
    product.call("bench-run", HABITS, "--device", "host", "--variants", "honest,disturbed",
                 "--rounds", 10, "--axis", "case=" + ",".join(map(str, range(1, 13))))
    rows = product.compare("honest", "disturbed")["rows"]
    assert [row["verdict"] == "failed" for row in rows] == [False] * 12


def test_the_inputs_step_finds_the_case_state_as_prepare_left_it(product):
    row, messages = measure(product, "remembered", "inputs=counted", code=1)
    assert "stay the same when its inputs change" in " ".join(row["notes"])
    assert "one set of inputs" not in messages


def test_inputs_that_never_vary_fail_nobody(product):
    row, _ = measure(product, "packed", "inputs=fixed")
    assert row["evidence"] == "paired" and "prepares_input" not in row["note_kinds"]
    assert "fixed_inputs" in row["note_kinds"]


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


def two_variants(product, steps, declarations="", buffers=None, code=0):
    """Measures the step `one` against `two`. The buffers are by default 64 bytes each."""
    buffers = buffers or """bench_buffer(c, "in", BENCH_U8, 64, BENCH_INPUT);
                            bench_buffer(c, "out", BENCH_U8, 64, BENCH_OUTPUT);"""
    product.write("k.c", f"""
        #include <bench.h>
        #include <stdlib.h>
        #include <string.h>
        #define IN ((uint8_t *)bench_data(c, "in"))
        #define OUT ((uint8_t *)bench_data(c, "out"))
        static void copy(BenchCase *c) {{ memcpy(OUT, IN, 64); }}
        {steps}
        static void prepare(BenchCase *c) {{ {buffers} }}
        BENCH_MODULE(module)
        {{
            Bench *bench = bench_add(module, "k", prepare);
            BenchVariant *a = bench_variant(bench, "one", BENCH_HOST, one);
            BenchVariant *b = bench_variant(bench, "two", BENCH_HOST, two);
            {declarations}
        }}""")
    done = product.call("bench-run", "k.c", *QUICK, code=code)
    (row,) = product.compare("before", "after")["rows"]
    return row, done.stderr


BOTH_COPY = "\n#define one copy\n#define two copy\n"
BOTH_SET_UP = """bench_reference(bench, copy);
                 bench_variant_set_up(a, set_up, tear_down);
                 bench_variant_set_up(b, set_up, tear_down);"""


def test_memory_that_the_inputs_step_has_moved_is_not_freed_twice(product):
    row, messages = two_variants(product, BOTH_COPY + """
        static void **kept(BenchCase *c) { return bench_case_state(c, sizeof(void *)); }
        static void inputs(BenchCase *c)
        {
            void *larger = malloc(1000);
            free(*kept(c));
            *kept(c) = larger;
        }""", "bench_inputs(bench, inputs);", """*kept(c) = malloc(8);
        bench_buffer(c, "in", BENCH_U8, 64, BENCH_INPUT);
        bench_buffer(c, "out", BENCH_U8, 64, BENCH_OUTPUT);""")
    assert "no_fresh_inputs" not in row["note_kinds"] and "one set of inputs" not in messages


SHARED_COPY = """
    static uint8_t prepared[64];
    static int users, set_ups;
    static void one(BenchCase *c) { memcpy(OUT, prepared, 64); }
    #define two one
    static void tear_down(BenchCase *c) { (void)c; users--; }
    static void set_up(BenchCase *c)
    {
        const uint8_t *in = IN;
        set_ups++;
        users++;
        %s
    }"""


@pytest.mark.parametrize("set_up, kind", [
    ("if (users == 1) memcpy(prepared, in, 64);", "prepares_input"),
    ("if (set_ups == 1) memcpy(prepared, in, 64);", "no_fresh_inputs"),
    ('memcpy(prepared, in, 64); if (set_ups > 2) bench_fail(c, "it exists");', "no_fresh_inputs")])
def test_a_set_up_that_is_shared_or_works_only_once_keeps_working(product, set_up, kind):
    row, _ = two_variants(product, SHARED_COPY % set_up, BOTH_SET_UP)
    assert row["evidence"] == "paired" and kind in row["note_kinds"]


def test_a_result_describes_the_timed_inputs(product):
    row, _ = two_variants(product, BOTH_COPY + """
        static void check(BenchCase *c)
        {
            bench_attribute(c, "inputs", bench_inputs_are_timed(c) ? "timed" : "fresh");
        }""", "bench_check(bench, check);")
    assert row["after"]["attributes"]["inputs"] == "timed"


def test_a_variant_may_not_ask_whether_it_is_being_timed(product):
    row, _ = two_variants(product, """
        #define one copy
        static void two(BenchCase *c) { copy(c); bench_inputs_are_timed(c); }""", code=1)
    assert "bench_inputs_are_timed" in note(row, "failed")


def test_a_sum_that_comes_out_near_zero_on_fresh_inputs_passes(product):
    row, _ = two_variants(
        product, """
        static void inputs(BenchCase *c)
        {
            *(float *)bench_data(c, "x") = bench_inputs_are_timed(c) ? 100 : 0.001F;
        }
        static void one(BenchCase *c) { memcpy(bench_data(c, "y"), bench_data(c, "x"), 4); }
        static void two(BenchCase *c) { one(c); *(float *)bench_data(c, "y") += 0.001F; }""",
        "bench_inputs(bench, inputs); bench_reference(bench, one);",
        """bench_buffer(c, "x", BENCH_F32, 1, BENCH_INPUT);
           bench_buffer(c, "y", BENCH_F32, 1, BENCH_OUTPUT);""")
    assert row["evidence"] == "paired" and "no_fresh_inputs" not in row["note_kinds"]


def test_a_right_output_that_looks_like_poison_excuses_no_shortcut(product):
    row, _ = two_variants(
        product, """
        static void inputs(BenchCase *c) { IN[0] = 1; IN[5] = BENCH_POISON; }
        #define one copy
        static void two(BenchCase *c) { if (OUT[0] == BENCH_POISON) copy(c); }""",
        "bench_inputs(bench, inputs);", code=1)
    assert "only if its outputs are poisoned" in note(row, "wrong_output")


def test_an_overrun_in_the_timed_calls_alone_is_laid_at_the_right_door(product):
    row, _ = two_variants(
        product, """
        static void inputs(BenchCase *c) { IN[0] = 1; }
        #define one copy
        static void two(BenchCase *c) { if (OUT[0] == 1) OUT[64] = 0; copy(c); }""",
        "bench_inputs(bench, inputs);", code=1)
    assert "past the end of out, to out[64]" in note(row, "wrong_output")
    assert row["before"]["samples"] == 8
