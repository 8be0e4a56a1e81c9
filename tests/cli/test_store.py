"""Where the database is, and files that are not one of ours."""
import re
import sqlite3

import pytest

from device_cases import FAULTS
from product import ROOT

RUN = "bench-run", "--device", "host", "--rounds", 8, FAULTS, "--control", "--axis", "n=1"


def execute(path, sql):
    database = sqlite3.connect(path)
    database.execute(sql)
    database.close()


def test_reading_creates_no_database(product):
    assert "bench.db" in product.refuses("bench-compare", "before", "after")
    assert not list(product.folder.iterdir())


def test_the_flag_outranks_the_variable(product):
    product.environment["BENCH_DB"] = "variable.db"
    product.call(*RUN)
    product.call(*RUN, "--db", ":memory:")
    assert sorted(path.name for path in product.folder.iterdir()) == [":memory:", "variable.db"]
    assert product.compare("before", "after")["after"]["run"] == 2


@pytest.mark.parametrize("kind, words", [("text", "not a database"),
                                         ("foreign", "some other program's"),
                                         ("newer", "format 999")])
def test_a_file_that_is_not_ours_to_write_is_left_untouched(product, kind, words):
    path = product.folder / "bench.db"
    if kind == "text":
        path.write_text("Some notes that happen to have this name.\n" * 10)
    elif kind == "foreign":
        execute(path, "create table notes(text)")
    else:
        product.call(*RUN)
        execute(path, "pragma user_version = 999")
    original = path.read_bytes()
    assert words in product.refuses(*RUN)
    assert words in product.refuses("bench-compare", "before", "after")
    assert path.read_bytes() == original


def test_a_missing_folder_is_named(product):
    assert "absent/x.db" in product.refuses(*RUN, "--db", "absent/x.db")


def test_the_manuals_query_runs(product):
    product.call("bench-run", "--device", "host", "--rounds", 8, "--axis", "elements=4K",
                 "--axis", "type=int")
    (query,) = re.findall("```sql(.*?)```", (ROOT / "docs/database.md").read_text(), re.DOTALL)
    rows = sqlite3.connect(product.folder / "bench.db").execute(query).fetchall()
    after = product.compare("before", "after")["rows"][0]["after"]["value"]
    assert (4096, "after", pytest.approx(4 * 4096 / after / 1e9)) in rows
