"""The cudnn experiment's cases and files, which need no GPU."""
import itertools
import os

import pytest

from cudnn_cases import EXAMPLE, entry, need_module

DIRECTIONS = "forward", "backward-data", "backward-filter"


def setup_module():
    need_module()


def listed(product, *args):
    return product.call("bench-run", "--list", *args).stdout.splitlines()


def refusal(product, path):
    return product.refuses("bench-run", "--list", "--option", f"proto_path={path}")


def test_the_whole_sweep_has_each_shape_in_each_direction_and_layout(product):
    names = listed(product, "--full", "--filter", "^cudnn")
    assert len(names) == len(set(names)) == 386
    assert names[:330] == [
        f"cudnn-conv/shape=conv{shape}/direction={direction}/layout={layout}/type=float"
        for shape, direction, layout in itertools.product(range(55), DIRECTIONS, ("NCHW", "NHWC"))]
    ways = [(direction, "NCHW") for direction in DIRECTIONS] + [("forward", "NHWC")]
    assert names[330:342] == [
        f"cudnn-conv/shape=depthwise/direction={direction}/layout={layout}/type={kind}"
        for kind in ("float", "half", "true-half") for direction, layout in ways]
    assert all(name.startswith("cudnn-transform/") for name in names[342:])


def test_the_short_sweep_leaves_it_out(product):
    assert not [name for name in listed(product) if name.startswith("cudnn")]


def test_axes_reach_what_the_sweep_leaves_out(product):
    axes = "shape=conv7 direction=forward layout=NHWC-NCHW-NHWC type=half,double beta=0.5".split()
    assert listed(product, "--filter", "^cudnn", *(f"--axis={axis}" for axis in axes)) == [
        f"cudnn-conv/shape=conv7/direction=forward/layout=NHWC-NCHW-NHWC/type={kind}/beta=0.5"
        for kind in ("half", "double")]
    assert len(listed(product, "--filter", "^cudnn", "--axis", "type=half")) == 330 + 4 + 44


@pytest.mark.parametrize("args, count", [
    ("--axis type=double", 0), ("--axis type=float", 0), ("--axis type=double --full", 330 + 44),
    ("--axis type=bfloat16", 330 + 44), ("--axis type=double,bfloat16", 2 * (330 + 44)),
    ("--axis shape=conv4 --axis type=double", 6), ("--axis beta=0:1:+1", 2 * 342),
    ("--variants cudnn,tiled", 44)])
def test_without_a_filter_it_joins_only_for_what_the_short_sweeps_lack(product, args, count):
    assert sum(name.startswith("cudnn") for name in listed(product, *args.split())) == count


def test_an_axis_that_a_files_entries_take_leaves_the_built_in_cases_out(product):
    path = product.write("mine.textproto", entry("mine"))
    assert listed(product, "--proto_path", path, "--axis", "beta=1") == [
        "cudnn-conv/shape=file:mine/direction=forward/beta=1"]


def test_a_filter_is_not_blamed_for_a_value_that_its_cases_lack(product):
    message = product.refuses("bench-run", "--list", "--filter", "depthwise", "--axis=type=double")
    assert "no case with these --axis values" in message


@pytest.mark.parametrize("axis, choice", [("type=hlaf", "bfloat16"), ("layout=NWHC", "NHWC"),
                                          ("shape=conv55", "conv5")])
def test_a_mistyped_value_is_refused_with_the_choices(product, axis, choice):
    message = product.refuses("bench-run", "--list", "--filter", "^cudnn", "--axis", axis)
    assert axis.split("=")[1] in message and choice in message


def test_listing_does_not_load_the_library(product):
    product.environment["LD_DEBUG"] = "files"
    log = product.call("bench-run", "--list", "--filter", "^cudnn").stderr
    assert "experiments/cudnn.so" in log and "libcudnn" not in log


def test_each_entry_of_a_file_is_one_more_case(product):
    path = product.write("mine.textproto", entry("conv0") * 2
                         + entry("b", "bwd_filter_algo: CONVOLUTION_BWD_FILTER_ALGO_1"))
    mine = ["cudnn-conv/shape=file:conv0/direction=forward",
            "cudnn-conv/shape=file:conv0#2/direction=forward",
            "cudnn-conv/shape=file:b/direction=backward-filter"]
    option = "--option", f"proto_path={path}"
    assert listed(product, *option, "--filter", "file:") == mine
    assert [name for name in listed(product, *option) if name.startswith("cudnn")] == mine
    assert len(listed(product, *option, "--filter", "^cudnn")) == 386 + 3


def test_the_example_loads(product):
    names = listed(product, "--option", f"proto_path={EXAMPLE}", "--filter", "file:")
    assert len(names) == EXAMPLE.read_text().count("convolution_benchmark {")


def test_a_mistake_gives_the_file_the_line_and_the_word(product):
    product.write("bad.textproto", entry("good") + entry("bad", input="formta: TENSOR_NHWC"))
    assert "bad.textproto:9: there is no field 'formta'" in refusal(product, "bad.textproto")


def test_a_file_that_cannot_be_used_is_refused_with_the_cause(product):
    product.write("empty", "# nothing yet\n")
    product.write("vast", b"\n" * (2 ** 24 + 1))
    for path, cause in [("missing", "No such file"), (".", "Is a directory"),
                        ("empty", "it has no convolution_benchmark"),
                        ("vast", "it is larger than 16 MiB")]:
        assert f"cannot use '{path}' as proto_path: {cause}" in refusal(product, path)


def test_a_pipe_or_a_second_file_is_refused_rather_than_dropped(product):
    assert "takes one file" in product.refuses("bench-run", *["--proto_path", EXAMPLE] * 2)
    reading, writing = os.pipe()
    os.write(writing, entry("piped").encode())
    os.close(writing)
    with open(reading):
        assert "it is a pipe" in refusal(product, f"/proc/{os.getpid()}/fd/{reading}")
