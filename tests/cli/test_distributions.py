"""The inputs that bench.h can draw."""
import numpy
import pytest
from pytest import approx
from scipy import stats

from kernels import QUICK
from product import note

COUNT = 60000
SOURCE = """
#include <bench.h>
#include <stdio.h>
static void prepare(BenchCase *c)
{
    bench_buffer(c, "x", TYPE, COUNT, BENCH_INPUT);
    CHOICE;
}
static void save(BenchCase *c)
{
    FILE *file = fopen(bench_inputs_are_timed(c) ? "timed" : "fresh", "wb");
    fwrite(bench_data(c, "x"), SIZE, COUNT, file);
    fclose(file);
}
static void run(BenchCase *c) {}
BENCH_MODULE(module)
{
    Bench *bench = bench_add(module, "k", prepare);
    bench_check(bench, save);
    bench_variant(bench, "v", BENCH_HOST, run);
}
"""


def measure(product, dtype, choice, *args, code=0):
    dtype = numpy.dtype(dtype)
    macros = {"TYPE": f"BENCH_{dtype.kind.upper()}{8 * dtype.itemsize}", "SIZE": dtype.itemsize,
              "COUNT": COUNT, "CHOICE": choice}
    product.write("k.c", "".join(f"#define {name} {macros[name]}\n" for name in macros) + SOURCE)
    product.call("bench-run", "k.c", *QUICK, "--control", *args, code=code)
    (row,) = product.compare("before", "after")["rows"]
    return row


def draw(product, dtype, choice, *args):
    assert "narrow_integers" not in measure(product, dtype, choice, *args)["note_kinds"]
    timed, fresh = (numpy.fromfile(product.folder / name, dtype) for name in ("timed", "fresh"))
    assert numpy.mean(timed == fresh) < 0.2
    return timed


@pytest.mark.parametrize("dtype, choice, law", [
    ("f4", 'bench_random_uniform(c, "x", 2, 5)', stats.uniform(2, 3)),
    ("f8", 'bench_random_normal(c, "x", -3, 0.5)', stats.norm(-3, 0.5)),
    ("f2", 'bench_random_normal(c, "x", 0, 2)', stats.norm(0, 2)),
    ("u4", 'bench_random_full_range(c, "x")', stats.uniform(0, 2.0 ** 32)),
    ("i8", 'bench_random_full_range(c, "x")', stats.uniform(-2.0 ** 63, 2.0 ** 64)),
    ("i4", 'bench_random_unique(c, "x")', stats.uniform(-2.0 ** 31, 2.0 ** 32)),
])
def test_values_follow_their_distribution(product, dtype, choice, law):
    assert stats.kstest(draw(product, dtype, choice).astype(float), law.cdf).pvalue > 0.001


def test_rounding_keeps_uniform_values_within_their_range(product):
    values = draw(product, "f2", 'bench_random_uniform(c, "x", 0.1, 0.2)').astype(float)
    assert 0.1 <= values.min() < 0.1001 and 0.1998 < values.max() < 0.2


def test_unique_values_are_so_even_when_they_nearly_fill_their_type(product):
    assert len(set(draw(product, "u2", 'bench_random_unique(c, "x")'))) == COUNT


def test_indices_reach_every_element_and_no_further(product):
    counts = numpy.bincount(draw(product, "i4", 'bench_random_indices(c, "x", 10)'))
    assert list(counts) == approx([COUNT / 10] * 10, rel=0.05)


def test_the_full_range_of_a_real_type_is_finite(product):
    values = draw(product, "f2", 'bench_random_full_range(c, "x")')
    assert numpy.isfinite(values).all() and values.min() < -60000 and values.max() > 60000


def test_the_seed_decides_the_values(product):
    first, again, other = (draw(product, "f4", "", "--seed", seed) for seed in (1, 1, 7))
    assert (first == again).all() and numpy.mean(first == other) < 0.01


def test_wide_integers_that_keep_the_default_are_noted(product):
    assert "integers in x stop at 255" in note(measure(product, "u4", ""), "narrow_integers")
    assert numpy.fromfile(product.folder / "timed", "u4").max() == 255
    assert "narrow_integers" not in measure(product, "u1", "")["note_kinds"]


@pytest.mark.parametrize("dtype, choice, reason", [
    ("u1", 'bench_random_unique(c, "x")', "does not have 60000 integers"),
    ("i1", 'bench_random_indices(c, "x", 129)', "cannot hold indices into 129"),
    ("f4", 'bench_random_uniform(c, "x", 1, 1)', "cannot be uniform from 1 to 1"),
    ("f4", 'bench_random_normal(c, "x", 0, -1)', "a deviation of -1"),
    ("f4", 'bench_random_full_range(c, "y")', "'y', which is not a declared input"),
])
def test_an_impossible_distribution_is_named(product, dtype, choice, reason):
    assert reason in note(measure(product, dtype, choice, code=1), "failed")
