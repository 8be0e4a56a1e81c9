"""The CSV: one tidy line a row."""
import csv
import io

from invented import AWKWARD, awkward, mixed, printed, report, shown, three_way


def lines(product, cases, **options):
    text = printed(product, cases, "--format", "csv", **options)
    return list(csv.DictReader(io.StringIO(text), strict=True))


def test_numbers_are_the_json_s_to_the_last_digit(product):
    table = lines(product, mixed())
    rows = product.compare("before", "after")["rows"]
    assert [line["name"] for line in table] == [row["name"] for row in rows]
    for line, row in zip(table[:-1], rows):
        assert [float(line[key]) for key in ("before_value", "after_value", "ratio", "ratio_low")
                ] == [row["before"]["value"], row["after"]["value"], row["ratio"],
                      row["interval"][0]]
        assert (line["verdict"], line["unit"]) == (row["verdict"], "s")


def test_axes_have_columns_and_what_is_absent_is_empty(product):
    first, *_, failed = lines(product, mixed())
    assert (first["axis_type"], first["axis_elements"]) == ("int", "1024")
    assert [failed[key] for key in ("axis_type", "after_value", "after_q1", "ratio")] == [""] * 4
    assert failed["notes"] == "after gave a wrong output: element 3 is 0, not 1"


def test_several_sides_share_one_heading(product):
    table = lines(product, three_way(), labels=("v1", "v2", "v3"))
    assert [(line["before"], line["after"], line["verdict"]) for line in table] == [
        ("v1", "v2", "regressed"), ("v1", "v2", "same"), *[("v1", "v3", "improved")] * 2]


def test_no_cell_is_a_formula(product):
    table = lines(product, awkward(), labels=("+a", "=b"))
    cells = [cell for line in table for pair in line.items() for cell in pair]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert {line["benchmark"].lstrip("'") for line in table} == set(map(shown, AWKWARD))


def test_file_is_what_is_printed(product):
    assert (report(product, mixed()) / "report.csv").read_text() == printed(
        product, mixed(), "--format", "csv")
