"""What a newcomer reads: --help, the README and the pages under docs/."""
import pytest

PROGRAMS = ("bench-run", "bench-compare", "bench-db", "bench-trace")


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_has_examples_and_fits_the_page(product, program):
    text = product.call(program, "--help").stdout
    assert f"Examples:\n  {program}" in text and "--version" in text and "--db FILE" in text
    assert max(map(len, text.splitlines())) <= 100
