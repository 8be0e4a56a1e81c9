"""Two traced programs compared, as wholes and by shape, range and class. Times are nanoseconds."""
import json
import subprocess
import sys

import pytest
from pytest import approx

from product import note
from recorded import RELEASES
from stand_ins import TRACED_PROGRAM
from stored import restore
from traces import is_complete


def trace_both(product, before, after, *flags):
    for label, steps in ("before", before), ("after", after):
        product.call("bench-trace", "--label", label, *flags, "--", TRACED_PROGRAM, "start",
                     *steps.split())


def rows(product, *flags):
    return product.rows("before", "after", *flags)


def verdicts(product, *flags):
    return {name: row["verdict"] for name, row in rows(product, *flags).items()}


def gate(product, *flags):
    return product.compare("before", "after", *flags)["gate"]["reasons"]


def comment(product, *flags):
    return product.call("bench-compare", "before", "after", "--format", "markdown",
                        *flags).stdout.splitlines()


STEPS = "repeat 40 [ push step kernel a 2 50000 kernel b 1 100000 pop ] sync"
TUNING = "block 32 kernel a 300 90000 block 256 sync host 500000000"


def test_a_longer_warm_up_is_no_regression_with_a_window(fake):
    for marks, flags in ("profiler-start", []), ("", ["--range", "step"]):
        trace_both(fake, f"{marks} {STEPS}", f"{TUNING} {marks} {STEPS}", "--processes", 2, *flags)
        assert set(verdicts(fake).values()) == {"same"} and gate(fake) == []
        assert "leaves out 0 calls before and 300 after" in comment(fake)[2]


def test_without_a_window_it_names_the_flag_and_leaves_the_clock_unjudged(fake):
    trace_both(fake, f"kernel a 1 50000 {STEPS}", f"kernel a 1 50000 host 500000000 {STEPS}")
    comparison = fake.compare("before", "after")
    assert comparison["rows"][0]["elapsed"]["verdict"] == "inconclusive" and gate(fake) == []
    assert "first 0.5001 s of after are unlike" in comparison["warnings"][0]
    assert "--skip 0.5001," in comparison["warnings"][0]


def test_warm_ups_on_both_sides_excuse_no_slower_steps(fake):
    start = "kernel a 1 50000 host {} "
    slower = STEPS.replace("pop", "sync host 3000000 pop")
    trace_both(fake, start.format(500000000) + STEPS, start.format(500000000) + slower,
               "--processes", 2)
    assert gate(fake) == ["1 slower in elapsed or busy time"]
    trace_both(fake, start.format(500000000) + STEPS, start.format(900000000) + STEPS,
               "--processes", 2)
    assert gate(fake) == []


def test_an_occurrence_that_tunes_itself_is_no_verdict_on_its_range(fake):
    trace_both(fake, STEPS, f"push step {TUNING} pop {STEPS}")
    assert verdicts(fake, "--group", "range")["step"] == "inconclusive"


@pytest.mark.parametrize("group", ["kernel", "class"])
def test_after_skip_sums_are_compared_step_for_step(fake, group):
    trace_both(fake, STEPS, f"kernel load 1 4000000 {STEPS}", "--skip", "4ms")
    total = rows(fake, "--group", group)["total"]
    assert (total["ratio"], total["elapsed"]["ratio"]) == approx((1, 1))
    assert gate(fake, "--group", group) == gate(fake, "--metric", "total_time") == []
    assert "--skip leaves after 2× as many steps" in " ".join(comment(fake))
    trace_both(fake, STEPS, "kernel load 1 4000000 " + STEPS.replace("pop", "kernel c 1 90000 pop"),
               "--skip", "4ms")
    assert rows(fake, "--group", group)["total"]["ratio"] == approx(1.45)


def test_more_calls_than_skip_explains_are_a_regression(fake):
    trace_both(fake, STEPS, f"{STEPS} {STEPS}", "--skip", "0.2ms")
    assert rows(fake)["total"]["verdict"] == "regressed"


def test_windows_that_differ_are_warned_of(fake):
    trace_both(fake, STEPS, f"profiler-start {STEPS}")
    assert fake.compare("before", "after")["warnings"] == [
        "the window differs: before has all its work, and after has the work between "
        "cudaProfilerStart and Stop"]


EAGER = "profiler-start repeat 20 [ push step repeat 50 [ host 20000 kernel k 1 2000 ] sync pop ]"
GRAPH = "profiler-start repeat 20 [ push step graph [ kernel k 50 2000 ] sync pop ]"


def test_a_graph_is_faster_on_the_clock_and_the_reports_lead_with_that(fake):
    trace_both(fake, EAGER, GRAPH, "--processes", 2)
    step = rows(fake, "--group", "range")["step"]
    assert (step["verdict"], step["elapsed"]["verdict"]) == ("same", "improved")
    assert (step["elapsed"]["before"], step["elapsed"]["after"]) == approx((1002e-6, 100e-6))
    assert step["idle_share"] == approx({"before": 902 / 1002, "after": 0})
    assert comment(fake)[:3] == [
        "## Elapsed time 10.0× faster, GPU busy time the same; rows: 2 same",
        "Elapsed 20.0 ms → 2.00 ms, GPU busy 2.00 ms → 2.00 ms, idle 90% → 0%.<br>",
        "The largest part of the change: -18.0 ms from idle time.<br>"]
    table = fake.call("bench-compare", "before", "after", "--group", "range", "--out", "r").stdout
    assert "10.0× faster  90% → 0%" in table and "geometric" not in table
    assert "-18.0 ms from idle time" in (fake.folder / "r/report.html").read_text()


def test_a_program_that_only_waits_longer_stops_the_gate(fake):
    trace_both(fake, GRAPH, EAGER)
    assert gate(fake) == ["1 slower in elapsed or busy time"]
    assert gate(fake, "--group", "range") == ["2 slower in elapsed or busy time"]


def test_one_process_says_little_of_time_that_goes_at_the_hosts_pace(fake):
    trace_both(fake, EAGER, EAGER.replace("20000", "26000"))
    assert rows(fake)["total"]["elapsed"]["verdict"] == "inconclusive" and gate(fake) == []


ONE_STREAM = "repeat 30 [ push step kernel a 1 50000 kernel b 1 50000 pop ]"
TWO_STREAMS = ("repeat 30 [ push step stream 7 kernel a 1 {0} stream 9 back {0} kernel b 1 {0} "
               "pop ]")


@pytest.mark.parametrize("group", ["kernel", "shape", "range", "class"])
def test_kernels_that_are_slower_only_by_overlap_pass_the_gate(fake, group):
    trace_both(fake, ONE_STREAM, TWO_STREAMS.format(100000))
    assert gate(fake, "--group", group) == []
    for row in rows(fake, "--group", group).values():
        assert (row["verdict"], row["ratio"]) == ("changed", approx(2))
        assert "overlaps" in row["note_kinds"]
    assert fake.call("bench-compare", "before", "after", "--gate").stderr == ""


def test_overlap_excuses_no_real_cost(fake):
    trace_both(fake, ONE_STREAM, TWO_STREAMS.format(150000))
    assert gate(fake) == ["1 slower in elapsed or busy time"]
    assert fake.compare("before", "after")["contributions"] == [
        {"source": "overlap", "name": None, "seconds": approx(1.5e-3)}]
    assert gate(fake, "--filter", "^a$") == ["1 slower"]
    trace_both(fake, TWO_STREAMS.format(100000), TWO_STREAMS.format(150000))
    assert set(verdicts(fake).values()) == {"regressed"}


def sweep(kernel, grids, durations):
    return " ".join(f"grid {grid} kernel {kernel} 20 {duration}"
                    for grid, duration in zip(grids, durations))


SIZES = [20000, 40000, 80000, 160000, 2000000, 16000000]
RETUNED = [30000, 60000, 120000, 240000, 2000000, 16000000]
GRIDS = [1, 2, 4, 8, 16, 32]


@pytest.mark.parametrize("kernel, grids", [
    ("_Z5sgemmILi128EEvv", GRIDS), ("_Z5sgemmILi64EEvv", [2 * grid for grid in GRIDS])],
    ids=["same grids", "other tiles"])
def test_slower_shapes_stop_the_gate_though_the_mean_hides_them(fake, kernel, grids):
    trace_both(fake, sweep("_Z5sgemmILi128EEvv", GRIDS, SIZES), sweep(kernel, grids, RETUNED))
    assert "regressed" not in verdicts(fake).values()
    assert gate(fake) == ["1 slower in some shapes"]
    assert "4 shapes slower" in comment(fake)[0] and "1.50× slower" in comment(fake)[2]
    assert gate(fake, "--threshold", "sgemm=60%") == gate(fake, "--filter", "total") == []
    by_shape = fake.compare("before", "after", "--group", "shape")
    assert [(row["axes"].get("grid"), row["ratio"]) for row in by_shape["rows"][1:]] == [
        (f"{grid}x2", approx(new / old)) for grid, old, new in zip(GRIDS, SIZES, RETUNED)]
    assert [(each["benchmark"], each["axis"]) for each in by_shape["sweeps"]] == [
        ("sgemm<128>", "grid")]


def test_a_sweep_that_has_moved_on_is_matched_by_its_grids(fake):
    trace_both(fake, sweep("k", GRIDS[:3], SIZES), sweep("k", GRIDS[1:4], SIZES[1:]))
    assert [row["ratio"] or row["verdict"] for row in rows(fake, "--group", "shape").values()
            ][1:] == ["removed", 1, 1, "added"]


def test_other_grids_alone_are_matched_in_order_if_their_times_agree(fake):
    trace_both(fake, sweep("k", GRIDS[:3], SIZES), sweep("k", GRIDS[1:4], SIZES))
    assert [row["ratio"] for row in rows(fake, "--group", "shape").values()] == [1] * 4


def test_renumbered_kernels_keep_their_partners(fake):
    def model(*kernels):
        return " ".join(f"grid {grid} kernel triton_poi_fused_{name} 20 {duration}"
                        for name, grid, duration in kernels)

    trace_both(fake, model(("add_0", 8, 10000), ("add_1", 64, 18600), ("mul_2", 8, 9000)),
               model(("add_0", 99, 30000), ("add_1", 8, 10000), ("add_2", 64, 18600),
                     ("mul_3", 16, 9000)))
    found = {name.removeprefix("triton_poi_fused_"): row for name, row in rows(fake).items()}
    assert {name: row["ratio"] or row["verdict"] for name, row in found.items() if name != "total"
            } == {"add_0": 1, "add_1": 1, "mul_2": 1, "add_0 (new)": "added"}
    assert note(found["add_1"], "renamed").endswith("add_2")


def test_a_kernel_named_diffusion_is_not_taken_for_a_generated_fusion(fake):
    trace_both(fake, "kernel diffusion_2 20 10000 kernel diffusion_4 20 90000",
               "kernel diffusion_4 20 180000 kernel diffusion_8 50 10000")
    found = rows(fake)
    assert found["diffusion_4"]["ratio"] == approx(2)
    assert [found[name]["verdict"] for name in ("diffusion_2", "diffusion_8")] == [
        "removed", "added"]


def test_xlas_renumbered_fusions_keep_their_partners(fake):
    steps = "kernel fusion{} 9 1000 kernel loop_add_fusion{} 9 2000 kernel gemm_fusion_dot{} 9 30"
    trace_both(fake, steps.format("", "", "_1"), steps.format("_1", "_2", "_3"))
    assert [row["ratio"] for row in rows(fake).values()] == [1] * 4


def test_a_lone_removed_kernel_is_compared_with_a_lone_added_one(fake):
    trace_both(fake, "copy 8 900 kernel naive 99 22100 kernel k 9 900",
               "memset 8 kernel tiled 99 17800 kernel k 9 900")
    row = rows(fake)["naive"]
    assert (row["verdict"], row["ratio"]) == ("improved", approx(17.8 / 22.1))
    assert "tiled" in note(row, "replaced") and "renamed" not in row["note_kinds"]
    assert comment(fake)[2] == "The largest part of the change: -426 µs from naive → tiled.<br>"


def test_a_kernel_with_another_job_is_no_regression_of_the_one_that_went(fake):
    trace_both(fake, "kernel small 99 2000", "kernel batched 9 9000")
    assert (verdicts(fake)["batched"], gate(fake)) == ("added", [])
    trace_both(fake, "kernel bias 99 20000 kernel k 198 50000",
               "kernel fused 99 40000 kernel k 99 50000")
    assert (verdicts(fake)["bias"], gate(fake)) == ("changed", [])


def test_the_comment_lists_first_what_costs_the_most_time(fake):
    trace_both(fake, "kernel rare 2 10000 kernel common 900 50000",
               "kernel rare 2 90000 kernel common 900 60000")
    text = "\n".join(comment(fake))
    assert text.index("| `common`") < text.index("| `rare`")


def test_the_clock_is_judged_beside_the_sums_of_all_calls_too(fake):
    trace_both(fake, GRAPH, EAGER)
    assert gate(fake, "--metric", "total_time") == ["1 slower in elapsed or busy time"]


def test_one_process_says_little_of_collectives(fake):
    trace_both(fake, "kernel ncclDevKernel_AllReduce 9 100000 kernel k 9 100000",
               "kernel ncclDevKernel_AllReduce 9 150000 kernel k 9 100000")
    assert gate(fake) == gate(fake, "--group", "class") == []


def test_nested_ranges_are_not_said_to_add_up(fake):
    step = "repeat 6 [ push step push inner kernel k 1 {} pop pop ]"
    trace_both(fake, step.format(900000), step.format(100000))
    for group, is_said in ("range", True), ("kernel", False):
        table = fake.call("bench-compare", "before", "after", "--group", group).stdout
        assert ("includes those nested in it" in " ".join(table.split())) == is_said


def test_ranges_match_where_no_kernel_does_and_repeats_give_an_interval(fake):
    step = "push norm kernel {} 1 {} kernel {} 1 20000 pop push total kernel k 1 900 pop"
    trace_both(fake, f"repeat 6 [ {step.format('a', 70000, 'b')} {step.format('a', 90000, 'b')} ]",
               f"repeat 12 [ {step.format('c', 30000, 'd')} ]")
    found = rows(fake, "--group", "range", "--noise", 0)
    assert list(found) == ["total", "norm", "range: total"]
    assert (found["norm"]["ratio"], found["norm"]["before"]["samples"]) == (approx(0.5), 12)
    # Student's t for 11 degrees of freedom, and the error of the mean, of 80 and 100 µs by turns.
    assert found["norm"]["interval"][1] == approx(0.5 * 2.71828 ** (2.201 * 0.1 / 11 ** 0.5), 0.025)


@pytest.mark.parametrize("kind, names", {
    "GEMM": "nvjet_sm90_tst_128x64 ampere_sgemm_128x64_nn triton_tem_fused_addmm_3 mul_mat_q "
            "_Z6KernelI12sm80_s16gemmEvv",
    "convolution": "sm80_xmma_fprop_implicit_gemm_f16f16 cudnn_winograd_128x128 conv2d_grouped "
                   "volta_scudnn_128x64_relu_nn igemm_fwd_gtcx3_nhwc conv_transpose2d",
    "attention": "flash_fwd_kernel fmha_cutlassF_f16_aligned _attn_fwd",
    "reduction": "reduce_kernel triton_per_fused_mm_1 softmax_warp_forward bn_fw_inf_1C11 "
                 "RowwiseMomentsCUDAKernel _Z6reduceI10gemm_tilesEvv",
    "elementwise": "vectorized_elementwise_kernel triton_poi_fused_convolution_2 gelu_forward",
    "copies": "CatArrayBatchedCopy nchwToNhwcKernel",
    "collectives": "ncclDevKernel_AllReduce_Sum_bf16_RING_LL",
    "other": "convert_units mine"}.items())
def test_a_class_adds_up_its_kernels(fake, kind, names):
    steps = " ".join(f"kernel {name} 2 1000" for name in names.split())
    trace_both(fake, steps, steps + " " + steps, "--processes", 2)
    _, row = rows(fake, "--group", "class").values()
    assert (row["name"], row["ratio"], row["evidence"]) == (kind, approx(2), "launches")
    assert row["before"]["value"] == approx(2e-6 * len(names.split()))


def test_a_history_follows_ranges_but_not_shapes(fake):
    trace_both(fake, STEPS, STEPS)
    history = json.loads(
        fake.call("bench-compare", "--history", "after", "--format", "json").stdout)
    assert {(trend["name"], trend["metric"]) for trend in history["trends"]} == {
        ("total", "time"), ("total", "elapsed"), ("a", "time"), ("b", "time"),
        ("range: step", "range_time")}
    assert fake.call("bench-db", "export", "after", "--format", "gbench").stderr == ""


def test_a_trace_of_the_first_release_has_classes_and_a_total_but_no_shapes(product):
    restore(product, RELEASES / "0.1.0/bench.sql")
    assert list(product.rows("@4", "@5", "--group", "class")) == ["total", "copies", "other"]
    assert "GPU time 1.75× slower" in product.call("bench-compare", "@4", "@5").stdout
    assert "trace it again" in product.refuses("bench-compare", "@4", "@5", "--group", "shape")


def test_what_does_not_apply_is_refused(fake):
    trace_both(fake, "kernel k 1 9", "kernel k 1 9")
    table = fake.write("t.csv", "name,time_us\nk,1\n")
    for args, words in [(["before", "after", "--group", "range"], "has no range"),
                        (["before", "after", "--range", "step"], "bench-trace was given"),
                        (["--history", "before", "--group", "range"], "does not go with"),
                        ([table, table, "--group", "class"], "--group is for traces")]:
        assert words in fake.refuses("bench-compare", *args)


# ---- In one command ----

def script(product, name, steps, prelude=""):
    product.write(name, f'#!/bin/sh\n{prelude}\nexec "{TRACED_PROGRAM}" start {steps} "$@"\n'
                  ).chmod(0o755)


def test_bench_run_traces_the_sides_in_turns(fake):
    script(fake, "old", STEPS, "printf o >> order; echo chatter")
    script(fake, "new", STEPS.replace("100000", "103000"), "printf n >> order")
    done = fake.call("bench-run", "--trace", "before=./old", "after=./new", "--range", "step",
                     "--group", "range", "--gate", "--", "kernel", "late", 1, 9, code=1)
    assert "Elapsed time 1.5% slower" in done.stdout and "chatter" not in done.stdout + done.stderr
    assert (fake.folder / "order").read_text() == "onnoonnoon"
    assert verdicts(fake) == {"total": "regressed", "a": "same", "b": "regressed"}
    assert rows(fake)["b"]["after"]["launches"] == 5 and not list(fake.temporary.iterdir())


@pytest.mark.parametrize("fault, code, reasons", [("exit 3", 1, ["1 newly failed"]),
                                                  ("drop 5", 0, ["a run is incomplete"])])
def test_a_side_that_fails_or_loses_records_stops_the_gate(fake, fault, code, reasons):
    script(fake, "old", STEPS)
    script(fake, "new", f"{STEPS} {fault}")
    fake.call("bench-run", "--trace", "before=./old", "after=./new", "--processes", 2, code=code)
    assert gate(fake) == gate(fake, "--group", "range") == reasons
    assert is_complete(fake) == (code == 1)
    fake.call("bench-db", "check")


def test_a_side_may_be_a_command_with_arguments_of_its_own(fake):
    script(fake, "app", "")
    fake.call("bench-run", "--trace", "before=./app kernel k 9 1000",
              "after=sh app kernel k 9 3000", "--processes", 2, "--", "kernel", "both", 1, 5000)
    assert {name: row["ratio"] for name, row in rows(fake).items()} == approx(
        {"total": 32 / 14, "k": 3, "both": 1})
    assert "needs --trace or --pattern" in fake.refuses("bench-run", "--git", "main", "--", "./app")


def test_a_side_without_gpu_work_is_refused(fake):
    script(fake, "old", "")
    assert "./old: it ran no kernel" in fake.refuses("bench-run", "--trace", "a=./old", "b=./old")


def test_each_revision_runs_its_own_package_from_the_users_folder(fake):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words],
                       cwd=fake.folder, check=True, capture_output=True)

    fake.write("jobs/train.py", f"import os, model\nos.execv('{TRACED_PROGRAM}', "
               "f'train start kernel k 9 {model.NANOSECONDS}'.split())")
    git("init", "-b", "main")
    for nanoseconds in 50000, 100000:
        fake.write("src/model.py", f"NANOSECONDS = {nanoseconds}")
        git("add", ".")
        git("commit", "-m", "change")
    fake.environment["PYTHONPATH"] = str(fake.folder / "src")  # as an editable install does
    fake.folder /= "jobs"
    command = "bench-run", "--trace", "--git", "HEAD~...HEAD", "--processes", 2, "--"
    fake.call(*command, sys.executable, "train.py")
    comparison = fake.compare("before", "after")
    assert comparison["rows"][1]["ratio"] == approx(2)
    assert comparison["before"]["commit"] != comparison["after"]["commit"]
    assert "from your working tree" in fake.refuses(*command, sys.executable,
                                                    fake.folder / "train.py")
    assert "--build can make it" in fake.refuses(*command, "./app")
