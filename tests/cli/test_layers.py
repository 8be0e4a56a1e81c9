"""The rules of docs/architecture.md: who includes what, who prints, and what is needed."""
import re
import subprocess
from pathlib import Path

import pytest

from product import ROOT

MAY_INCLUDE = {
    "common": ["common/"],
    "db": ["common/", "db/"],
    "reports": ["common/", "reports/"],
    "compare": ["common/", "compare/", "db/", "reports/"],
    "runner": ["common/", "compare/", "db/", "reports/", "runner/", "kernels/bench.h"],
}
# Each outside library sits behind one module.
HOMES = {"sqlite3.h": "db/store/sql.h", "json-c/": "db/formats/io/json.c", 
         "csv.h": ("db/formats/io/records.c", "common/output/csv_cell.c"),
         "xxhash.h": "common/base/digest.c", "gelf.h": "runner/builds/linkage.c",
         "pcre2.h": "common/base/pattern.c", "utf8proc.h": "common/base/text.c", "png.h": "kernels/regions/",
         "xlsxwriter": "reports/xlsx/", "cudnn": "kernels/cudnn/",
         "cupti": ("runner/devices/cupti/", "runner/trace/"), "cuda": ("runner/", "kernels/")}


def includes(folder, opening):
    found = [(path.relative_to(ROOT).as_posix(), name)
             for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".cu", ".cuh")
             for name in re.findall(rf'^#\s*include\s*{opening}([^">]+)', path.read_text(), re.M)]
    assert found
    return found


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_what_lies_below_it(folder):
    assert [(path, name) for path, name in includes(folder, '"')
            if not name.startswith(tuple(MAY_INCLUDE[folder]))] == []


def test_an_experiment_includes_only_its_own_files_and_bench_h():
    for path, name in includes("kernels", '"'):
        included = ((ROOT / path).parent / name).resolve()
        assert included.exists() and included.relative_to(ROOT).parts[:2] == Path(path).parts[:2]


@pytest.mark.parametrize("folder", [*MAY_INCLUDE, "kernels"])
def test_a_library_is_included_only_in_its_module(folder):
    assert [(path, name) for path, name in includes(folder, "<") for library, home in HOMES.items()
            if name.startswith(library) and not path.startswith(home)] == []


@pytest.mark.parametrize("folder", ["compare", "db"])
def test_only_a_main_writes_to_standard_error(folder):
    assert [path for path in (ROOT / folder).rglob("*.c")
            if path.name != "main.c" and re.search(r"\bstderr\b", path.read_text())] == []


def test_json_c_0_15_is_enough(tmp_path):
    """Ubuntu 22.04 has it. This header hides what came later."""
    (tmp_path / "json-c").mkdir()
    (tmp_path / "json-c/json.h").write_text("""
        #define lh_table_head later_table_head
        #define lh_entry_next later_entry_next
        #include_next <json-c/json.h>
        #undef lh_table_head
        #undef lh_entry_next
        #undef JSON_C_VERSION_NUM
        #define JSON_C_VERSION_NUM (15 << 8)
    """)
    subprocess.run(["cc", "-D_GNU_SOURCE", "-fsyntax-only", "-Werror=implicit-function-declaration",
                    "-isystem", tmp_path, "-I", ROOT, ROOT / "db/formats/io/json.c"], check=True)
