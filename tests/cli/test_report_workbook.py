"""report.xlsx, as openpyxl reads it."""
import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from invented import AWKWARD, ROUNDS, awkward, case, mixed, report, samples_of, shown, three_way


def workbook(product, cases, **options):
    return openpyxl.load_workbook(report(product, cases, **options) / "report.xlsx")


def records(sheet):
    headings, *lines = sheet.iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, line)} for line in lines]


def test_summary_opens_with_the_verdict(product):
    book = workbook(product, mixed())
    assert book.sheetnames == ["Summary", "Comparison", "Sweeps", "Samples", "Environment"]
    first_column = [cell.value for cell in book["Summary"]["A"]]
    assert first_column[0] == "1 failed, 3 slower, 4 faster, 3 same"
    assert first_column[first_column.index("Worst regressions") + 1] == "sort"
    assert "bench-run fill.cu" in first_column


def test_comparison_is_a_table_of_real_numbers(product):
    sheet = workbook(product, mixed())["Comparison"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    rows = {row["name"].value: row for row in records(sheet)}
    row = rows["fill/type=char/elements=1024"]
    assert [row[key].value for key in ("type", "elements", "before", "after", "unit")] == [
        "char", 1024, pytest.approx(2.002048), pytest.approx(3.003072), "µs"]
    assert "%" in row["change"].number_format and "0.000" in row["before"].number_format
    assert rows["sort"]["before"].value == pytest.approx(1000), "one unit serves the whole column"
    assert rows["reduce"]["after"].value is None
    fills = {row["verdict"].value: row["verdict"].fill.fgColor.rgb for row in rows.values()}
    assert len({fills["slower"], fills["faster"], fills["same"]}) == 3


def test_formulas_carry_what_they_come_to(product):
    path = report(product, mixed()) / "report.xlsx"
    values, checked = openpyxl.load_workbook(path, data_only=True), 0
    for sheet in openpyxl.load_workbook(path):
        cached = values[sheet.title]
        for cell in (cell for line in sheet.iter_rows() for cell in line if cell.data_type == "f"):
            left, operator, right = re.fullmatch(r"=(\w+)([-/])(\w+)", cell.value).groups()
            wanted = cached[left].value - int(right) if operator == "-" else (
                cached[left].value / cached[right].value)
            assert cached[cell.coordinate].value == pytest.approx(wanted, abs=1e-12)
            checked += sheet.title == "Comparison"
    assert checked == 2 * 10


def test_charts_draw_their_own_sweep(product):
    sheet = workbook(product, mixed())["Sweeps"]

    def cells(source):
        return [cell.value for (cell,) in sheet[source.numRef.f.split("!")[1].replace("$", "")]]

    times, ratios, _, _ = sheet._charts
    assert sheet["A1"].value == "fill type=char"
    assert [series.tx.v for series in times.series] == ["before", "after"]
    assert cells(times.series[1].xVal) == [1 << 10, 1 << 15, 1 << 20, 1 << 25]
    assert cells(times.series[1].yVal)[0] == pytest.approx(3.003072)
    assert cells(ratios.series[0].yVal) == pytest.approx([1.5, 1.1, 0.9, 0.8], rel=1e-3)
    assert times.x_axis.scaling.logBase == 10
    assert not re.search("[kKM]", times.x_axis.numFmt.formatCode), "a size's M is a power of 1024"


@pytest.mark.parametrize("sides, shares", [(2, [24]), (6, [5, 5, 5, 5, 4])])
def test_says_which_sweeps_have_no_charts(product, sides, shares):
    cases = [case(f"k{index}", range(1, sides + 1), {"size": size})
             for index in range(25) for size in (1, 2)]
    sheet = workbook(product, cases, labels=[f"v{side}" for side in range(sides)])["Sweeps"]
    said = re.findall(r"worst (\d+) of these 25 sweeps", str([cell.value for cell in sheet["A"]]))
    assert list(map(int, said)) == shares and len(sheet._charts) == 2 * 24


def test_every_sample_is_listed_once(product):
    lines = records(workbook(product, three_way(), labels=("v1", "v2", "v3"))["Samples"])
    assert len(lines) == 2 * 3 * ROUNDS
    found = [(line["round"].value, line["value"].value, line["unit"].value) for line in lines
             if (line["name"].value, line["side"].value) == ("fill", "v2")]
    assert found == [(index, pytest.approx(value * 1e6), "µs")
                     for index, value in enumerate(samples_of(three_way()[0], 1))]


def test_too_many_samples_are_cut_from_the_least_important(product):
    cases = [case(f"k{index}", (1, 1)) for index in range(1200)] + [case("worst", (1, 2))]
    path = report(product, cases) / "report.xlsx"
    sheet = openpyxl.load_workbook(path, read_only=True)["Samples"]
    headings, first = sheet.iter_rows(max_row=2, values_only=True)
    assert sheet.max_row == 50001 and first[0] == "worst"
    assert f"50000 of {1201 * 2 * ROUNDS} samples" in headings[-1]


def test_version_stays_as_it_was_written(product):
    assert ("cuda_version", "13.10", "13.10") in workbook(product, mixed())["Environment"].values


def test_names_stay_text(product):
    book = workbook(product, awkward(), labels=("=A1", "=Summary!$A$1"))
    cells = [row["benchmark"] for row in records(book["Comparison"])]
    assert {(unescape(cell.value), cell.data_type) for cell in cells} == {
        (shown(name), "s") for name in AWKWARD}
    with zipfile.ZipFile(product.folder / "out/report.xlsx") as parts:
        formulas = [node.text for name in parts.namelist() if name.endswith(".xml")
                    for node in ElementTree.fromstring(parts.read(name)).iterfind(".//{*}f")]
    ours = r"[A-Z]+\d+(-1|/[A-Z]+\d+)|Sweeps!\$\w\$\d+:\$\w\$\d+"
    assert formulas and not [formula for formula in formulas if not re.fullmatch(ours, formula)]


def test_opens_with_huge_names_and_stray_bytes(product):
    cases = [case("x" * 40000, (1, 2))]
    book = openpyxl.load_workbook(report(product, cases, "--labels", "\udcff,b") / "report.xlsx")
    assert book["Summary"]["A2"].value == r"\xff → b"
    assert "x…x" in book["Comparison"]["A2"].value
